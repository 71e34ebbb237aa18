#include "qa/mock/internal/debugging.h"

#include "dialect/fields.h"
#include "provider/engine.h"

namespace qa::mock::internal {

Request StoredRequest(const Json& detail) {
  Request request = {.path = StringField(detail, "path")};
  for (const auto& header : Field(detail, "headers").items()) {
    request.headers[header.key()] = TextOf(header.value());
  }
  const Route route = RouteOf(request.path, request.headers);
  request.dialect = route.dialect;
  ReadRequest(route, Field(detail, "body"), request);
  return request;
}

void HoldReplies(Provider& provider, ReplyHolder holder) {
  EngineOf(provider).hold_replies_with(std::move(holder));
}

}  // namespace qa::mock::internal

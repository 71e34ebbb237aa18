#include "qa/json_rpc.h"

#include <fmt/core.h>

namespace qa {
namespace {

Json MethodFrame(const std::string& method, const Json& params) {
  Json frame = {{"method", method}};
  if (!params.is_null()) frame["params"] = params;
  return frame;
}

Json MethodPattern(const std::string& method, const Json& params) {
  return MethodFrame(method, params.empty() ? Json() : params);
}

}  // namespace

JsonRpc::JsonRpc(Client& client, Envelope envelope) : client_(client), envelope_(envelope) {}

Json JsonRpc::call(const std::string& method, const Json& params, std::optional<Duration> timeout) {
  const Json reply = try_call(method, params, timeout);
  if (!reply.contains("result")) Fail(fmt::format("{} failed: {}", method, Excerpt(Dump(reply))));
  return reply["result"];
}

Json JsonRpc::try_call(const std::string& method, const Json& params,
                       std::optional<Duration> timeout) {
  const int id = request(method, params);
  return client_.next_where({"the response to " + method,
                             [id](const Json& frame) { return IsResponse(frame, id); }, timeout});
}

int JsonRpc::request(const std::string& method, const Json& params) {
  const int id = client_.sent_count() + 1;
  Json frame = MethodFrame(method, params);
  frame["id"] = id;
  send(std::move(frame));
  return id;
}

Json JsonRpc::response(int id, std::optional<Duration> timeout) {
  return client_.next_where({fmt::format("the response to request {}", id),
                             [id](const Json& frame) { return IsResponse(frame, id); }, timeout});
}

void JsonRpc::notify(const std::string& method, const Json& params) {
  send(MethodFrame(method, params));
}

Json JsonRpc::next_notification(const std::string& method, const Json& pattern) {
  const Json wanted = MethodPattern(method, pattern);
  const auto accepts = [&](const Json& frame) { return !IsRequest(frame) && Fits(frame, wanted); };
  return At(client_.next_where({"the notification " + Dump(wanted), accepts}), "/params");
}

Json JsonRpc::next_request(const std::string& method, const Json& pattern) {
  const Json wanted = MethodPattern(method, pattern);
  const auto accepts = [&](const Json& frame) { return IsRequest(frame) && Fits(frame, wanted); };
  return client_.next_where({"the request " + Dump(wanted), accepts});
}

void JsonRpc::respond(const Json& request, const Json& result) {
  send({{"id", At(request, "/id")}, {"result", result}});
}

void JsonRpc::refuse(const Json& request, int code, const std::string& message) {
  send({{"id", At(request, "/id")}, {"error", {{"code", code}, {"message", message}}}});
}

bool JsonRpc::IsResponse(const Json& frame, int id) {
  return frame.contains("id") && frame["id"] == id && !frame.contains("method");
}

bool JsonRpc::IsRequest(const Json& frame) {
  return frame.contains("id") && frame.contains("method");
}

void JsonRpc::send(Json frame) {
  if (envelope_ == Envelope::kVersioned) frame["jsonrpc"] = "2.0";
  client_.send(frame);
}

}  // namespace qa

#include "qa/sidecar.h"

#include <algorithm>

#include "base/pattern.h"

namespace qa {

mock::Matcher Sidecar::requests() const {
  return {"it is the sidecar's",
          [mark = Pattern(target_.spec().captures.named("sidecar"))](const mock::Request& request) {
            const auto is_marked = [&](const std::string& text) {
              return mark.find(text).has_value();
            };
            return is_marked(request.system) ||
                   std::ranges::any_of(request.messages, is_marked, &mock::Message::text);
          }};
}

mock::Step Sidecar::note(const std::string& text) const {
  return target_.call("sidecar_note", {{"text", text}});
}

mock::Step Sidecar::rest() const {
  const bool has_words = target_.spec().actions.contains("sidecar_rest");
  return (has_words ? target_.call("sidecar_rest") : mock::Say("Nothing to add.")).repeated();
}

}  // namespace qa

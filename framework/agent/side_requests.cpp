#include "agent/side_requests.h"

#include <functional>

namespace qa {
namespace {

bool IsSideRequest(const SideRequestSpec& side, const mock::Request& request) {
  const auto holds = [&](const std::string& text) {
    return text.find(side.holds) != std::string::npos;
  };
  if (!side.header.empty()) return holds(request.header(side.header));
  if (side.last_message) return !request.messages.empty() && holds(request.messages.back().text);
  return request.mentions(side.holds);
}

}  // namespace

void AnswerSideRequests(const Target& target, mock::Provider& provider) {
  for (const auto& [name, side] : target.spec().side_requests) {
    provider
        .conversation(name, {"is the side request with " + Dump(side.holds),
                             std::bind_front(IsSideRequest, side)})
        .then(mock::Say(side.say).repeated().unchecked());
  }
  for (const std::string& probe : target.spec().probes) {
    const std::size_t blank = probe.find(' ');
    provider.allow_probe(probe.substr(0, blank), probe.substr(blank + 1));
  }
  for (const std::string& rule : target.spec().waived_rules) provider.waive(rule);
}

}  // namespace qa

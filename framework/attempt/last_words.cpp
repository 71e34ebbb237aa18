#include "attempt/last_words.h"

#include "base/text.h"
#include "qa/mock/internal/hooks.h"

namespace qa {
namespace {

constexpr std::size_t kLongestLastWords = 600;

std::string NewestToolResult(mock::Provider& provider) {
  std::string result;
  Clock::time_point newest;
  for (const mock::Conversation* conversation : mock::internal::Conversations(provider)) {
    if (conversation->request_count() == 0) continue;
    const mock::Request request = conversation->last_request();
    const std::vector<std::string> results = request.tool_results();
    if (results.empty()) continue;
    const Clock::time_point at = request.received_at;
    if (at > newest) std::tie(result, newest) = std::pair(results.back(), at);
  }
  return result;
}

// Unlike err(), describe() has the end of a flood too.
std::string EndOfStandardError(const Agent& agent) {
  constexpr std::string_view kLabel = "\nstderr: ";
  const std::string all = agent.started().empty() ? "" : agent.started().back()->describe();
  const std::size_t at = all.rfind(kLabel);
  return at == std::string::npos ? "" : all.substr(at + kLabel.size());
}

}  // namespace

std::string LastWords(Stage& stage, const std::string& cause) {
  const mock::Redactor& redactor = stage.processes().waiter().timeline().redactor();
  const auto line = [&](const std::string& label, const std::string& text) {
    return text.empty() || cause.find(text) != std::string::npos ? ""
                                                                 : "\n  " + label + ": " + text;
  };
  const std::string result = redactor.text(NewestToolResult(stage.provider()));
  return line("the last tool result", Excerpt(Trimmed(result), kLongestLastWords)) +
         line("the agent's stderr", stage.has_agent() ? EndOfStandardError(stage.agent()) : "");
}

}  // namespace qa

#pragma once

#include <optional>
#include <utility>

#include "qa/mock/provider.h"

namespace boost::asio {
class io_context;
}

namespace qa::mock {

using Headers = std::vector<std::pair<std::string, std::string>>;

// What the model says, in no dialect.
struct Reply {
  std::string reasoning;
  std::string text;
  std::vector<ToolCall> calls;
  std::optional<Usage> usage;
  std::optional<Finish> finish;
};

struct Failure {
  int status = 0;
  std::string message;
  Json body;  // Sent in place of the dialect's own shape, unless null.
};

// Stops a request that departs from the script.
struct OffScript : std::runtime_error {
  OffScript(Violation::Kind violated, const std::string& message, int http_status = 400,
            std::string_view error_code = "")
      : runtime_error(message), kind(violated), status(http_status), code(error_code) {}
  Violation::Kind kind;
  int status;
  std::string_view code;  // For OpenAI's error.
};

// A piece of what another provider answered, to be passed on as it is.
struct Relayed {
  int status = 0;
  std::string content_type;
  Headers headers;
  std::string body;
  bool last = true;
  // These come with the last piece.
  Json said;            // As a step of a script file. Null if there is trouble.
  std::string unkept;   // What the reply holds and `said` does not.
  std::string trouble;  // Why there is no reply.
  Violation::Kind trouble_kind = Violation::Kind::kUpstreamFailed;
  // The status says that the agent may try again. If that succeeds, there was no trouble.
  bool may_retry() const { return status == 408 || status == 429 || status >= 500; }
};

// Asks another provider without blocking the provider's thread, on which it then calls back
// with each piece.
using Relay = std::function<void(boost::asio::io_context&, std::shared_ptr<const Request>,
                                 std::function<void(Relayed)>)>;

using NextReply = std::function<std::optional<Step>(const Request&, int)>;

// A dialogue that has begun and not yet ended.
struct Talk {
  NextReply next;
  bool unchecked = false;
  int replies = 0;
  std::vector<Talk> inner;  // Those that its last step began.
};

struct Step::Data {
  Reply reply;
  std::optional<Failure> failure;
  std::function<Step(const Request&)> compute;
  NextReply dialogue;
  std::vector<Step> parts;
  Relay relay;

  Gate* after = nullptr;
  Gate* paused_at = nullptr;
  std::chrono::milliseconds delay{0};
  std::optional<Fault> fault;
  Headers headers;
  std::optional<Matcher> until;
  int most = kMostReplies;
  bool repeated = false;
  bool optional = false;
  bool unchecked = false;
  // The provider rules that a real provider has judged in our place. It is read before the step is
  // resolved.
  std::function<bool(std::string_view rule)> excuses;
};

// Runs the computed steps, merges the batches and begins the dialogues, which it adds to `talks`:
// the result has none of these. Empty if the step is only dialogues with nothing to say.
std::optional<Step::Data> Resolve(const Step& step, const Request& request,
                                  std::vector<Talk>& talks);
// The next reply of those that go on, and the others are removed. Empty if all have ended.
std::optional<Step::Data> Continue(std::vector<Talk>& talks, const Request& request);

// One line, for the journal and for violations.
std::string Describe(const Step::Data& step);

// NAMESPACE.NAME, or NAME.
std::string FullName(const std::string& name_space, const std::string& name);

}  // namespace qa::mock

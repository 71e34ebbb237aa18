// What the scripted model says, and to whom.
//
//   provider.conversation("parent", FirstPrompt("start"))
//       .then(Call("bash", {{"command", "ls"}}))
//       .then(Say("done").after(provider.gate("finish")));
//
// Everything here is thread-safe, and accessors return copies. Functions given to a matcher or a
// step run on the provider's thread: they must not block, and what they throw is a violation.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "qa/mock/request.h"

namespace qa::mock {

// What a matcher or a computed step throws when the request lacks something that the agent had to
// send. It blames the agent; any other exception is taken for a mistake in the script.
class UnexpectedRequest : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// How many requests a Dialogue() answers at most, and a step with until() by default.
inline constexpr int kMostReplies = 100;

// Chooses the requests of one conversation. The description appears in the nearest miss.
class Matcher {
 public:
  Matcher(std::string description, std::function<bool(const Request&)> accepts);
  bool operator()(const Request& request) const;
  friend Matcher operator&&(const Matcher& left, const Matcher& right);
  friend Matcher operator!(const Matcher& matcher);

  // Empty if the request is accepted, else the description of each term that it fails.
  std::vector<std::string> misses(const Request& request) const;

 private:
  struct Term {
    std::string description;
    std::function<bool(const Request&)> accepts;
  };
  std::vector<Term> terms_;
};

Matcher AnyRequest();
// A user message before the model's first reply holds `text`. Agents put context of their own
// ahead of the user's prompt, so it need not be the very first message.
Matcher FirstPrompt(std::string text);
Matcher LastPrompt(std::string text);
Matcher SystemText(std::string text);
// The system text or a message holds `text`.
Matcher Mentions(std::string text);
Matcher Model(std::string name);
Matcher OffersTool(std::string name);
Matcher Header(std::string name, std::string value);

// Holds replies until it is opened. It stays open.
class Gate {
 public:
  virtual ~Gate() = default;

  virtual void open() = 0;
  virtual const std::string& name() const = 0;
  // Replies waiting here now, with their client still connected.
  virtual int held() const = 0;
  // Replies that ever reached the gate.
  virtual int arrivals() const = 0;
  // Replies whose client hung up while they waited here.
  virtual int abandoned() const = 0;
};

struct Usage {
  int input_tokens = 0;
  int output_tokens = 0;
};

// Why the model stopped, when it did not simply end its turn.
enum class Finish { kLength, kContentFilter, kRefusal };

// What goes wrong with a reply.
enum class Fault {
  kStallBeforeHeaders,  // Nothing is sent until the client hangs up.
  kStallInBody,         // Half of the content, then nothing until the client hangs up.
  kTruncate,            // Half of the content, then a clean end with no closing event.
  kReset,               // Half of the content, then a TCP reset.
  kMalformedEvent,      // Half of the content, an event that is not JSON, then the end.
  kErrorEvent,          // Half of the content, then the dialect's error event.
  kSliceBytes,          // The whole reply, one byte to a chunk.
};

// One reply. A value: each modifier returns a changed copy.
class Step {
 public:
  // Holds the reply, before its headers, until the gate opens.
  Step after(Gate& gate) const;
  // Holds the stream after half of its content until the gate opens.
  Step paused_at(Gate& gate) const;
  // Holds the reply, before its headers, for this long. Prefer a gate: it is exact.
  Step delayed(std::chrono::milliseconds delay) const;
  Step with_reasoning(std::string text) const;
  Step with_finish(Finish finish) const;
  // Default: an estimate of four bytes to a token.
  Step with_usage(Usage usage) const;
  Step with_fault(Fault fault) const;
  Step with_header(std::string name, std::string value) const;
  // Answers this and every later request of the conversation; it need not be used.
  Step repeated() const;
  // Answers any number of requests, also none, until one meets `condition`; that one goes to the
  // next step. It is a violation if none does after `most` replies.
  Step until(Matcher condition, int most = kMostReplies) const;
  // It is no violation if the conversation ends before this step.
  Step optional() const;
  // Waives the checks that the reply fits the request's tools, their schemas and its tool choice,
  // and that each tool result answers a call. For the provider's other rules see Provider::waive().
  Step unchecked() const;

  // Internal: steps are made by the functions below.
  struct Data;
  explicit Step(Data data);
  const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

Step Say(std::string text);
Step Call(std::string name, Json arguments = Json::object());
// In a dialect without namespaces the tool is called NAMESPACE__NAME. Arguments that are a JSON
// string are sent as they stand: the input of a free-form tool, or broken JSON on purpose.
Step Call(ToolCall call);
// One reply that holds the calls and text of all these steps.
Step Batch(const std::vector<Step>& steps);
// An HTTP error with the message in the dialect's own error shape, or else with exactly `body`.
Step HttpError(int status, std::string message, Json body = {});
// A step made from the request, for example to carry an id from a tool result into the next call.
// Modifiers may be put on this step or on the one that it returns. Allowed inside a Batch.
Step Compute(std::function<Step(const Request&)> make);
// A step that answers as many requests as it wants. Each goes to `next` until that returns nothing,
// and that request goes on to the following step. Modifiers apply to its first reply, except that
// unchecked() applies to all, and that repeated() and until() start it again when it has ended.
// In a Batch, each dialogue goes on until it has ended. `next` may return a further dialogue, which
// then runs to its end and counts as one reply.
Step Dialogue(std::function<std::optional<Step>(const Request&, int replies_so_far)> next);

// A matcher, its steps and a cursor. Owned by the Provider. Steps can be added at any time.
class Conversation {
 public:
  virtual ~Conversation() = default;

  virtual Conversation& then(Step step) = 0;
  Conversation& then(const std::vector<Step>& steps) {
    for (const Step& step : steps) then(step);
    return *this;
  }

  virtual const std::string& name() const = 0;
  // All of them. Throws HarnessError if they have exceeded ProviderOptions::history_bytes.
  virtual CheckedVector<Request> requests() const = 0;
  virtual int request_count() const = 0;
  // If none came, an empty request, on which a scenario cannot pass.
  virtual Request last_request() const = 0;
  // Each tool result that the model was sent, once for each call, in order of first arrival.
  // Throws HarnessError if they have exceeded ProviderOptions::history_bytes.
  virtual CheckedVector<std::string> tool_results() const = 0;
  // Requests whose client hung up before the reply ended.
  virtual int hangups() const = 0;
  // Whether every step that must be used has been.
  virtual bool finished() const = 0;
};

}  // namespace qa::mock

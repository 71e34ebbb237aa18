// A scripted model behind real HTTP, on a thread of its own. Thread-safe.
//
// It is strict: what departs from the script is a violation, which the client sees as an HTTP 400
// (so that it does not retry) and the owner reads from violations().
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "qa/mock/script.h"

namespace qa::mock {

// A larger request is refused with HTTP 413. A million tokens are about 4 MiB.
inline constexpr std::size_t kMaxRequestBytes = std::size_t{32} << 20;

struct JournalEntry {
  std::chrono::steady_clock::time_point at;
  std::string conversation;  // Empty if none matched.
  std::string kind;          // request, reply, held, released, hangup, fault, note or violation.
  std::string summary;       // One line.
  Json detail;               // Auth headers are masked.
};

enum class Blame {
  kAgent,
  kScript,   // The script threw, or says what no real model could have said to this request.
  kOutside,  // A cassette or a real provider let us down, and nothing was tested.
};

struct Violation {
  enum class Kind {
    kUnmatchedRequest,
    kExhaustedScript,
    kUnusedStep,
    kUnofferedTool,
    kInvalidArguments,
    kUnansweredResult,  // A tool result that answers no call.
    kBadRequest,
    kBrokenStep,  // A matcher or computed step threw.
    kStaleCassette,
    kUpstreamFailed,     // A real provider could not be reached, or refused us.
    kUnexpectedRequest,  // A matcher or computed step threw UnexpectedRequest.
    kEndlessLoop,        // A step with until(), or a dialogue, reached its most replies.
    kProviderRule,       // The real provider would refuse the request; see qa/mock/rules.h.
    kImpossibleReply,    // The request demands a call, and the script makes none.
    kUnrecordable,       // A cassette could not give the real provider's reply back as it came.
  };
  Kind kind;
  std::string message;  // With the nearest miss, where there is one.

  Blame blame() const;
};

class Provider;

struct ProviderOptions {
  // Makes the TCP socket to listen on, for example inside a network namespace. The provider owns
  // the descriptor, and binds it. Default: an ordinary socket.
  std::function<int()> make_socket;
  std::string address = "127.0.0.1";
  int port = 0;
  // Called on the provider's thread, with no lock held, after the entry's effect is visible in
  // the accessors of Provider, Conversation and Gate.
  std::function<void(JournalEntry)> on_journal;
  // The memory for a conversation's requests, each of which takes twice its body's size, and as
  // much again for its tool results. Beyond it, requests() or tool_results() throws.
  std::size_t history_bytes = std::size_t{64} << 20;
  // Runs before the first request is read: for a script that a client may already be waiting for.
  std::function<void(Provider&)> prepare;
};

class Engine;

class Provider {
 public:
  // Listens at once.
  explicit Provider(ProviderOptions options = {});
  Provider(const Provider&) = delete;
  Provider& operator=(const Provider&) = delete;
  ~Provider();

  // "http://127.0.0.1:PORT"
  std::string url() const;
  int port() const;

  // A request goes to the first conversation, in order of creation, that matches it.
  Conversation& conversation(std::string name, Matcher matcher = AnyRequest());
  // The gate of this name, created closed on first use.
  Gate& gate(const std::string& name);

  // What the model lists show. Default: "mock-model".
  void set_models(std::vector<std::string> names);

  // Stops counting this kind as a violation.
  void allow(Violation::Kind kind);
  // Answers such a request, say HEAD /api/hello, with HTTP 200. A query makes no difference. Throws
  // InputError unless `method` is a word and `path` starts with a slash.
  void allow_probe(const std::string& method, const std::string& path);
  // These turn one of the real providers' rules off, or on if it is off by default. They throw
  // InputError for a name that RuleNames() of qa/mock/rules.h does not list.
  void waive(const std::string& rule);
  void enforce(const std::string& rule);
  // What went wrong so far. Cheap when there is nothing.
  std::vector<Violation> violations() const;
  // The steps that should have been used by now.
  std::vector<Violation> unused_steps() const;
  int request_count() const;
  // Replies that wait at a gate or are stalled by a fault, with their client still connected.
  int held() const;

  // Refuses connections, keeping the port, until accept_connections().
  void refuse_connections();
  void accept_connections();

  // Closes every connection and joins the thread. The accessors keep working.
  void stop();

 private:
  friend Engine& EngineOf(Provider& provider);
  std::unique_ptr<Engine> engine_;
};

}  // namespace qa::mock

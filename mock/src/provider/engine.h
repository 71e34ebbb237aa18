#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "dialect/routes.h"
#include "http/server.h"
#include "provider/conversation.h"
#include "provider/gate.h"
#include "provider/journal.h"
#include "qa/mock/internal/debugging.h"
#include "rules/breaches.h"

namespace qa::mock {

inline constexpr std::string_view kControlPrefix = "/_qa/";

// Takes each HTTP request to its conversation, and the next step back to the client.
class Engine {
 public:
  struct StepPlace {
    std::size_t conversation = 0;  // In order of creation, from 0.
    std::size_t step = 0;          // From 1.
    std::string name;              // Of the conversation.
  };
  using Interceptor = std::function<void(const StepPlace&, Step::Data&)>;

  explicit Engine(const ProviderOptions& options);

  Conversation& add_conversation(std::string name, Matcher matcher);
  std::vector<ScriptedConversation*> conversations();
  Gate& gate(const std::string& name);
  // Null if the script has none of that name.
  Gate* find_gate(const std::string& name);
  void set_models(std::vector<std::string> names);
  void allow_probe(std::string probe);
  void set_rule(const Rule& rule, bool enforced);
  // Hands requests below kControlPrefix to `handler`. Call it before the server starts.
  void control_with(HttpServer::Handler handler) { control_ = std::move(handler); }
  // Shows each reply, once it is checked, to `interceptor`, which may alter it.
  void intercept_with(Interceptor interceptor);
  // Calls `keeper` in place of recording a request in its conversation.
  using Keeper = std::function<void(const ScriptedConversation&, const Request&)>;
  void record_with(Keeper keeper);
  // Returns whether it will call `release`, on any thread, when the request may be read.
  using Hold = std::function<bool(std::function<void()> release)>;
  void hold_requests_with(Hold hold);
  void hold_replies_with(internal::ReplyHolder holder);
  int request_count() const { return request_count_; }
  int held();
  Journal& journal() { return journal_; }
  HttpServer& server() { return server_; }

 private:
  void admit(HttpRequest http, const std::shared_ptr<Exchange>& exchange);
  void handle(HttpRequest http, const std::shared_ptr<Exchange>& exchange);
  bool is_probe(const HttpRequest& http);
  void list_models(const Route& route, Exchange& exchange);
  // A request that has been read, and held against the provider's rules.
  struct Arrival {
    std::shared_ptr<const Request> request;
    StoredResponses::Link link;
    std::vector<Breach> breaches;
  };

  // Throws InputError.
  Arrival read(const Route& route, HttpRequest http);
  bool in_force(const Rule& rule);
  void answer(const Arrival& arrival, const std::shared_ptr<Exchange>& exchange);
  // These throw the OffScript that stops the request.
  ScriptedConversation& conversation_of(const Arrival& arrival);
  Step::Data next_step(ScriptedConversation& conversation, const Arrival& arrival);
  void enforce(const std::vector<Violation>& violations) const;
  void enforce(std::vector<Breach> breaches,
               const std::function<bool(const Breach&)>& excused) const;

  void intercept(const ScriptedConversation& conversation, Step::Data& step);
  internal::ReplyHolder holder();
  void complete(Reply& reply, const Request& request);
  void reject(Exchange& exchange, Dialect dialect, const std::string& conversation,
              const OffScript& cause);

  const std::size_t history_bytes_;
  Journal journal_;
  std::mutex mutex_;
  std::deque<ScriptedConversation> conversations_;
  std::map<std::string, ReplyGate> gates_;
  std::vector<std::string> models_ = {"mock-model"};
  std::set<std::string> probes_;
  std::map<const Rule*, bool> rule_settings_;
  HttpServer::Handler control_;
  Hold hold_;
  Keeper keeper_;
  Interceptor interceptor_;
  internal::ReplyHolder holder_;
  std::atomic<int> request_count_ = 0;
  std::atomic<int> stalled_ = 0;
  std::uint64_t serial_ = 0;
  StoredResponses stored_;
  bool has_relayed_ = false;
  HttpServer server_;  // Last, so that its thread ends before the rest goes.
};

Engine& EngineOf(Provider& provider);

}  // namespace qa::mock

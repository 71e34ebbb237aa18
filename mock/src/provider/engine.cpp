#include "provider/engine.h"

#include <algorithm>
#include <charconv>

#include <fmt/ranges.h>

#include "base/text.h"
#include "dialect/body.h"
#include "dialect/fields.h"
#include "dialect/routes.h"
#include "http/compression.h"
#include "provider/checks.h"
#include "provider/delivery.h"

namespace qa::mock {
namespace {

using Kind = Violation::Kind;
using Service = Route::Service;

// Runs the script's own code.
template <typename Function>
auto Guarded(const Conversation& conversation, std::string_view part, const Function& function) {
  std::string cause = "something that is no std::exception";
  try {
    return function();
  } catch (const OffScript&) {
    throw;
  } catch (const UnexpectedRequest& error) {
    throw OffScript(Kind::kUnexpectedRequest,
                    fmt::format("conversation {} got a request that {} cannot use: {}",
                                Dump(conversation.name()), part, error.what()));
  } catch (const std::exception& error) {
    cause = error.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): reported below.
  }
  throw OffScript(Kind::kBrokenStep, fmt::format("{} of conversation {} threw: {}", part,
                                                 Dump(conversation.name()), cause));
}

// The conversation with the fewest failed terms; of equals, one that still has steps to use.
std::string NearestMiss(const std::vector<ScriptedConversation*>& conversations,
                        const Request& request) {
  std::string nearest = "the script has no conversations";
  std::size_t best = std::string::npos;
  for (const ScriptedConversation* conversation : conversations) {
    const auto misses = Guarded(*conversation, "the matcher",
                                [&] { return conversation->matcher().misses(request); });
    const std::size_t distance = 2 * misses.size() + (conversation->finished() ? 1 : 0);
    if (distance >= best) continue;
    best = distance;
    nearest = fmt::format("the nearest miss is {}, which needs: {}", Dump(conversation->name()),
                          fmt::join(misses, "; "));
  }
  return nearest;
}

// A session that began with another mock holds ids, such as call_7, that we must not give again.
std::uint64_t HighestSerial(const Request& request, const Json& body) {
  std::uint32_t highest = 0;
  const auto add = [&](std::string_view id) {
    id.remove_prefix(id.find('_') + 1);
    std::uint32_t serial = 0;
    const char* end = std::from_chars(id.data(), id.data() + id.size(), serial).ptr;
    if (end == id.data() + id.size() || *end == '_') highest = std::max(highest, serial);
  };
  for (const Json& item : ArrayField(body, "input")) add(StringField(item, "id"));
  for (const Message& message : request.messages) {
    for (const ToolCall& call : message.calls) add(call.id);
  }
  return highest;
}

int EstimateTokens(std::size_t bytes) { return static_cast<int>(bytes / 4 + 1); }

}  // namespace

Engine::Engine(const ProviderOptions& options)
    : history_bytes_(options.history_bytes),
      journal_(options.on_journal),
      server_({.socket = options.make_socket ? options.make_socket() : -1,
               .address = options.address,
               .port = options.port,
               .max_body_bytes = kMaxRequestBytes},
              std::bind_front(&Engine::admit, this)) {}

Conversation& Engine::add_conversation(std::string name, Matcher matcher) {
  const std::scoped_lock lock(mutex_);
  return conversations_.emplace_back(std::move(name), std::move(matcher), history_bytes_);
}

std::vector<ScriptedConversation*> Engine::conversations() {
  const std::scoped_lock lock(mutex_);
  std::vector<ScriptedConversation*> all;
  all.reserve(conversations_.size());
  for (ScriptedConversation& conversation : conversations_) all.push_back(&conversation);
  return all;
}

Gate& Engine::gate(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return gates_.try_emplace(name, name).first->second;
}

Gate* Engine::find_gate(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto found = gates_.find(name);
  return found == gates_.end() ? nullptr : &found->second;
}

int Engine::held() {
  const std::scoped_lock lock(mutex_);
  int count = stalled_;
  for (const auto& [name, gate] : gates_) count += gate.held();
  return count;
}

void Engine::set_models(std::vector<std::string> names) {
  const std::scoped_lock lock(mutex_);
  models_ = std::move(names);
}

void Engine::allow_probe(std::string probe) {
  const std::scoped_lock lock(mutex_);
  probes_.insert(std::move(probe));
}

bool Engine::is_probe(const HttpRequest& http) {
  const std::scoped_lock lock(mutex_);
  return !probes_.empty() &&
         probes_.contains(fmt::format("{} {}", http.method, WithoutQuery(http.target)));
}

void Engine::set_rule(const Rule& rule, bool enforced) {
  const std::scoped_lock lock(mutex_);
  rule_settings_[&rule] = enforced;
}

// Any model that is asked for by name exists, since any may be asked for a reply.
void Engine::list_models(const Route& route, Exchange& exchange) {
  const Codec& codec = CodecFor(route.dialect);
  if (!route.model.empty()) return exchange.send({}, Dump(codec.model(route.model)));
  Json models = Json::array();
  const std::scoped_lock lock(mutex_);
  for (const std::string& name : models_) models.push_back(codec.model(name));
  exchange.send({}, Dump(codec.model_list(std::move(models))));
}

void Engine::hold_requests_with(Hold hold) {
  server_.post([this, hold = std::move(hold)] { hold_ = hold; });
}

void Engine::record_with(Keeper keeper) {
  server_.post([this, keeper = std::move(keeper)] { keeper_ = keeper; });
}

void Engine::admit(HttpRequest http, const std::shared_ptr<Exchange>& exchange) {
  if (!hold_) return handle(std::move(http), exchange);
  const auto held = std::make_shared<std::optional<HttpRequest>>(std::move(http));
  const auto go_on = [this, held, weak = std::weak_ptr(exchange)] {
    const std::shared_ptr<Exchange> waiting = weak.lock();
    if (waiting && *held) handle(std::move(**held), waiting);
  };
  if (!hold_([this, go_on] { server_.post(go_on); })) return go_on();
  exchange->suspend([held] { held->reset(); });
}

void Engine::handle(HttpRequest http, const std::shared_ptr<Exchange>& exchange) {
  if (control_ && http.target.starts_with(kControlPrefix))
    return control_(std::move(http), exchange);
  const Route route = RouteOf(http.target, http.headers);
  const auto refuse = [&, path = std::string(WithoutQuery(http.target))](int status,
                                                                         std::string_view reason) {
    reject(*exchange, route.dialect, "",
           {Kind::kBadRequest, fmt::format("bad request to {}: {}", Dump(Excerpt(path)), reason),
            status});
  };
  if (http.refusal != 0) return refuse(http.refusal, http.reason);
  if (is_probe(http) || (http.method == "HEAD" && WithoutQuery(http.target) == "/"))
    return exchange->send({}, "{}");
  if (http.method == "GET" && LowerCase(http.headers["upgrade"]) == "websocket") {
    // This status, and no other, makes a client fall back to HTTP.
    constexpr const char* kCause = "WebSocket is not served; use HTTP";
    journal_.add("", "note", kCause);
    return exchange->send({.status = 426}, Dump(CodecFor(route.dialect).error(426, kCause)));
  }
  if (route.service == Service::kModels && http.method == "GET")
    return list_models(route, *exchange);
  if (route.service == Service::kNone || route.service == Service::kModels) {
    return refuse(404, "no model is served at this path");
  }
  if (http.method != "POST") return refuse(405, "the method must be POST");
  Decompress(http, kMaxRequestBytes);
  if (http.refusal != 0) return refuse(http.refusal, http.reason);
  if (route.service == Service::kCountTokens) {
    Json count = {{route.dialect == Dialect::kGemini ? "totalTokens" : "input_tokens",
                   EstimateTokens(http.body.size())}};
    if (route.dialect == Dialect::kOpenAiResponses) count["object"] = "response.input_tokens";
    return exchange->send({}, Dump(count));
  }

  Arrival arrival;
  try {
    arrival = read(route, std::move(http));
  } catch (const InputError& error) {
    return refuse(400, error.what());
  }
  answer(arrival, exchange);
}

Engine::Arrival Engine::read(const Route& route, HttpRequest http) {
  constexpr std::size_t kShownOfEachRule = 3;
  const auto request =
      std::make_shared<Request>(Request{.dialect = route.dialect,
                                        .path = std::move(http.target),
                                        .headers = std::move(http.headers),
                                        .body = std::move(http.body),
                                        .received_at = std::chrono::steady_clock::now()});
  Body body = ParseBody(request->body);
  StoredResponses::Link link;
  if (route.dialect == Dialect::kOpenAiResponses) link = stored_.resolve(body.json);
  if (link.earlier) request->messages = link.earlier->messages;
  ReadRequest(route, body.json, *request);
  serial_ = std::max(serial_, HighestSerial(*request, body.json));
  Breaches found(std::bind_front(&Engine::in_force, this), kShownOfEachRule);
  CheckRules({body, *request, has_relayed_ ? nullptr : &stored_, link}, found);
  return {request, std::move(link), found.all()};
}

bool Engine::in_force(const Rule& rule) {
  const std::scoped_lock lock(mutex_);
  const auto setting = rule_settings_.find(&rule);
  return setting == rule_settings_.end() ? rule.by_default : setting->second;
}

void Engine::answer(const Arrival& arrival, const std::shared_ptr<Exchange>& exchange) {
  const std::shared_ptr<const Request>& request = arrival.request;
  ScriptedConversation* conversation = nullptr;
  Step::Data step;
  std::optional<OffScript> refusal;
  try {
    conversation = &conversation_of(arrival);
    keeper_ ? keeper_(*conversation, *request) : conversation->record(request);
    step = next_step(*conversation, arrival);
  } catch (const OffScript& error) {
    refusal = error;
  }
  ++request_count_;
  const std::string name = conversation == nullptr ? "" : conversation->name();
  journal_.add_request(name, *request);
  if (refusal) return reject(*exchange, request->dialect, name, *refusal);
  ++serial_;
  has_relayed_ = has_relayed_ || step.relay;
  if (request->dialect == Dialect::kOpenAiResponses && !step.relay && !step.failure &&
      !request->compaction) {
    stored_.add(arrival.link, {*request, step.reply, serial_}, *conversation);
  }
  std::make_shared<Delivery>(
      Delivery::Context{server_, journal_, stalled_, *conversation, exchange, request, serial_},
      std::move(step))
      ->start(holder());
}

ScriptedConversation& Engine::conversation_of(const Arrival& arrival) {
  const Request& request = *arrival.request;
  const std::vector<ScriptedConversation*> candidates = conversations();
  const auto has_scripted_step = [](const ScriptedConversation& conversation) {
    const std::optional<Step> due = conversation.current_step();
    return due && !due->data().excuses;
  };
  for (ScriptedConversation* candidate : candidates) {
    // A follow-up by id need not repeat the instructions or tools that chose its conversation.
    // A cassette has recorded each follow-up by itself.
    const bool continues = arrival.link.earlier &&
                           arrival.link.earlier->conversation == candidate &&
                           has_scripted_step(*candidate);
    if (continues ||
        Guarded(*candidate, "the matcher", [&] { return candidate->matcher()(request); })) {
      return *candidate;
    }
  }
  enforce(arrival.breaches, [](const Breach&) { return false; });
  throw OffScript(Kind::kUnmatchedRequest,
                  fmt::format("no conversation matches the request to {}; {}", Describe(request),
                              NearestMiss(candidates, request)));
}

Step::Data Engine::next_step(ScriptedConversation& conversation, const Arrival& arrival) {
  const Request& request = *arrival.request;
  // A request that the provider would refuse uses no step.
  if (!arrival.breaches.empty()) {
    const Step due = conversation.current_step().value_or(Say(""));
    enforce(arrival.breaches, [&data = due.data()](const Breach& breach) {
      if (data.excuses) return data.excuses(breach.rule->name);
      return data.relay || (data.unchecked && breach.is_orphan());
    });
  }
  auto step = Guarded(conversation, "a step", [&] { return conversation.answer(request); });
  if (!step) {
    throw OffScript(
        Kind::kExhaustedScript,
        fmt::format("conversation {} has used all its {} steps, but got a request to {}",
                    Dump(conversation.name()), conversation.step_count(), Describe(request)));
  }
  complete(step->reply, request);
  if (!step->unchecked) {
    SendNullForWhatIsLeftOut(step->reply, request);
    const ReplyCheck check = CheckReply(*step, request);
    for (const std::string& gap : check.gaps) journal_.add(conversation.name(), "note", gap);
    enforce(check.violations);
  }
  intercept(conversation, *step);
  return std::move(*step);
}

void Engine::intercept_with(Interceptor interceptor) {
  const std::scoped_lock lock(mutex_);
  interceptor_ = std::move(interceptor);
}

void Engine::hold_replies_with(internal::ReplyHolder holder) {
  const std::scoped_lock lock(mutex_);
  holder_ = std::move(holder);
}

internal::ReplyHolder Engine::holder() {
  const std::scoped_lock lock(mutex_);
  return holder_;
}

void Engine::intercept(const ScriptedConversation& conversation, Step::Data& step) {
  const std::scoped_lock lock(mutex_);
  if (!interceptor_) return;
  std::size_t index = 0;
  while (&conversations_[index] != &conversation) ++index;
  interceptor_({index, conversation.steps_used(), conversation.name()}, step);
}

void Engine::enforce(const std::vector<Violation>& violations) const {
  for (const Violation& violation : violations) {
    if (!journal_.allows(violation.kind)) throw OffScript(violation.kind, violation.message);
  }
}

void Engine::enforce(std::vector<Breach> breaches,
                     const std::function<bool(const Breach&)>& excused) const {
  constexpr std::size_t kMostShown = 6;
  const auto kind_of = [](const Breach& breach) {
    return breach.is_orphan() ? Kind::kUnansweredResult : Kind::kProviderRule;
  };
  std::erase_if(breaches, [&](const Breach& breach) {
    return excused(breach) || journal_.allows(kind_of(breach));
  });
  if (breaches.empty()) return;
  std::string message;
  for (const Breach& breach : std::span(breaches).first(std::min(breaches.size(), kMostShown)))
    AppendLine(message, breach.message());
  const Breach& first = breaches.front();
  throw OffScript(kind_of(first), message, first.rule->status, first.rule->code);
}

void Engine::complete(Reply& reply, const Request& request) {
  std::size_t bytes = reply.text.size() + reply.reasoning.size();
  for (ToolCall& call : reply.calls) {
    bytes += ArgumentsText(call).size();
    if (call.id.empty()) call.id = fmt::format("call_{}", ++serial_);
    SpellFor(request.dialect, call);
  }
  if (!reply.usage) reply.usage = {EstimateTokens(request.body.size()), EstimateTokens(bytes)};
}

void Engine::reject(Exchange& exchange, Dialect dialect, const std::string& conversation,
                    const OffScript& cause) {
  journal_.add_violation(conversation, {cause.kind, cause.what()});
  Json body = CodecFor(dialect).error(cause.status, fmt::format("qa-mock: {}", cause.what()));
  if (!cause.code.empty()) body["error"]["code"] = cause.code;
  exchange.send({.status = cause.status}, Dump(body));
}

}  // namespace qa::mock

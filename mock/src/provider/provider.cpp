#include "qa/mock/provider.h"

#include "provider/engine.h"

namespace qa::mock {

Blame Violation::blame() const {
  switch (kind) {
    case Kind::kBrokenStep:
    case Kind::kImpossibleReply:
    // A model reads the schema that it is offered, so an agent is free to change that.
    case Kind::kInvalidArguments:
      return Blame::kScript;
    case Kind::kStaleCassette:
    case Kind::kUpstreamFailed:
    case Kind::kUnrecordable:
      return Blame::kOutside;
    default:
      return Blame::kAgent;
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): callers hand the options over.
Provider::Provider(ProviderOptions options) : engine_(std::make_unique<Engine>(options)) {
  if (options.prepare) options.prepare(*this);
  engine_->server().start();
}

Provider::~Provider() { stop(); }

Engine& EngineOf(Provider& provider) { return *provider.engine_; }

std::string Provider::url() const { return "http://" + engine_->server().authority(); }

int Provider::port() const { return engine_->server().port(); }

Conversation& Provider::conversation(std::string name, Matcher matcher) {
  return engine_->add_conversation(std::move(name), std::move(matcher));
}

Gate& Provider::gate(const std::string& name) { return engine_->gate(name); }

void Provider::set_models(std::vector<std::string> names) { engine_->set_models(std::move(names)); }

void Provider::allow(Violation::Kind kind) { engine_->journal().allow(kind); }

void Provider::allow_probe(const std::string& method, const std::string& path) {
  engine_->allow_probe(ProbeOf(method, path));
}

void Provider::waive(const std::string& rule) { engine_->set_rule(RuleNamed(rule), false); }

void Provider::enforce(const std::string& rule) { engine_->set_rule(RuleNamed(rule), true); }

std::vector<Violation> Provider::violations() const { return engine_->journal().violations(); }

std::vector<Violation> Provider::unused_steps() const {
  std::vector<Violation> unused;
  if (engine_->journal().allows(Violation::Kind::kUnusedStep)) return unused;
  for (const ScriptedConversation* conversation : engine_->conversations()) {
    for (std::string& line : conversation->unused_steps()) {
      unused.push_back({Violation::Kind::kUnusedStep, std::move(line)});
    }
  }
  return unused;
}

int Provider::request_count() const { return engine_->request_count(); }

int Provider::held() const { return engine_->held(); }

void Provider::refuse_connections() { engine_->server().set_accepting(false); }

void Provider::accept_connections() { engine_->server().set_accepting(true); }

void Provider::stop() { engine_->server().stop(); }

}  // namespace qa::mock

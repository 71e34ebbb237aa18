// The accessors of ScenarioParts.

#include <fmt/core.h>

#include "attempt/attempt.h"
#include "attempt/generated_ids.h"
#include "qa/scenario.h"

namespace qa {

const Target& ScenarioParts::target() { return agent().target(); }
Agent& ScenarioParts::agent() { return Attempt::current().stage().agent(); }
mock::Provider& ScenarioParts::mock() { return Attempt::current().stage().provider(); }
Sandbox& ScenarioParts::sandbox() { return Attempt::current().stage().sandbox(); }
Processes& ScenarioParts::processes() { return Attempt::current().stage().processes(); }
ScenarioWaiter& ScenarioParts::waiter() { return Attempt::current().waiter(); }

Agent& ScenarioParts::add_agent(const std::string& target) {
  return Attempt::current().add_agent(target);
}

std::string ScenarioParts::token(const std::string& label) { return GenerateToken(label); }

void ScenarioParts::observe(const std::string& name, Json value) {
  Attempt::current().observe(name, std::move(value));
}

void ScenarioParts::skip(const std::string& reason_and_cure) { Attempt::Skip(reason_and_cure); }

}  // namespace qa

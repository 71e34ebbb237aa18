#include "cli/examination.h"

#include <fnmatch.h>

#include <map>

#include <fmt/core.h>

#include "agent/contain.h"
#include "agent/identity.h"
#include "base/settings.h"
#include "drivers/drivers.h"
#include "process/containment.h"
#include "qa/agent.h"
#include "qa/mock/provider.h"

namespace qa::cli {
namespace {

constexpr Duration kExaminationBudget = std::chrono::seconds(90);

// Ends with Fail() unless the model's answer comes back out of the agent, which leaves nothing.
void TakeTrialTurn(const Target& target, const Installation& installation, Waiter& waiter) {
  Sandbox sandbox;
  Containment containment{.keeper = installation.keeper()};
  Contain(target, containment);
  Processes processes(sandbox, waiter, containment);
  mock::Provider model({.make_socket = [&] { return processes.tcp_socket(); }});
  const std::string answer = fmt::format("answer-{}", Clock::now().time_since_epoch().count());
  model.conversation("trial").then(mock::Say(answer));

  Agent agent(target, DriverOf(target), sandbox, processes, model.url());
  Turn& turn = agent.start("This is a trial turn.").wait();
  if (!model.violations().empty()) Fail(model.violations().front().message);
  try {
    turn.finish();
  } catch (Halt& halt) {
    halt.finding.cause += processes.explain_hidden(halt.finding.cause);
    throw;
  }
  if (model.request_count() == 0) Fail("it never called the model; " + turn.process().describe());
  if (turn.answer().find(answer) == std::string::npos) {
    Fail("the model's answer did not come back; the agent's is " + Dump(Excerpt(turn.answer())));
  }
  const Receipt receipt = processes.teardown();
  if (!receipt.findings.empty()) throw Halt{receipt.findings.front()};
  if (!receipt.survivors.empty()) {
    Fail("a process outlived the turn: " + Excerpt(receipt.survivors.front().command_line));
  }
}

bool HasBuiltInDriver(const Target& target) {
  try {
    DriverNamed(target.spec().driver);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void RunAgent(const Target& target, const Installation& installation, Depth depth,
              Examination& found) {
  const Sandbox evidence;  // Swept like any sandbox, if this process is killed.
  Timeline timeline(evidence.project());
  Waiter waiter(timeline, kExaminationBudget);
  found.version = Identify(target, installation, {"doctor", evidence.project()}, waiter).version;
  if (depth == Depth::kVersion) return;
  TakeTrialTurn(target, installation, waiter);
  found.health = Health::kWorks;
}

struct Hazard {
  std::string pattern;
  std::string effect;
};

// The first that matches a name describes it.
std::vector<Hazard> Hazards(const std::vector<Target>& targets) {
  std::vector<Hazard> hazards;
  const auto add = [&](std::initializer_list<std::string> patterns, const std::string& effect) {
    for (const std::string& pattern : patterns) hazards.push_back({pattern, effect});
  };
  add({"*_API_KEY", "*_AUTH_TOKEN", "*_OAUTH_TOKEN"}, "a real credential");
  add({"*_BASE_URL", "*_API_BASE"}, "sends model requests elsewhere");
  add({"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"}, "sends model requests through a proxy");
  for (const Target& target : targets) {
    for (const auto& variable : target.spec().settings.environment.items()) {
      const std::string& name = variable.key();
      const std::size_t family = name.find('_');
      add({family == std::string::npos ? name : name.substr(0, family) + "_*"},
          fmt::format("changes the folders or settings of {}", target.name()));
    }
  }
  add({"OPENAI_*", "ANTHROPIC_*", "GEMINI_*", "AZURE_OPENAI_*", "AWS_PROFILE", "AWS_ACCESS_KEY_ID",
       "GOOGLE_APPLICATION_CREDENTIALS"},
      "chooses a real provider or account");
  add({"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}, "leads to your real settings");
  add({"NODE_OPTIONS", "NODE_PATH", "LD_PRELOAD", "BASH_ENV"}, "loads other code");
  add({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}, "points git at another repository");
  return hazards;
}

}  // namespace

Examination Examine(const Target& target, const Installation& installation, Depth depth) {
  Examination found{.name = target.name(), .binary = target.binary(), .detail = target.missing()};
  if (!found.detail.empty()) {
    found.health = Health::kMissing;
    return found;
  }
  if (!HasBuiltInDriver(target)) {
    found.detail = fmt::format("not run: only a lane that registers the driver {} can run it",
                               Dump(target.spec().driver));
    return found;
  }
  try {
    RunAgent(target, installation, depth, found);
    return found;
  } catch (const Halt& halt) {
    found.detail = halt.finding.cause;
  } catch (const std::runtime_error& error) {
    found.detail = error.what();
  }
  found.health = Health::kBroken;
  return found;
}

std::vector<MisleadingVariable> MisleadingVariables(const std::vector<Target>& targets) {
  const std::vector<Hazard> hazards = Hazards(targets);
  std::map<std::string, std::string> effects;
  for (const std::string& name : VariableNames()) {
    if (name.starts_with("QA_") || Variable(name).empty()) continue;
    for (const Hazard& hazard : hazards) {
      if (fnmatch(hazard.pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0)
        effects.try_emplace(name, hazard.effect);
    }
  }
  std::vector<MisleadingVariable> found;
  found.reserve(effects.size());
  for (const auto& [name, effect] : effects) found.push_back({name, effect});
  return found;
}

}  // namespace qa::cli

#include <algorithm>
#include <array>
#include <memory>

#include <fmt/core.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/examination.h"
#include "drivers/drivers.h"
#include "process/containment.h"
#include "report/text.h"

namespace qa::cli {
namespace {

// The exit codes mean what the verdict's do.
enum class Readiness { kReady = 0, kBroken = 1, kCaveats = 2, kInconclusive = 3 };

struct Diagnosis {
  Isolation isolation;
  std::vector<Examination> chosen;
  std::vector<Examination> others;
  bool named_target_is_missing = false;
  std::vector<MisleadingVariable> variables;

  Readiness readiness() const {
    const auto count = [&](Health health) {
      return static_cast<std::size_t>(std::ranges::count(chosen, health, &Examination::health));
    };
    if (count(Health::kBroken) > 0) return Readiness::kBroken;
    if (count(Health::kWorks) == 0 || named_target_is_missing) return Readiness::kInconclusive;
    const bool flawless = count(Health::kWorks) == chosen.size() && isolation.tier != Tier::kReaper;
    return flawless ? Readiness::kReady : Readiness::kCaveats;
  }
};

Diagnosis Diagnose(const std::vector<std::string>& named) {
  Scaled({});  // Refuses a wrong QA_TIMEOUT_SCALE as bad input, not as an agent's fault.
  const Catalog catalog(Installation::AroundThisProgram(), DriverFeatures);
  std::vector<Target> targets;
  if (named.empty()) targets = catalog.chosen();
  for (const std::string& name : named) targets.push_back(catalog.load(name));

  Diagnosis diagnosis{ChooseIsolation(catalog.installation().keeper())};
  for (const Target& target : targets) {
    diagnosis.chosen.push_back(Examine(target, catalog.installation(), Depth::kTrialTurn));
    if (diagnosis.chosen.back().health == Health::kMissing &&
        (!named.empty() || NamedByUser(target)))
      diagnosis.named_target_is_missing = true;
  }
  for (const std::string& name : catalog.names()) {
    if (std::ranges::count(diagnosis.chosen, name, &Examination::name) > 0) continue;
    try {
      targets.push_back(catalog.load(name));
      diagnosis.others.push_back(Examine(targets.back(), catalog.installation(), Depth::kVersion));
    } catch (const InputError& error) {
      diagnosis.others.push_back({.name = name, .health = Health::kBroken, .detail = error.what()});
    }
  }
  diagnosis.variables = MisleadingVariables(targets);
  return diagnosis;
}

std::string WordFor(Health health) {
  constexpr std::array kWords = {"works", "installed", "missing", "broken"};
  return kWords.at(static_cast<std::size_t>(health));
}

std::string Conclusion(Readiness readiness) {
  constexpr std::array kSentences = {
      "READY: each chosen target completed a trial turn.",
      "BROKEN: a chosen target failed its trial turn.",
      "READY WITH CAVEATS: a chosen target was not tried, or the isolation tier is reaper.",
      "INCONCLUSIVE: no target could be tried, or one that you named is missing."};
  return kSentences.at(static_cast<std::size_t>(readiness));
}

std::string WhyThisTier(const Isolation& isolation) {
  return isolation.tier == Tier::kNamespaces
             ? "this machine allows user, pid, mount and network namespaces"
             : isolation.why;
}

std::string TargetLines(const std::vector<Examination>& targets) {
  std::string text;
  for (const Examination& target : targets) {
    text += fmt::format("  {:<14} {}", target.name, WordFor(target.health));
    if (!target.version.empty()) text += fmt::format(", version {}", target.version);
    text += "\n";
    if (target.health != Health::kMissing && !target.binary.empty())
      text += fmt::format("    {}\n", target.binary);
    for (const std::string& line : SplitList(target.detail, "\n"))
      text += fmt::format("    {}\n", line);
  }
  return text;
}

std::string DiagnosisText(const Diagnosis& diagnosis) {
  std::string text = fmt::format("Isolation tier: {}\n  {}\n", ToString(diagnosis.isolation.tier),
                                 WhyThisTier(diagnosis.isolation));
  text += "\nChosen targets, each given one turn with the scripted model:\n" +
          TargetLines(diagnosis.chosen);
  if (!diagnosis.others.empty()) text += "\nOther targets:\n" + TargetLines(diagnosis.others);
  text += "\nVariables that would have misled an agent; the sandbox leaves them out:\n";
  for (const MisleadingVariable& variable : diagnosis.variables)
    text += fmt::format("  {:<24} {}\n", variable.name, variable.effect);
  if (diagnosis.variables.empty()) text += "  none\n";
  return fmt::format("{}\n{}\n", text, Conclusion(diagnosis.readiness()));
}

Json DiagnosisJson(const Diagnosis& diagnosis) {
  Json targets = Json::array();
  for (const std::vector<Examination>* group : {&diagnosis.chosen, &diagnosis.others}) {
    for (const Examination& target : *group) {
      targets.push_back({{"name", target.name},
                         {"chosen", group == &diagnosis.chosen},
                         {"health", WordFor(target.health)},
                         {"binary", target.binary},
                         {"version", target.version},
                         {"detail", target.detail}});
    }
  }
  Json variables = Json::array();
  for (const MisleadingVariable& variable : diagnosis.variables)
    variables.push_back({{"name", variable.name}, {"effect", variable.effect}});
  return {
      {"schema", 1},
      {"isolation",
       {{"tier", ToString(diagnosis.isolation.tier)}, {"why", WhyThisTier(diagnosis.isolation)}}},
      {"targets", targets},
      {"variables", variables},
      {"exit_code", static_cast<int>(diagnosis.readiness())}};
}

struct DoctorArguments {
  std::vector<std::string> targets;
  bool json = false;
};

int RunDoctor(const DoctorArguments& arguments) {
  const Diagnosis diagnosis = Diagnose(arguments.targets);
  const mock::Redactor redactor;
  fmt::print("{}", arguments.json ? Dump(redactor.json(DiagnosisJson(diagnosis)), 2) + "\n"
                                  : Printable(redactor.text(DiagnosisText(diagnosis))));
  return static_cast<int>(diagnosis.readiness());
}

}  // namespace

Command DoctorCommand() {
  const auto arguments = std::make_shared<DoctorArguments>();
  return {
      "doctor",
      "Check this machine and try each target. Exits 0 ready, 2 ready with caveats, 1 if a "
      "trial turn fails, 3 if none can be made, 4 on bad input",
      {{"TARGET", &arguments->targets, "The targets to try (default: QA_TARGETS, or codex and pi)"},
       {"--json", &arguments->json, "Print the findings as JSON"}},
      [arguments] { return RunDoctor(*arguments); }};
}

}  // namespace qa::cli

#include <algorithm>
#include <memory>

#include <fmt/ranges.h>

#include "base/printable.h"
#include "base/text.h"
#include "cli/command.h"
#include "drivers/drivers.h"
#include "target/catalog.h"
#include "target/description.h"

namespace qa::cli {
namespace {

struct CapabilitiesArguments {
  std::vector<std::string> targets;
  bool json = false;
  bool markdown = false;
};

// "has"; "lacks", which makes a scenario not apply; or "absent", which makes it SKIPPED.
std::string StateOf(const Target& target, const std::string& capability) {
  if (target.has(capability)) return "has";
  return target.why_lacking(capability).empty() ? "absent" : "lacks";
}

std::vector<std::string> Requirements(const Capability& capability) {
  std::vector<std::string> lines;
  lines.reserve(capability.supplies.size() + capability.features.size());
  for (const Supply& supply : capability.supplies) lines.push_back("`" + Describe(supply) + "`");
  for (const Feature feature : capability.features)
    lines.push_back("a driver that can " + Describe(feature));
  return lines;
}

struct Departure {
  std::string capability;  // Empty if it holds in every scenario.
  std::string setting;
  std::string reason;
};

std::vector<Departure> DeparturesOf(const Target& target) {
  std::vector<Departure> all;
  const auto add_new = [&](const std::string& capability, const Target& applied) {
    for (const auto& [setting, reason] : applied.spec().departures) {
      if (std::ranges::count(all, setting, &Departure::setting) == 0)
        all.push_back({capability, setting, reason});
    }
  };
  add_new("", target);
  for (const std::string& name : target.description().capabilities.names()) {
    if (target.has(name)) add_new(name, target.with({name}));
  }
  return all;
}

std::string TargetAsText(const Target& target) {
  const std::string& description = target.spec().description;
  std::string text =
      fmt::format("{}{}\n", target.name(), description.empty() ? "" : ": " + description);
  for (const std::string& name : target.description().capabilities.names()) {
    const std::string state = StateOf(target, name);
    const Capability* known = FindCapability(name);
    std::string remark = known == nullptr ? "A capability of this target's own." : known->meaning;
    if (state == "lacks") remark = target.why_lacking(name);
    if (state == "absent")
      remark = "Its file does not mention it, so scenarios that need it are SKIPPED.";
    text += fmt::format("  {:<6}  {:<20}  {}\n", state, name, remark);
  }
  for (const Departure& departure : DeparturesOf(target)) {
    text += fmt::format("  departs from its defaults in {}{}: {}\n", departure.setting,
                        departure.capability.empty() ? "" : ", for " + departure.capability,
                        departure.reason);
  }
  return text;
}

Json CapabilitiesAsJson(const std::vector<Target>& targets) {
  Json json = {{"schema", 1}, {"vocabulary", Json::array()}, {"targets", Json::array()}};
  for (const Capability& capability : Vocabulary()) {
    json["vocabulary"].push_back({{"name", capability.name},
                                  {"meaning", capability.meaning},
                                  {"builds_on", capability.builds_on},
                                  {"requires", Requirements(capability)},
                                  {"implied", capability.origin == Capability::Origin::kImplied}});
  }
  for (const Target& target : targets) {
    Json entry = {{"name", target.name()},
                  {"has", Json::array()},
                  {"lacks", Json::object()},
                  {"absent", Json::array()},
                  {"departures", Json::array()}};
    for (const auto& [capability, setting, reason] : DeparturesOf(target)) {
      entry["departures"].push_back(
          {{"setting", setting}, {"capability", capability}, {"reason", reason}});
    }
    for (const std::string& name : target.description().capabilities.names()) {
      const std::string state = StateOf(target, name);
      if (state == "lacks") {
        entry[state][name] = target.why_lacking(name);
      } else {
        entry[state].push_back(name);
      }
    }
    json["targets"].push_back(std::move(entry));
  }
  return json;
}

std::string CapabilitiesAsMarkdown(const std::vector<Target>& targets) {
  std::string text =
      "| Capability | Meaning | Builds on | A target must supply | Targets that have it "
      "|\n|---|---|---|---|---|\n";
  const auto in_code = [](std::vector<std::string> names) {
    for (std::string& name : names) name = fmt::format("`{}`", name);
    return fmt::format("{}", fmt::join(names, ", "));
  };
  for (const Capability& capability : Vocabulary()) {
    std::vector<std::string> having;
    for (const Target& target : targets) {
      if (target.has(capability.name)) having.push_back(target.name());
    }
    text += fmt::format("| `{}`{} | {} | {} | {} | {} |\n", capability.name,
                        capability.origin == Capability::Origin::kImplied ? " (implied)" : "",
                        capability.meaning, in_code(capability.builds_on),
                        fmt::join(Requirements(capability), ", "), in_code(having));
  }
  return text;
}

int RunCapabilities(const CapabilitiesArguments& arguments) {
  if (arguments.json && arguments.markdown) throw InputError("give --json or --markdown, not both");
  const Catalog catalog(Installation::AroundThisProgram(), DriverFeatures);
  std::vector<Target> targets =
      arguments.targets.empty() ? catalog.chosen() : std::vector<Target>();
  for (const std::string& list : arguments.targets) {
    for (const std::string& name : SplitList(list)) targets.push_back(catalog.load(name));
  }
  if (arguments.json) {
    fmt::print("{}\n", Dump(CapabilitiesAsJson(targets), 2));
  } else if (arguments.markdown) {
    fmt::print("{}", CapabilitiesAsMarkdown(targets));
  } else {
    std::vector<std::string> sections(targets.size());
    std::ranges::transform(targets, sections.begin(), TargetAsText);
    fmt::print("{}", Printable(fmt::format("{}", fmt::join(sections, "\n"))));
  }
  return 0;
}

}  // namespace

Command CapabilitiesCommand() {
  const auto arguments = std::make_shared<CapabilitiesArguments>();
  return {"capabilities",
          "Show what each target can do, what it lacks and why, and what its file does not mention",
          {{"TARGET", &arguments->targets, "Default: those in QA_TARGETS"},
           {"--json", &arguments->json, "Print JSON"},
           {"--markdown", &arguments->markdown, "Print the vocabulary as a Markdown table"}},
          [arguments] { return RunCapabilities(*arguments); }};
}

}  // namespace qa::cli

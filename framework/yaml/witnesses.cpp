// Observes what a YAML witness names, and checks it.
#include <algorithm>

#include <fmt/format.h>

#include "attempt/attempt.h"
#include "attempt/negative_checks.h"
#include "attempt/snapshots.h"
#include "attempt/witnessing.h"
#include "base/absence.h"
#include "base/pattern.h"
#include "base/placeholders.h"
#include "yaml/play.h"

namespace qa::yaml {
namespace {

constexpr std::size_t kLongestShownWhole = 2000;
constexpr std::size_t kLeadOfAFind = 60;

struct Observed {
  Json value;                   // Text, or a list. Null if there is none.
  Json facts = Json::object();  // "failed", "images" and "exists", where they apply.
  std::optional<ActionResult> result;
};

// Each string of the value on a line of its own.
std::string TextOf(const Json& value) {
  if (!value.is_structured()) return value.is_string() ? value.get<std::string>() : Dump(value);
  std::string text;
  for (const Json& part : value) text += TextOf(part) + "\n";
  return text;
}

// As Request::mentions() has it, over every request, each part once.
std::string AllSent(const mock::Conversation& conversation) {
  std::set<std::string> seen;
  std::string all;
  const auto add = [&](const std::string& text) {
    if (seen.insert(text).second) all += text + "\n";
  };
  for (const Request& request : conversation.requests()) {
    for (const mock::Message& message : request.messages) {
      if (message.role != mock::Role::kAssistant) add(message.text);
    }
    add(request.system);
    add(request.other_text);
    for (const mock::Tool& tool : request.tools) add(TextOf(tool));
  }
  return all;
}

Json Sent(const std::string& part, const mock::Conversation& conversation) {
  const Request last = conversation.last_request();
  if (part == "system") return last.system;
  if (part == "tools") return last.tools;
  if (part == "prompts") return ScenarioParts::target().prompts(last);
  if (part == "all") return AllSent(conversation);
  Json newest = Json::array();
  for (const Request& request : conversation.requests())
    newest.push_back(request.messages.empty() ? "" : request.messages.back().text);
  return newest;
}

Observed ResultOf(const WitnessSpec& witness, const mock::Conversation& conversation) {
  const std::vector<ActionResult> results = ScenarioParts::agent().results(conversation);
  if (witness.which >= results.size()) {
    NoteAbsence(fmt::format("the model was sent {} results", results.size()));
    return {};
  }
  const ActionResult& result = results.at(witness.which);
  return {result.text,
          {{"failed", witness.checks.contains("failed") && result.failed()},
           {"images", result.images.size()}},
          result};
}

Observed FileAt(const std::string& path, bool wants_content) {
  const Sandbox& sandbox = ScenarioParts::sandbox();
  const bool exists = sandbox.exists(path);
  const Json content = wants_content ? Json(sandbox.read(path)) : Json();
  return {exists ? content : Json(), {{"exists", exists}}};
}

Observed Observe(const WitnessSpec& witness, const Played& played) {
  const std::string& subject = witness.subject;
  if (subject == "file")
    return FileAt(Expand(witness.which, played.placeholders),
                  witness.checks.size() > witness.checks.count("exists"));
  if (subject == "answer") return {played.turns.at(witness.which)->answer()};
  if (subject == "error") return {played.turns.at(witness.which)->error()};
  if (subject == "calls") return {played.servers.at(witness.which)->calls()};
  if (subject == "stderr") return {played.servers.at(witness.which)->standard_error()};
  if (subject == "hook") {
    Json runs = Json::array();
    for (const auto& [event, hook] : played.hooks) {
      if (event != witness.which) continue;
      for (const HookRun& run : hook->runs()) runs.push_back(run);
    }
    return {runs};
  }
  if (!played.conversations.contains(witness.child))
    throw InputError("with a real model there is no child " + Dump(witness.child) + " to witness");
  const mock::Conversation& conversation = *played.conversations.at(witness.child);
  return subject == "result" ? ResultOf(witness, conversation)
                             : Observed{Sent(witness.which, conversation)};
}

std::string Around(const std::string& text, std::size_t at) {
  return Excerpt(text.substr(at - std::min(at, kLeadOfAFind)), 200);
}

// Why the check does not hold; empty if it does.
std::string Mismatch(const std::string& check, const Json& wanted, const Observed& seen) {
  if (seen.facts.contains(check))
    return seen.facts[check] == wanted
               ? ""
               : fmt::format("\"{}\" is {}", check, Dump(seen.facts[check]));
  const Json& value = seen.value;
  if (value.is_null()) return "there is none";
  if (check == "count")
    return value.size() == wanted ? "" : fmt::format("there are {}", value.size());
  if (check == "equals") return value == wanted ? "" : "it differs";
  const std::string text = TextOf(value);
  if (check == "has") {
    if (value.is_string() && !Json::accept(text)) return "it is not JSON";
    return Misfit(value.is_string() ? Json::parse(text) : value, wanted);
  }
  if (check == "matches") return Pattern(wanted).find(text) ? "" : "nothing in it matches";
  for (const Json& part : wanted) {
    const std::size_t at = text.find(TextAt(part, ""));
    if (check == "contains" && at == std::string::npos) return "it lacks " + Dump(part);
    if (check == "lacks" && at != std::string::npos) return "it holds " + Dump(Around(text, at));
  }
  return "";
}

// Of a long text, the part that was looked for.
Json Shown(const WitnessSpec& witness, const Json& checks, const Observed& seen) {
  Json value = seen.value;
  if (const std::string text = TextOf(value);
      text.size() > kLongestShownWhole && !checks.contains("equals") && witness.subject == "sent") {
    const std::size_t at = text.find(TextAt(checks, "/contains/0"));
    value = fmt::format("{} bytes, among them: {}", text.size(),
                        Around(text, at == std::string::npos ? 0 : at));
  }
  Json shown = Json::object();
  for (const auto& fact : seen.facts.items()) {
    if (checks.contains(fact.key())) shown[fact.key()] = fact.value();
  }
  if (shown.empty()) return value;
  if (!value.is_null()) shown["text"] = value;
  return shown;
}

// In "matches", the value of a placeholder is literal text.
Json ExpandChecks(const WitnessSpec& witness, const Json& placeholders) {
  static const Pattern kPlaceholder(kPlaceholderPattern);
  static const Pattern kMetacharacter(R"([\\^$.|?*+()\[\]{}-])");
  Json checks = Expand(witness.checks, placeholders);
  if (!checks.contains("matches")) return checks;
  checks["matches"] =
      kPlaceholder.replace_all(TextAt(witness.checks, "/matches"), [&](const Match& placeholder) {
        if (placeholder.text() == "$${") return std::string("${");
        return kMetacharacter.replace_all(
            TextOf(Expand(placeholder.text(), placeholders)),
            [](const Match& character) { return "\\" + character.text(); });
      });
  return checks;
}

// Records nothing, not even what was absent.
bool WouldPass(const WitnessSpec& witness, const Played& played) {
  const std::size_t absence_count = Absences().size();
  const Observed observed = Observe(witness, played);
  Absences().resize(absence_count);
  const Json checks = ExpandChecks(witness, played.placeholders);
  for (const auto& check : checks.items()) {
    if (!Mismatch(check.key(), check.value(), observed).empty()) return false;
  }
  return true;
}

// A control has no servers or hooks, and no snapshot of its scenario's.
bool CanRunInControl(const WitnessSpec& witness) {
  return witness.subject != "calls" && witness.subject != "stderr" && witness.subject != "hook" &&
         !witness.checks.contains("snapshot");
}

// So that it hides no failure that the end of the scenario shows.
void ReportIfOtherwisePassing(const Finding& finding, const SourcePlace& source_location) {
  Attempt& attempt = Attempt::current();
  attempt.after_teardown([=, &attempt](bool passing) {
    if (passing) attempt.report(finding, source_location);
  });
}

}  // namespace

void RequireControlToDiffer(const ScenarioSpec& control, const Played& played) {
  const std::vector<WitnessSpec>& witnesses = control.scenario_witnesses;
  const auto shows_difference = [&](const WitnessSpec& witness) {
    return CanRunInControl(witness) && !WouldPass(witness, played);
  };
  const auto repeats_witness = [&](const WitnessSpec& own) {
    return CanRunInControl(own) && std::ranges::any_of(witnesses, [&](const WitnessSpec& other) {
             return std::tie(own.subject, own.which, own.child, own.checks) ==
                    std::tie(other.subject, other.which, other.child, other.checks);
           });
  };
  if (std::ranges::any_of(witnesses, shows_difference)) return;
  if (!std::ranges::all_of(witnesses, CanRunInControl) &&
      !std::ranges::all_of(control.witnesses, repeats_witness))
    return;
  ReportIfOtherwisePassing(
      {Outcome::kUntested, Layer::kScenario,
       "the control shows no difference: the scenario's witnesses pass without its servers, hooks, "
       "skills, plugins and extensions too. Add a witness that passes only with them"},
      control.place);
}

void Examine(const WitnessSpec& witness, const Played& played,
             const std::filesystem::path& folder) {
  const Observed seen = Observe(witness, played);
  if (witness.checks.contains("snapshot") && !seen.value.is_null()) {
    WitnessSnapshot(witness.place, witness.name, seen.value, folder / "snapshots");
    return;
  }
  if (witness.requires_success && seen.result && seen.result->failure != false) {
    ReportIfOtherwisePassing(
        DescribeVacuousCheck(
            witness.name, *seen.result,
            R"(If the call is meant to fail, add "failed: true"; or add "contains".)"),
        witness.place);
  }
  const Json checks = ExpandChecks(witness, played.placeholders);
  std::vector<std::string> expected;
  std::vector<std::string> mismatches;
  for (const auto& check : checks.items()) {
    const bool is_one_text = check.key() != "equals" && check.key() != "has" &&
                             check.value().size() == 1 && check.value().is_array();
    expected.push_back(check.key() + ": " +
                       Dump(is_one_text ? check.value().front() : check.value()));
    if (std::string why = Mismatch(check.key(), check.value(), seen); !why.empty())
      mismatches.push_back(std::move(why));
  }
  Witness(witness.place, witness.name,
          {Shown(witness, checks, seen), mismatches.empty(),
           fmt::to_string(fmt::join(expected, ", ")), fmt::to_string(fmt::join(mismatches, "; "))});
}

}  // namespace qa::yaml

// The maps under "witness".
#include <algorithm>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/text.h"
#include "sandbox/unexpanded_path.h"
#include "yaml/reading.h"

namespace qa::yaml {
namespace {

constexpr int kLargestCount = 1'000'000;

using Steps = std::vector<ModelStep>;

void CollectChildren(const Steps& steps, std::multimap<std::string, const Steps*>& children) {
  for (const ModelStep& step : steps) {
    if (step.kind == "delegate") children.emplace(step.name, &step.childs_model);
    CollectChildren(step.childs_model, children);
  }
}

// The lists of steps that the conversation of `child`, or the main one, is made of.
std::vector<const Steps*> ScriptOf(const ScenarioSpec& scenario, const Node* child) {
  std::vector<const Steps*> main;
  std::multimap<std::string, const Steps*> children;
  for (const UserTurn& turn : scenario.turns)
    CollectChildren(*main.emplace_back(&turn.model), children);
  if (child == nullptr) return main;
  std::vector<std::string> names;
  for (const auto& [name, steps] : children) names.push_back(name);
  if (children.count(child->word(names)) > 1)
    child->refuse(R"(several children have this name; give each a "name" of its own)");
  return {children.find(child->text())->second};
}

int ReadResultNumber(const Node& subject, const ScenarioSpec& scenario, const Node* child) {
  const int number = subject.number(0, kLargestCount);
  std::ptrdiff_t results = 0;
  for (const Steps* steps : ScriptOf(scenario, child))
    results += std::ranges::count_if(*steps, &ModelStep::has_result);
  if (scenario.source == ModelSource::kScript && number >= results) {
    subject.refuse(fmt::format(
        "there is no result {}: they count from 0, and the model has {} steps that give one",
        number, results));
  }
  return number;
}

Json ReadSubject(const Node& subject, const Node* child, Reading& reading) {
  const ScenarioSpec& scenario = reading.scenario;
  const Loaded& loaded = scenario.setup.loaded;
  if (subject.key == "result") return ReadResultNumber(subject, scenario, child);
  if (child != nullptr && subject.key != "sent")
    child->refuse(R"("child" goes with "result" or "sent")");
  ScriptOf(scenario, child);
  if (subject.key == "file") return reading.some_text(subject);
  if (subject.key == "sent") return subject.word(NamesIn("sent"));
  const int last_turn = static_cast<int>(scenario.turns.size()) - 1;
  if (subject.key == "answer" || subject.key == "error") {
    const bool is_word = subject.text().find_first_of("0123456789") == std::string::npos;
    if (is_word) subject.word({"last"});
    return is_word ? last_turn : subject.number(0, last_turn);
  }
  if (scenario.is_control) subject.refuse("a control runs without its servers and hooks");
  std::vector<std::string> names;
  if (subject.key == "hook") {
    for (const auto& [event, command] : loaded.hooks) names.push_back(ToString(event));
  } else {
    for (const ServerSetup& server : loaded.servers) names.push_back(server.name);
  }
  return subject.word(names);
}

bool IsList(const WitnessSpec& witness) {
  return witness.subject == "calls" || witness.subject == "hook" ||
         (witness.subject == "sent" && witness.which != "system" && witness.which != "all");
}

// Each placeholder becomes a plain word, for a check that comes before it has a value.
std::string MaskPlaceholders(const std::string& text) {
  return Pattern(kPlaceholderPattern).replace_all(text, [](const Match& match) {
    return match.text() == "$${" ? "${" : "x";
  });
}

void RequireFit(const Node& check, bool fits, const std::string& subjects) {
  if (!fits) check.refuse(fmt::format("\"{}\" goes with {}", check.key, subjects));
}

Json ReadCheck(const Node& check, const WitnessSpec& witness, Reading& reading) {
  const std::string& name = check.key;
  if (name == "failed" || name == "images")
    RequireFit(check, witness.subject == "result", "\"result\"");
  if (name == "exists") RequireFit(check, witness.subject == "file", "\"file\"");
  if (name == "count") RequireFit(check, IsList(witness), "a list, such as \"calls\"");
  if (name == "snapshot" && !check.boolean()) check.refuse("\"snapshot: false\" checks nothing");
  if (name == "failed" || name == "exists" || name == "snapshot") return check.boolean();
  if (name == "images" || name == "count") return check.number(0, kLargestCount);
  if (name == "has" && check.json() == Json::object())
    check.refuse("every object has that, so it checks nothing");
  if (name == "has" || (name == "equals" && IsList(witness))) return reading.json(check);
  if (name == "equals") return reading.text(check);
  if (name == "matches") {
    try {
      std::ignore = Pattern(MaskPlaceholders(check.text()));
    } catch (const InputError& error) {
      check.refuse(error.what());
    }
    return reading.some_text(check);
  }
  Json texts = Json::array();
  for (const Node& text : check.one_or_more()) {
    if (text.text().empty()) text.refuse("every text holds the empty text");
    texts.push_back(reading.text(text));
  }
  return texts;
}

WitnessSpec ReadWitness(const Node& entry, Reading& reading) {
  const std::vector<std::string> subjects =
      SplitList("answer calls error file hook result sent stderr");
  entry.members(NamesIn("witness"));
  const Node& subject = KindOf(entry, subjects, "a witness");
  const Node* child = entry.find("child");
  WitnessSpec witness{entry.key,
                      entry.place(),
                      subject.key,
                      ReadSubject(subject, child, reading),
                      child == nullptr ? "" : child->text(),
                      Json::object()};
  for (const Node& check : entry.members()) {
    if (&check != &subject && &check != child)
      witness.checks[check.key] = ReadCheck(check, witness, reading);
  }
  if (witness.checks.empty())
    entry.refuse(R"(this witness checks nothing; add "equals", "contains" or the like)");
  if (witness.checks.size() > 1 &&
      (witness.checks.contains("snapshot") || At(witness.checks, "/exists") == false))
    entry.refuse(R"("snapshot" and "exists: false" take no further check; make two witnesses)");
  try {
    if (At(witness.checks, "/exists") == false)
      RejectUnexpandedPath(MaskPlaceholders(subject.text()));
  } catch (const InputError& error) {
    subject.refuse(error.what());
  }
  return witness;
}

bool HasOnlyNegativeChecks(const WitnessSpec& witness) {
  return witness.checks.size() ==
         witness.checks.count("lacks") + (At(witness.checks, "/images") == 0 ? 1 : 0);
}

}  // namespace

std::vector<WitnessSpec> ReadWitnesses(const Node& map, Reading& reading) {
  reading.close_tokens();
  std::vector<WitnessSpec> witnesses;
  for (const Node& entry : map.members()) witnesses.push_back(ReadWitness(entry, reading));
  if (witnesses.empty()) map.refuse("a scenario needs at least one witness");
  // A control calls what only the plugin would have offered, so its calls may fail.
  for (WitnessSpec& witness : witnesses) {
    const auto checks_same_result = [&](const WitnessSpec& other) {
      return other.subject == "result" && other.which == witness.which &&
             other.child == witness.child && !HasOnlyNegativeChecks(other);
    };
    witness.requires_success = witness.subject == "result" && !reading.scenario.is_control &&
                               std::ranges::none_of(witnesses, checks_same_result);
  }
  return witnesses;
}

}  // namespace qa::yaml

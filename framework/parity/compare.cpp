#include <algorithm>

#include <fmt/core.h>

#include "attempt/attempt.h"
#include "attempt/watching.h"
#include "base/mutants.h"
#include "base/settings.h"
#include "parity/allow_list.h"
#include "parity/oracle.h"
#include "qa/json_pattern.h"
#include "qa/lane.h"
#include "qa/parity.h"
#include "qa/scenario.h"
#include "target/description.h"

namespace qa {
namespace {

// Apart, so that a known defect of one kind hides no regression of another.
constexpr const char* kOrderWitness = "frames and arrays keep their order";
constexpr const char* kRecipientWitness = "each frame reaches the same clients";
constexpr const char* kContentWitness = "the allow-list accounts for each other difference";

// Names each frame. A response says only which request it answers, so those are remembered.
class FrameCollector {
 public:
  explicit FrameCollector(Recording& recording) : recording_(recording) {}

  void operator()(const Event& event) {
    constexpr std::string_view kRow = "client:";
    if (!event.row.starts_with(kRow)) return;
    const std::string client = event.row.substr(kRow.size());
    std::string name = TextAt(event.detail, "/method");
    const std::pair request(client, Dump(At(event.detail, "/id")));
    if (event.kind == "sent" && !name.empty()) methods_[request] = name;
    if (event.kind != "received") return;
    if (name.empty()) name = TextAt(event.detail, "/type");
    if (name.empty())
      name = methods_.contains(request) ? "response to " + methods_[request] : "frame";
    recording_.frames[client].push_back({name, event.detail});
  }

 private:
  Recording& recording_;
  std::map<std::pair<std::string, std::string>, std::string> methods_;
};

std::optional<Recording> Record(const Scene& scene, const std::function<void()>& body) {
  Attempt& attempt = Attempt::current();
  Recording recording;
  const bool clean = attempt.play(scene, [&] {
    recording.folders = {attempt.stage().sandbox().root(), scene.target.description().install};
    const Watching watching(attempt.waiter().timeline(), FrameCollector(recording));
    body();
  });
  return clean || !scene.yardstick ? std::optional(std::move(recording)) : std::nullopt;
}

std::string Line(const Difference& difference) {
  return fmt::format(
      "{} in \"{}\"{} to {}: the oracle has {}, the candidate {}", difference.kind,
      difference.frame, difference.path.empty() ? "" : " at " + difference.path, difference.client,
      difference.kind == "extra" ? "none" : Excerpt(Dump(difference.oracle), 200),
      difference.kind == "missing" ? "none" : Excerpt(Dump(difference.candidate), 200));
}

void ReportExcused(const Difference& difference, const AllowRule& rule) {
  Attempt& attempt = Attempt::current();
  if (rule.given_class == "harness_defect") {
    attempt.report(
        {Outcome::kUntested, Layer::kHarness,
         fmt::format("a defect of the harness ({}): {}", rule.reason, Line(difference))});
  } else if (rule.given_class == "known_gap") {
    const std::string cause = "a known gap, " + rule.label;
    if (!SwitchIsOn("QA_STRICT")) attempt.expect_defect(cause, rule.reason);
    attempt.report({Outcome::kFail, Layer::kProduct, cause + "\n  " + Line(difference)});
  }
}

// Adds the sections, and returns a line for each regression, by the witness that it fails.
std::map<std::string, std::vector<std::string>> Classify(const std::vector<Difference>& differences,
                                                         const std::vector<AllowRule>& rules) {
  Json table = {
      {"kind", "table"},
      {"title", "Differences from the oracle"},
      {"columns", {"Class", "Client", "Frame", "Path", "Kind", "Oracle", "Candidate", "Reason"}}};
  Json matched = Json::object();
  for (const AllowRule& rule : rules) matched[rule.label] = false;
  std::map<std::string, std::vector<std::string>> regressions = {
      {kOrderWitness, {}}, {kRecipientWitness, {}}, {kContentWitness, {}}};
  for (const Difference& difference : differences) {
    const auto rule = std::ranges::find_if(
        rules, [&](const AllowRule& each) { return each.matches(difference); });
    const bool excused = rule != rules.end();
    table["rows"].push_back({excused ? rule->given_class : "regression", difference.client,
                             difference.frame, difference.path, difference.kind,
                             difference.kind == "extra" ? "" : Dump(difference.oracle),
                             difference.kind == "missing" ? "" : Dump(difference.candidate),
                             excused ? rule->reason : ""});
    if (excused) {
      matched[rule->label] = true;
      ReportExcused(difference, *rule);
    } else {
      regressions[difference.kind == "order"       ? kOrderWitness
                  : difference.kind == "recipient" ? kRecipientWitness
                                                   : kContentWitness]
          .push_back(Line(difference));
    }
  }
  Attempt& attempt = Attempt::current();
  if (!differences.empty()) attempt.set_section("differences", std::move(table));
  if (!rules.empty())
    attempt.set_section("allow_list",
                        {{"kind", "rules"}, {"title", "Allow-list"}, {"matched", matched}});
  return regressions;
}

Json FrameCounts(const Recording& recording) {
  Json counts = Json::object();
  for (const auto& [client, frames] : recording.frames) counts[client] = frames.size();
  return counts;
}

}  // namespace

void Compare(const std::function<void()>& body) {
  Attempt& attempt = Attempt::current();
  const Assignment& assignment = attempt.assignment();
  const internal::Place place = {assignment.place.file.c_str(), assignment.place.line};
  const std::string& file = internal::Lane().allow_list;
  std::vector<AllowRule> rules = file.empty() ? std::vector<AllowRule>() : ReadAllowList(file);
  std::erase_if(rules, [&](const AllowRule& rule) { return !rule.covers(assignment.scenario); });
  const Target candidate = ScenarioParts::target();
  const std::optional<Target> oracle = FindOracle();
  if (!oracle)
    ScenarioParts::skip(fmt::format("{} has no oracle. Run: QA_ORACLE=<target> {}",
                                    candidate.name(), attempt.rerun()));

  // The list of known defects is about the target's own oracle, and says nothing about another.
  if (oracle->name() != candidate.spec().oracle) attempt.expect_no_defect();

  const std::optional<Recording> expected = Record({*oracle, "oracle", true}, body);
  if (!expected) Untested("there is nothing to compare with, since the oracle failed");
  if (expected->frames.empty())
    Untested("no client received a frame from the oracle", Layer::kHarness);
  Recording got = Record({candidate, "candidate"}, body).value();
  for (auto& [client, frames] : got.frames) Mistreat("frames", frames);

  ScenarioParts::observe("the oracle's frames", FrameCounts(*expected));
  internal::Witness(place, "the candidate's clients received frames",
                    internal::Examine(FrameCounts(got), testing::Ne(Json::object())));
  for (const auto& [name, regressions] : Classify(Differences(*expected, got), rules)) {
    internal::Witness(place, name, internal::Examine(regressions, testing::IsEmpty()));
  }
}

}  // namespace qa

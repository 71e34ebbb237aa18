#include "attempt/known_defects.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/schema.h"
#include "base/text.h"
#include "schemas/known-defects.schema.h"
#include "target/catalog.h"

namespace qa {
namespace {

Json AsList(const Json& value) { return value.is_array() ? value : Json::array({value}); }

std::vector<KnownDefect::Cause> CausesOf(const Json& entry) {
  const std::vector<std::string> texts = AsList(entry.at("cause"));
  const Json observed = entry.value("observed", Json::object());
  if (observed.is_object()) {
    for (const auto& [text, pattern] : observed.items()) {
      if (std::ranges::count(texts, text) > 0) continue;
      throw InputError(R"(has "observed" for )" + Dump(text) + ", which is none of its causes" +
                       DidYouMean(text, texts));
    }
  }
  std::vector<KnownDefect::Cause> causes;
  for (const std::string& text : texts) {
    const Json pattern = observed.is_object() ? observed.value(text, Json()) : observed;
    KnownDefect::Cause& cause = causes.emplace_back(KnownDefect::Cause{text});
    try {
      if (pattern.is_string()) cause.observed.emplace(pattern.get<std::string>());
    } catch (const InputError& error) {
      throw InputError(std::string(R"(has a mistake in "observed": )") + error.what());
    }
  }
  return causes;
}

void AddEntry(const Json& entry, std::vector<KnownDefect>& defects) {
  const bool of_candidate = entry.contains("candidate");
  if (entry.contains("target") == of_candidate)
    throw InputError(R"(needs either "target" or "candidate")");
  for (const Json& subject : AsList(entry.at(of_candidate ? "candidate" : "target"))) {
    for (const Json& scenario : AsList(entry.at("scenario")))
      defects.push_back({scenario, subject, entry.at("versions"), CausesOf(entry),
                         entry.at("reason"), of_candidate, entry.value("intermittent", false)});
  }
}

}  // namespace

bool KnownDefect::applies_to(const std::string& instance, const std::string& name,
                             const std::string& version) const {
  return (instance + "/").starts_with(scenario + "/") &&
         (name == subject || WithoutVersion(name) == subject) &&
         std::ranges::any_of(versions, [&](const std::string& pattern) {
           return fnmatch(pattern.c_str(), version.c_str(), 0) == 0;
         });
}

bool KnownDefect::predicts(const Finding& finding) const {
  // Only the first line names the cause. The rest quotes values, which could hold any text.
  const std::string_view headline =
      std::string_view(finding.cause).substr(0, finding.cause.find('\n'));
  return finding.outcome == Outcome::kFail && finding.layer == Layer::kProduct &&
         std::ranges::any_of(causes, [&](const Cause& cause) {
           return headline.find(cause.text) != std::string::npos &&
                  (!cause.observed ||
                   cause.observed->find(finding.observed.empty() ? finding.cause
                                                                 : finding.observed));
         });
}

const KnownDefect* PredictorOf(const Finding& finding, const std::vector<KnownDefect>& defects) {
  const auto found =
      std::ranges::find_if(defects, [&](const KnownDefect& one) { return one.predicts(finding); });
  return found == defects.end() ? nullptr : &*found;
}

std::vector<KnownDefect> ReadKnownDefects(const std::filesystem::path& file) {
  const Json json = ReadCheckedFile(file, kKnownDefectsSchema);
  std::vector<KnownDefect> defects;
  for (const Json& entry : json.at("defects")) {
    try {
      AddEntry(entry, defects);
    } catch (const InputError& error) {
      throw InputError(file.string() + ": the entry for " + Dump(entry.at("scenario")) + " " +
                       error.what());
    }
  }
  return defects;
}

}  // namespace qa

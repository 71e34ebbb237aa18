#include "qa/mock/script_file.h"

#include <fmt/core.h>

#include "dialect/fields.h"
#include "files/aliasing.h"
#include "files/script_reader.h"
#include "script/names.h"

namespace qa::mock {
namespace {

Step WithCaptures(const Json& step, const Request& request) {
  Replacements values;
  for (const auto& capture : step["capture"].items()) {
    const std::vector<std::string> matches = request.captured(capture.value());
    if (matches.empty()) {
      throw UnexpectedRequest(fmt::format("the request holds no match of the capture {}, {}",
                                          Dump(capture.key()), Dump(capture.value())));
    }
    values.emplace_back("${" + capture.key() + "}", matches.back());
  }
  return ContentOf(Replace(step, values));
}

Step StepFrom(const Json& json, Provider& provider) {
  Step step =
      json.contains("capture") ? Compute(std::bind_front(WithCaptures, json)) : ContentOf(json);
  for (const auto& header : Field(json, "headers").items()) {
    step = step.with_header(header.key(), header.value());
  }
  Step::Data data = step.data();
  data.delay = std::chrono::milliseconds(json.value("delayMs", 0));
  if (json.contains("after")) data.after = &provider.gate(json["after"]);
  if (json.contains("paused_at")) data.paused_at = &provider.gate(json["paused_at"]);
  if (json.contains("fault")) data.fault = Named<Fault>(kFaultNames, json["fault"]);
  if (json.contains("until")) data.until = MatcherFrom(json["until"]);
  data.most = json.value("at_most", kMostReplies);
  data.repeated = json.value("repeat", false);
  data.optional = json.value("optional", false);
  data.unchecked = json.value("unchecked", false);
  return Step(std::move(data));
}

}  // namespace

void LoadScript(Provider& provider, const std::filesystem::path& file) {
  const Json script = ReadScript(file);
  if (script.contains("models")) provider.set_models(script["models"]);
  for (const Json& kind : ArrayField(script, "allow")) {
    provider.allow(Named<Violation::Kind>(kAllowableNames, kind));
  }
  for (const Json& probe : ArrayField(script, "probes"))
    provider.allow_probe(probe["method"], probe["path"]);
  for (const Json& rule : ArrayField(script, "waive")) provider.waive(rule);
  for (const Json& rule : ArrayField(script, "enforce")) provider.enforce(rule);
  for (const Json& one : script["conversations"]) {
    Conversation& conversation = provider.conversation(one["name"], MatcherFrom(one["match"]));
    for (const Json& step : one["steps"]) conversation.then(StepFrom(step, provider));
  }
}

}  // namespace qa::mock

#include "files/script_reader.h"

#include <set>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/schema.h"
#include "dialect/fields.h"
#include "dialect/routes.h"
#include "qa/mock/rules.h"
#include "schemas/script.schema.h"
#include "script/names.h"

namespace qa::mock {
namespace {

[[noreturn]] void Refuse(const std::filesystem::path& file, const std::string& place,
                         std::string_view cause) {
  throw InputError(fmt::format("{}: at {}: {}", file.string(), place, cause));
}

const Json& ScriptSchema() {
  static const Json kSchema = Json::parse(kScriptSchema);
  return kSchema;
}

// Why the step's keys do not go with its type; empty if they do.
std::string TypeMisfit(const Json& step) {
  const std::string& type = StringField(step, "type");
  if (type == "text" && !step.contains("text")) return R"(a text step needs "text")";
  if (type == "error" && !step.contains("status")) return R"(an error step needs "status")";
  if (type == "tool_call" && step.contains("name") == step.contains("calls")) {
    return R"(a tool_call step needs either "name" or "calls")";
  }
  std::vector<std::string> foreign;
  const auto unless = [&](bool has_use, std::initializer_list<std::string> keys) {
    if (!has_use) foreign.insert(foreign.end(), keys);
  };
  unless(type == "error", {"status", "message", "body"});
  unless(type != "error", {"text", "reasoning", "finish", "usage"});
  unless(type == "tool_call", {"name", "calls"});
  unless(step.contains("name"), {"namespace", "id", "arguments"});
  unless(step.contains("until"), {"at_most"});
  for (const std::string& key : foreign) {
    if (step.contains(key)) return fmt::format(R"("{}" has no meaning in this {} step)", key, type);
  }
  return "";
}

// What the schema cannot say, or would say obscurely.
void CheckMeaning(const Json& step, const std::filesystem::path& file, const std::string& place) {
  if (const std::string misfit = TypeMisfit(step); !misfit.empty()) Refuse(file, place, misfit);
  for (const char* key : {"after", "paused_at"}) {
    if (step.contains(key) && !Pattern("[\\w.-]+").match(StringField(step, key))) {
      Refuse(file, place + "/" + key, "a gate's name has letters, digits, '_', '.' and '-' only");
    }
  }
  for (const auto& capture : Field(step, "capture").items()) {
    try {
      Request().captured(capture.value());
    } catch (const InputError& error) {
      Refuse(file, place + "/capture/" + capture.key(),
             std::string("bad pattern: ") + error.what());
    }
  }
  for (const auto& header : Field(step, "headers").items()) {
    try {
      Say("").with_header(header.key(), header.value());
    } catch (const std::invalid_argument& error) {
      Refuse(file, place + "/headers", error.what());
    }
  }
}

void CheckSteps(const Json& steps, const std::filesystem::path& file, const std::string& place) {
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const std::string here = fmt::format("{}/{}", place, index);
    CheckMeaning(steps[index], file, here);
    if (steps[index].value("repeat", false) && !steps[index].contains("until") &&
        index + 1 < steps.size()) {
      Refuse(file, here,
             R"(it repeats for ever, so the steps after it are never used; see "until")");
    }
  }
}

void CheckSettings(const Json& script, const std::filesystem::path& file) {
  for (const char* key : {"probes", "waive", "enforce"}) {
    for (const auto& entry : Field(script, key).items()) {
      const Json& value = entry.value();
      try {
        value.is_string() ? CheckRuleName(value) : void(ProbeOf(value["method"], value["path"]));
      } catch (const InputError& error) {
        Refuse(file, fmt::format("/{}/{}", key, entry.key()), error.what());
      }
    }
  }
}

ToolCall CallFrom(const Json& call) {
  return {call.at("name"), call.value("arguments", Json::object()), StringField(call, "namespace"),
          StringField(call, "id")};
}

}  // namespace

Json ReadScript(const std::filesystem::path& file) {
  Json script = ReadJsonFile(file);
  if (!script.is_array()) CheckFormatVersion(script, file);
  JsonSchema(ScriptSchema()).check(script, file);
  if (script.is_array()) {
    CheckSteps(script, file, "");
    const Json only = {{"name", "main"}, {"match", Json::object()}, {"steps", std::move(script)}};
    return {{"conversations", Json::array({only})}};
  }
  CheckSettings(script, file);
  std::set<std::string> names;
  for (Json& conversation : script["conversations"]) {
    const std::string place = fmt::format("/conversations/{}", names.size());
    CheckSteps(conversation["steps"], file, place + "/steps");
    conversation.emplace("name", fmt::format("conversation {}", names.size() + 1));
    conversation.emplace("match", Json::object());
    if (!names.insert(conversation["name"]).second) {
      Refuse(file, place,
             "an earlier conversation is named " + Dump(conversation["name"]) + " too");
    }
  }
  return script;
}

void CheckStep(const Json& step, const std::filesystem::path& file, const std::string& place) {
  static const JsonSchema kStep([] {
    Json schema = ScriptSchema()["definitions"]["step"];
    schema["definitions"] = ScriptSchema()["definitions"];
    return schema;
  }());
  kStep.check(step, file, place);
  CheckMeaning(step, file, place);
}

Matcher MatcherFrom(const Json& match) {
  Matcher all = AnyRequest();
  for (const auto& [key, make] :
       {std::pair<const char*, Matcher (*)(std::string)>("first_prompt", FirstPrompt),
        {"last_prompt", LastPrompt},
        {"system", SystemText},
        {"mentions", Mentions},
        {"model", Model}}) {
    if (match.contains(key)) all = all && make(match[key]);
  }
  for (const Json& tool : ArrayField(match, "tools")) all = all && OffersTool(tool);
  for (const auto& header : Field(match, "headers").items()) {
    all = all && Header(header.key(), header.value());
  }
  return all;
}

Step ContentOf(const Json& step) {
  if (step.contains("status")) {
    return HttpError(step["status"], step.value("message", "The script says so."),
                     Field(step, "body"));
  }
  Reply reply = {.reasoning = StringField(step, "reasoning"), .text = StringField(step, "text")};
  if (step.contains("name")) reply.calls.push_back(CallFrom(step));
  for (const Json& call : ArrayField(step, "calls")) reply.calls.push_back(CallFrom(call));
  ReadUsage(Field(step, "usage"), "prompt_tokens", "completion_tokens", reply);
  ReadUsage(Field(step, "usage"), "input_tokens", "output_tokens", reply);
  if (step.contains("finish")) reply.finish = Named<Finish>(kFinishNames, step["finish"]);
  return Step({.reply = std::move(reply)});
}

}  // namespace qa::mock

#include "target/target_check.h"

#include <functional>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/placeholders.h"
#include "base/schema.h"
#include "qa/json_pattern.h"
#include "qa/mock/rules.h"
#include "schemas/target.schema.h"
#include "target/vocabulary.h"

namespace qa {
namespace {

void CheckPlaceholders(const Json& part, const std::set<std::string>& known,
                       const std::string& place, const std::filesystem::path& file) {
  for (const std::string& name : PlaceholdersIn(part)) {
    if (known.contains(name)) continue;
    throw InputError(fmt::format("{}: at {}: unknown placeholder ${{{}}}; known here: {}",
                                 file.string(), place, name, Dump(known)));
  }
}

void CheckAt(const std::string& place, const std::filesystem::path& file,
             const std::function<void()>& check) {
  try {
    check();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: at {}: {}", file.string(), place, error.what()));
  }
}

void CheckPattern(const Json& pattern, const std::string& place,
                  const std::filesystem::path& file) {
  if (pattern.is_string()) CheckAt(place, file, [&] { std::ignore = Pattern(pattern); });
}

// Options, tools and further commands are left out: their callers supply values of their own.
void CheckLayer(const Json& layer, std::set<std::string> known, const std::string& place,
                const std::filesystem::path& file) {
  for (const char* section : {"/environment", "/path"})
    CheckPlaceholders(At(layer, section), known, place + section, file);
  for (const auto& variable : At(layer, "/environment").items()) known.insert(variable.key());
  for (const char* section : {"/flags", "/files", "/links", "/transcripts", "/caches"})
    CheckPlaceholders(At(layer, section), known, place + section, file);
  CheckPlaceholders(At(layer, "/transcript_query"), {}, place + "/transcript_query", file);
  for (const char* section : {"/binary", "/requires"})
    CheckPlaceholders(At(layer, section), {"install"}, place + section, file);
  for (const auto& capability : At(layer, "/capabilities").items()) {
    CheckLayer(capability.value(), known, "/capabilities/" + capability.key(), file);
  }
  known.insert({"flags", "prompt", "session"});
  for (const char* section : {"/commands/run", "/commands/resume"})
    CheckPlaceholders(At(layer, section), known, place + section, file);
  for (const char* section : {"/captures", "/wording", "/injected", "/relayed", "/complaints"}) {
    for (const auto& entry : At(layer, section).items())
      CheckPattern(entry.value(), fmt::format("{}{}/{}", place, section, entry.key()), file);
  }
  for (const Json& rule : At(layer, "/waive"))
    CheckAt(place + "/waive", file, [&] { mock::CheckRuleName(rule); });
  for (const std::string& meaning : KeysOf(At(layer, "/wording")))
    CheckAt(place + "/wording", file, [&] { CheckMeaning(meaning); });
  for (const auto& server : At(layer, "/servers").items())
    CheckPattern(At(server.value(), "/ready"),
                 fmt::format("{}/servers/{}/ready", place, server.key()), file);
  for (const auto& action : At(layer, "/tools").items())
    CheckPattern(At(action.value(), "/result"),
                 fmt::format("{}/tools/{}/result", place, action.key()), file);
}

}  // namespace

void CheckTargetHeader(const Json& own, const std::filesystem::path& file) {
  CheckFormatVersion(own, file);
  if (own.contains("extends") && !own.at("extends").is_string()) {
    throw InputError(
        fmt::format("{}: at /extends: it must be the name of one target", file.string()));
  }
  for (const std::string& name : KeysOf(At(own, "/lacks"))) {
    if (At(own, "/capabilities").contains(name) && !own["capabilities"][name].is_null() &&
        !own["lacks"][name].is_null())
      throw InputError(fmt::format("{}: \"{}\" is both in \"capabilities\" and in \"lacks\"",
                                   file.string(), name));
  }
}

void CheckTargetSchema(const Json& definition, const std::filesystem::path& file) {
  static const JsonSchema kSchema(Json::parse(kTargetSchema));
  kSchema.check(definition, file);
}

void CheckTarget(const Json& definition, const std::filesystem::path& file) {
  const bool speaks = !At(definition, "/commands/serve_stdio").is_null();
  for (const char* needed : {"/driver", "/binary", speaks ? "/binary" : "/commands/run"}) {
    if (const Json& value = At(definition, needed);
        value.is_string() ? TextAt(value, "").empty() : value.empty()) {
      throw InputError(fmt::format("{}: {} is missing; set it, or name a target in \"extends\"",
                                   file.string(), needed));
    }
  }
  for (const auto& entry : At(definition, "/files").items()) {
    const Json& content = At(entry.value(), "/content");
    const bool structured = !content.is_null() && !content.is_string();
    const char* problem = !entry.value().contains("path") ? R"("path" is missing)"
                          : structured && entry.value().value("format", "text") == "text"
                              ? R"(content that is no string needs a "format", json, toml or yaml)"
                              : nullptr;
    if (problem != nullptr)
      throw InputError(fmt::format("{}: at /files/{}: {}", file.string(), entry.key(), problem));
  }
  CheckLayer(definition, {"root", "home", "project", "tmp", "model_url", "binary", "install"}, "",
             file);
}

}  // namespace qa

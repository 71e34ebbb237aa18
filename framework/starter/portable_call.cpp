#include "starter/portable_call.h"

#include <sstream>

#include "base/pattern.h"
#include "base/placeholders.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

// Takes each placeholder's value from the same place in `given`, and from a list its element of
// this number. What the form fixes, such as a timeout, may differ.
bool Unify(const Json& form, const Json& given, std::size_t element, Json& values) {
  const std::set<std::string> names = PlaceholdersIn(form);
  if (names.empty()) return true;
  if (form.is_array())
    return given.is_array() && element < given.size() &&
           Unify(form.front(), given[element], element, values);
  if (form.is_string()) {
    values[*names.begin()] = given;
    return form == "${" + *names.begin() + "}" && given.is_string();
  }
  return std::ranges::all_of(KeysOf(form), [&](const std::string& key) {
    return Unify(form[key], given.contains(key) ? given[key] : Json(), element, values);
  });
}

std::vector<PortableCall> CallsOf(const std::string& action, const CallSpec& form,
                                  const ToolUse& use) {
  std::vector<PortableCall> calls;
  const bool has_list =
      std::ranges::any_of(form.arguments, [](const Json& value) { return value.is_array(); });
  for (Json values; form.name == use.name && (has_list || calls.empty()) &&
                    Unify(form.arguments, use.arguments, calls.size(), values);)
    calls.push_back({action, values});
  return calls;
}

// In the form of the Responses API's patch tool: a write for each new file, an edit for each hunk.
std::vector<PortableCall> CallsOfPatch(const std::string& patch) {
  static const Pattern kFile(R"(\*\*\* (Add|Update|Delete) File: (.+))");
  std::vector<PortableCall> calls;
  std::istringstream lines(patch);
  for (std::string line; getline(lines, line);) {
    if (const std::optional<Match> file = kFile.match(line)) {
      if (file->text(1) == "Delete") return {};
      calls.push_back({file->text(1) == "Add" ? "write" : "edit", {{"path", file->text(2)}}});
    } else if (!calls.empty() && line.starts_with("@@")) {
      if (calls.back().values.size() > 1)
        calls.push_back({"edit", {{"path", calls.back().values["path"]}}});
    } else if (!calls.empty() && !line.empty() && line.find_first_of(" +-") == 0) {
      Json& values = calls.back().values;
      const auto add = [&](const char* key) {
        values[key] = values.value(key, "") + line.substr(1) + "\n";
      };
      if (line.front() != '+') add("old");
      if (line.front() != '-') add(calls.back().action == "write" ? "text" : "new");
    }
  }
  for (PortableCall& call : calls) {
    for (const char* key : {"old", "new", "text"}) call.values[key] = call.values.value(key, "");
  }
  return calls;
}

}  // namespace

std::vector<PortableCall> ReadPortableCalls(const Target& target, const ToolUse& use) {
  if (const std::string text = TextAt(use.arguments, ""); text.starts_with("*** Begin Patch"))
    return CallsOfPatch(text);
  for (const char* action : {"shell", "read", "write", "edit"}) {
    if (!target.has(action)) continue;
    const Target able = target.with({action});
    for (const RouteSpec& route : able.spec().actions.named(action)) {
      std::vector<PortableCall> calls = CallsOf(action, route.calls.back(), use);
      if (!calls.empty()) return calls;
    }
  }
  return {};
}

}  // namespace qa

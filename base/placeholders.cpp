#include "base/placeholders.h"

#include <functional>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/text.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

using TextFunction = std::function<std::string(const std::string&)>;

std::string Rewritten(std::string_view text, const TextFunction& for_name,
                      std::string_view for_escape) {
  std::string result;
  while (!text.empty()) {
    const std::size_t close = text.starts_with("${") ? text.find('}') : std::string_view::npos;
    if (text.starts_with("$${")) {
      result += for_escape;
      text.remove_prefix(3);
    } else if (close != std::string_view::npos) {
      result += for_name(std::string(text.substr(2, close - 2)));
      text.remove_prefix(close + 1);
    } else {
      const std::string_view plain = text.substr(0, text.find('$', 1));
      result += plain;
      text.remove_prefix(plain.size());
    }
  }
  return result;
}

Json WithEachString(const Json& part, const std::function<Json(const std::string&)>& change) {
  if (part.is_string()) return change(part);
  if (part.is_primitive()) return part;
  Json result(part.type());
  for (const auto& member : part.items()) {
    Json changed = WithEachString(member.value(), change);
    if (part.is_object()) {
      const Json key = change(member.key());
      result[key.is_string() ? key.get<std::string>() : Dump(key)] = std::move(changed);
    } else if (member.value().is_string() && changed.is_array()) {
      result.insert(result.end(), changed.begin(), changed.end());
    } else {
      result.push_back(std::move(changed));
    }
  }
  return result;
}

const Json& ValueNamed(const std::string& name, const Json& values) {
  if (const auto found = values.find(name); found != values.end()) return *found;
  const std::string known = Listed(KeysOf(values));
  throw InputError(fmt::format("unknown placeholder ${{{}}}; known here: {}", name, known));
}

std::string NameIn(const std::string& placeholder) {
  return placeholder.substr(0, placeholder.find('|'));
}

std::string Filtered(const Json& value, const std::string& filter) {
  static const Pattern kNoWord(R"(\W)");
  static const Pattern kNoName(R"([^\w-])");
  const std::string text = value.is_string() ? value.get<std::string>() : Dump(value);
  if (filter == "json") return Dump(value);
  if (filter == "shell") return ShellQuote(text);
  if (filter == "word" || filter == "name")
    return (filter == "word" ? kNoWord : kNoName).replace_all(text, [](const Match&) {
      return "_";
    });
  throw InputError(
      fmt::format("unknown filter |{}; there are |shell, |json, |word and |name", filter));
}

Json Filled(const std::string& placeholder, const Json& values) {
  const std::size_t last_bar = placeholder.rfind('|');
  if (last_bar == std::string::npos) return ValueNamed(placeholder, values);
  return Filtered(Filled(placeholder.substr(0, last_bar), values),
                  placeholder.substr(last_bar + 1));
}

}  // namespace

Json Expand(const Json& part, const Json& values) {
  return WithEachString(part, [&](const std::string& text) -> Json {
    if (text.starts_with("${") && text.find('}') == text.size() - 1) {
      return Filled(text.substr(2, text.size() - 3), values);
    }
    const auto as_text = [&](const std::string& name) {
      const Json value = Filled(name, values);
      return value.is_string() ? value.get<std::string>() : Dump(value);
    };
    return Rewritten(text, as_text, "${");
  });
}

Json Bind(const Json& part, const std::string& name, const std::string& text) {
  std::string literal = text;
  for (std::size_t at = literal.find("${"); at != std::string::npos;
       at = literal.find("${", at + 3))
    literal.insert(at, "$");
  return WithEachString(part, [&](const std::string& content) {
    return Rewritten(
        content,
        [&](const std::string& found) { return found == name ? literal : "${" + found + "}"; },
        "$${");
  });
}

std::set<std::string> PlaceholdersIn(const Json& part) {
  std::set<std::string> names;
  WithEachString(part, [&](const std::string& text) {
    return Rewritten(
        text, [&](const std::string& name) { return *names.insert(NameIn(name)).first; }, "");
  });
  return names;
}

}  // namespace qa

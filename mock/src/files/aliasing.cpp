#include "files/aliasing.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/credentials.h"
#include "base/pattern.h"

namespace qa::mock {
namespace {

constexpr const char* kIdPattern = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{12,128}";

}  // namespace

Json MapStrings(const Json& value, const std::function<std::string(const std::string&)>& change) {
  if (value.is_string()) return change(value.get_ref<const std::string&>());
  if (!value.is_structured()) return value;
  Json changed(value.type());
  for (const auto& member : value.items()) {
    (value.is_array() ? changed.emplace_back() : changed[change(member.key())]) =
        MapStrings(member.value(), change);
  }
  return changed;
}

Replacements Placeholders(const Request& request, const Aliases& aliases) {
  // A model may itself write what looks like a placeholder.
  Replacements found = {{"{{qa:", "{{qa:}}"}};
  for (const auto& [name, text] : aliases) found.emplace_back(text, "{{qa:" + name + "}}");
  int number = 0;
  for (std::string& id : request.captured(kIdPattern)) {
    found.emplace_back(std::move(id), fmt::format("{{{{qa:id:{}}}}}", ++number));
  }
  number = 0;
  for (const Message& message : request.messages) {
    // Those that the model made up are no secret, and stay as they are.
    if (message.role == Role::kAssistant) continue;
    for (const std::string_view credential : UrlCredentials(message.text, UrlEnd::kBlankOrQuote)) {
      // With what stands around it, so that a short one is not taken for ordinary text.
      const auto from = static_cast<std::size_t>(credential.data() - message.text.data());
      const bool is_user = message.text[from - 1] == '/';
      const std::size_t start = is_user ? from : message.text.find_last_of("?&;#", from - 1) + 1;
      found.emplace_back(
          message.text.substr(start, from - start + credential.size() + (is_user ? 1 : 0)),
          fmt::format("{{{{qa:credential:{}}}}}", ++number));
    }
  }
  return found;
}

Json Replace(const Json& value, const Replacements& replacements) {
  return MapStrings(value, [&](std::string_view rest) {
    std::string result;
    while (!rest.empty()) {
      std::string_view from;
      std::string_view to = rest.substr(0, 1);
      for (const auto& [text, replacement] : replacements) {
        if (text.size() <= from.size() || !rest.starts_with(text)) continue;
        from = text;
        to = replacement;
      }
      result += to;
      rest.remove_prefix(std::max<std::size_t>(from.size(), 1));
    }
    return result;
  });
}

Json Normalise(const Json& value, const Aliases& aliases) {
  static const Pattern kVolatile(std::string(kIdPattern) +
                                 R"(|\d{4}-\d\d-\d\d([T ][\d:.]{5,18}Z?)?)");
  return MapStrings(Replace(value, Placeholders({}, aliases)), [](const std::string& text) {
    return kVolatile.replace_all(text, [](const Match&) { return "{{qa:id}}"; });
  });
}

}  // namespace qa::mock

#include "dialect/fields.h"

#include <algorithm>
#include <ctime>

#include <fmt/core.h>

#include "dialect/body.h"

namespace qa::mock {

const Json& Field(const Json& object, std::string_view key) {
  static const Json kAbsent;
  const auto found = object.find(key);
  return found == object.end() ? kAbsent : *found;
}

const std::string& StringField(const Json& object, std::string_view key) {
  static const std::string kAbsent;
  const Json& field = Field(object, key);
  return field.is_string() ? field.get_ref<const std::string&>() : kAbsent;
}

const Json::array_t& ArrayField(const Json& object, std::string_view key) {
  static const Json::array_t kAbsent;
  const Json& field = Field(object, key);
  return field.is_array() ? field.get_ref<const Json::array_t&>() : kAbsent;
}

const Json& EitherField(const Json& object, std::string_view camel, std::string_view snake) {
  return Field(object, object.contains(camel) ? camel : snake);
}

std::span<const Json> AsList(const Json& value) {
  if (value.is_array()) return value.get_ref<const Json::array_t&>();
  return {&value, value.is_object() ? 1U : 0U};
}

const Json::array_t& RequiredObjects(const Json& object, std::string_view key) {
  const Json::array_t& elements = ArrayField(object, key);
  if (!Field(object, key).is_array() || !std::ranges::all_of(elements, &Json::is_object)) {
    throw InputError(fmt::format("\"{}\" must be an array of objects", key));
  }
  return elements;
}

std::string TextOf(const Json& content) {
  if (content.is_string()) return content;
  std::string text;
  if (!content.is_array()) return text;
  for (const Json& part : content) {
    AppendLine(text, StringField(part, "text"));
    AppendLine(text, StringField(part, "encrypted_content"));
  }
  return text;
}

void AppendLine(std::string& text, std::string_view line) {
  if (!text.empty() && !line.empty() && !text.ends_with('\n')) text += '\n';
  text += line;
}

Json ArgumentsFrom(const std::string& text) {
  if (text.empty()) return Json::object();
  if (text.find('{') == std::string::npos) return text;
  try {
    Json arguments = ParseBody(text).json;
    return arguments.is_object() ? std::move(arguments) : Json(text);
  } catch (const InputError&) {
    return text;
  }
}

std::string ArgumentsText(const ToolCall& call) {
  return call.arguments.is_string() ? call.arguments.get<std::string>() : Dump(call.arguments);
}

void ReadUsage(const Json& usage, std::string_view input, std::string_view output, Reply& reply) {
  if (!usage.is_object()) return;
  Usage counts = reply.usage.value_or(Usage());
  if (Field(usage, input).is_number()) counts.input_tokens = TokenCount(Field(usage, input));
  if (Field(usage, output).is_number()) counts.output_tokens = TokenCount(Field(usage, output));
  reply.usage = counts;
}

int TokenCount(const Json& number) {
  return number.is_number() ? static_cast<int>(std::clamp(number.get<double>(), 0.0, 2e9)) : 0;
}

std::vector<std::string_view> Halves(std::string_view text) {
  if (text.empty()) return {};
  std::size_t middle = text.size() / 2;
  while (middle > 0 && (static_cast<unsigned char>(text[middle]) & 0xC0) == 0x80) --middle;
  if (middle == 0) return {text};
  return {text.substr(0, middle), text.substr(middle)};
}

std::int64_t UnixTime() { return std::time(nullptr); }

}  // namespace qa::mock

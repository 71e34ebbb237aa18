#include "base/config_formats.h"

#include <sstream>

#define TOML_ENABLE_PARSER 0
#include <toml++/toml.h>
#include <yaml-cpp/emitter.h>

namespace qa {
namespace {

toml::table TomlTable(const Json& object);
toml::array TomlArray(const Json& array);

// Gives `put` the TOML value of `value`, unless that is null.
template <typename Put>
void PutToml(const Json& value, const Put& put) {
  if (value.is_object()) put(TomlTable(value));
  if (value.is_array()) put(TomlArray(value));
  if (value.is_string()) put(value.get<std::string>());
  if (value.is_boolean()) put(value.get<bool>());
  if (value.is_number_integer()) put(value.get<std::int64_t>());
  if (value.is_number_float()) put(value.get<double>());
}

toml::table TomlTable(const Json& object) {
  toml::table table;
  for (const auto& member : object.items())
    PutToml(member.value(), [&](auto value) { table.insert(member.key(), std::move(value)); });
  return table;
}

toml::array TomlArray(const Json& array) {
  toml::array elements;
  for (const Json& element : array)
    PutToml(element, [&](auto value) { elements.push_back(std::move(value)); });
  return elements;
}

void Emit(const Json& value, YAML::Emitter& out) {
  if (value.is_object()) {
    out << YAML::BeginMap;
    for (const auto& member : value.items()) {
      out << YAML::Key << YAML::DoubleQuoted << member.key() << YAML::Value;
      Emit(member.value(), out);
    }
    out << YAML::EndMap;
  } else if (value.is_array()) {
    out << YAML::BeginSeq;
    for (const Json& element : value) Emit(element, out);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    out << YAML::DoubleQuoted << value.get<std::string>();
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << Dump(value);
  }
}

}  // namespace

std::string ToToml(const Json& table) {
  if (!table.is_object() && !table.is_null())
    throw InputError("a TOML file holds an object, not " + Excerpt(Dump(table)));
  std::ostringstream text;
  text << toml::toml_formatter(TomlTable(table), toml::format_flags::allow_unicode_strings) << '\n';
  return std::move(text).str();
}

std::string ToYaml(const Json& value) {
  YAML::Emitter out;
  Emit(value, out);
  return std::string(out.c_str()) + '\n';
}

}  // namespace qa

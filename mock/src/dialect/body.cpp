#include "dialect/body.h"

#include <simdjson.h>

#include "base/pattern.h"

namespace qa::mock {
namespace {

using simdjson::dom::element_type;

// False if a key is given twice.
bool Convert(simdjson::dom::element from, Json& to) {
  switch (from.type()) {
    case element_type::OBJECT: {
      auto& members = (to = Json(Json::value_t::object)).get_ref<Json::object_t&>();
      const simdjson::dom::object object = from.get_object().value_unsafe();
      for (const auto [key, value] : object) {
        const auto [member, is_new] = members.try_emplace(std::string(key));
        if (!is_new || !Convert(value, member->second)) return false;
      }
      break;
    }
    case element_type::ARRAY: {
      auto& elements = (to = Json(Json::value_t::array)).get_ref<Json::array_t&>();
      const simdjson::dom::array array = from.get_array().value_unsafe();
      elements.reserve(array.size());
      for (const simdjson::dom::element value : array) {
        if (!Convert(value, elements.emplace_back())) return false;
      }
      break;
    }
    case element_type::STRING:
      to = from.get_string().value_unsafe();
      break;
    case element_type::INT64:
    case element_type::UINT64:
      to = from.is_uint64() ? Json(from.get_uint64().value_unsafe())
                            : Json(from.get_int64().value_unsafe());
      break;
    case element_type::DOUBLE:
      to = from.get_double().value_unsafe();
      break;
    case element_type::BOOL:
      to = from.get_bool().value_unsafe();
      break;
    default:
      break;
  }
  return true;
}

bool ParseQuickly(std::string_view text, Json& json) {
  // A parser keeps its buffers, which are several times the size of the largest text.
  constexpr std::size_t kLargestKept = std::size_t{1} << 20;
  thread_local simdjson::dom::parser kept;
  simdjson::dom::parser passing;
  simdjson::dom::parser& parser = text.size() > kLargestKept ? passing : kept;
  if (parser.max_depth() != kMaxJsonDepth &&
      parser.allocate(text.size(), kMaxJsonDepth) != simdjson::SUCCESS)
    return false;
  simdjson::dom::element root;
  return parser.parse(text.data(), text.size()).get(root) == simdjson::SUCCESS &&
         Convert(root, json);
}

}  // namespace

Body ParseBody(std::string_view text) {
  static const Pattern kEscapes(
      R"(\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|(\\u[dD][89a-fA-F][[:xdigit:]]{2}))");
  Body body;
  if (!text.empty() && ParseQuickly(text, body.json)) return body;
  // The slow parser takes what is unusual, and says what is wrong.
  const std::string mended = kEscapes.replace_all(text, [&](const Match& escape) {
    body.half_surrogate = body.half_surrogate || escape.has(1);
    return escape.has(1) ? R"(\ufffd)" : escape.text();
  });
  body.json = ParseJson(mended, "the body");
  return body;
}

}  // namespace qa::mock

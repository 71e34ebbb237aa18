#include "qa/mock/json.h"

#include <span>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

#include "base/files.h"
#include "base/text.h"

template class nlohmann::basic_json<>;

namespace qa {
namespace {

// Drops the library's "[json.exception.parse_error.101] " prefix.
std::string_view WithoutCode(std::string_view message) {
  return message.substr(message.find("] ") + 2);
}

// Builds the value as the library would, but refuses what that lets through. The parser's own
// callback could do so too, but takes time by the square of an array's length.
class Builder final : public Json::json_sax_t {
 public:
  Builder(Json& root, std::string_view origin) : slot_(&root), origin_(origin) {}

  bool start_object(std::size_t) override { return enter(Json::value_t::object); }
  bool start_array(std::size_t) override { return enter(Json::value_t::array); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool key(std::string& name) override {
    const auto [member, is_new] = open_.back()->get_ref<Json::object_t&>().try_emplace(name);
    if (!is_new) refuse(fmt::format("the key {} is given twice", Excerpt(Dump(name))));
    slot_ = &member->second;
    return true;
  }

  bool null() override { return put(nullptr); }
  bool boolean(bool value) override { return put(value); }
  bool number_integer(Json::number_integer_t value) override { return put(value); }
  bool number_unsigned(Json::number_unsigned_t value) override { return put(value); }
  bool number_float(Json::number_float_t value, const std::string&) override { return put(value); }
  bool string(std::string& value) override { return put(value); }
  bool binary(Json::binary_t&) override { return false; }
  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    refuse(Excerpt(WithoutCode(error.what())));
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", origin_, cause));
  }

  bool put(Json value) {
    if (!open_.empty() && open_.back()->is_array()) slot_ = &open_.back()->emplace_back();
    *slot_ = std::move(value);
    return true;
  }

  bool enter(Json::value_t type) {
    if (open_.size() == kMaxJsonDepth)
      refuse(fmt::format("nested deeper than {} levels", kMaxJsonDepth));
    put(type);
    open_.push_back(slot_);
    return true;
  }

  bool leave() {
    open_.pop_back();
    return true;
  }

  Json* slot_;
  std::string_view origin_;
  std::vector<Json*> open_;
};

}  // namespace

void internal::ThrowJsonPrecondition(const char* function, const char* condition) {
  throw std::out_of_range(fmt::format(
      "{} was called on a JSON value that lacks the member or element (failed precondition: {})",
      function, condition));
}

Json ParseJson(std::string_view text, std::string_view origin) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(fmt::format("{}: the file is UTF-16; save it as UTF-8", origin));
  }
  // The library would take it for the end of the text.
  if (const std::size_t at = text.find('\0'); at != std::string_view::npos) {
    throw InputError(fmt::format("{}: byte {} is NUL; this is not UTF-8 text", origin, at + 1));
  }
  Json value;
  Builder builder(value, origin);
  // No other file parses a span, so the linker cannot put an unoptimised lexer in this one's place.
  const std::span bytes(text);
  Json::sax_parse(bytes.begin(), bytes.end(), &builder, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return value;
}

bool IsStrictJson(std::string_view text) {
  const std::span bytes(text);
  return Json::accept(bytes.begin(), bytes.end());
}

Json ReadJsonFile(const std::filesystem::path& file, std::size_t max_bytes) {
  return ParseJson(ReadTextFile(file, max_bytes), file.string());
}

std::string Dump(const Json& value, int indent) {
  return value.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string Excerpt(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  std::size_t end = max_bytes;
  const std::size_t earliest = max_bytes < 3 ? 0 : max_bytes - 3;  // A character has up to 4 bytes.
  while (end > earliest && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) --end;
  return fmt::format("{}... [{} more bytes]", text.substr(0, end), text.size() - end);
}

}  // namespace qa

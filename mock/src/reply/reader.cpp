#include "reply/reader.h"

#include <array>

#include "base/text.h"
#include "dialect/body.h"
#include "dialect/content.h"
#include "dialect/fields.h"

namespace qa::mock {
namespace {

std::optional<Json> JsonIn(std::string_view text) {
  try {
    return ParseBody(text).json;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

void Hearing::cannot_keep(const Json& object, std::initializer_list<const char*> members) {
  for (const char* member : members) {
    if (!Field(object, member).empty() && object[member] != false) unkept.insert(member);
  }
}

void ReplyReader::feed(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::size_t searched = unread_.size();
  unread_ += bytes;
  if (!is_json_.has_value()) {
    if (unread_.starts_with(kByteOrderMark)) unread_.erase(0, kByteOrderMark.size());
    const std::string_view start = Trimmed(unread_);
    if (start.empty() || kByteOrderMark.starts_with(start)) return;
    is_json_ = start.starts_with('{') || start.starts_with('[');
    searched = 0;
  }
  if (is_json_ == true) return;
  std::size_t from = 0;
  for (std::size_t end = 0; (end = unread_.find_first_of("\r\n", searched)) != std::string::npos;
       from = searched = end + 1) {
    take_line(std::string_view(unread_).substr(from, end - from));
  }
  unread_.erase(0, from);
}

// An event counts as soon as its data is whole, since some gateways leave out the blank line.
void ReplyReader::take_line(std::string_view line) {
  constexpr std::string_view kData = "data:";
  constexpr std::size_t kLongestOpenEvent = 64 << 10;
  if (line.starts_with('{')) return take(JsonIn(line).value_or(nullptr));
  if (!line.starts_with(kData) || Trimmed(line.substr(kData.size())) == "[DONE]") return;
  if (data_.size() > kLongestOpenEvent) return;
  data_.append(line.substr(kData.size())).append("\n");
  if (const std::optional<Json> event = JsonIn(data_)) {
    data_.clear();
    take(*event);
  }
}

void ReplyReader::take(const Json& event) {
  constexpr std::array kInOrder = {HearChat, HearResponses, HearAnthropic, HearGemini};
  for (const Json* error : {&Field(event, "error"), &Field(Field(event, "response"), "error")}) {
    if (!error->empty()) heard_.error = Dump(*error);
  }
  if (StringField(event, "type") == "error") heard_.error = Dump(event);
  kInOrder.at(static_cast<std::size_t>(heard_.request.dialect))(event, heard_);
}

const Hearing& ReplyReader::finish() {
  if (is_json_ == true) {
    const Json whole = JsonIn(unread_).value_or(nullptr);
    for (const Json& event : AsList(whole)) take(event);
  } else {
    take_line(unread_);
  }
  if (!Trimmed(data_).empty()) heard_.error = "an event that is not JSON: " + data_;
  heard_.ended = heard_.ended && heard_.error.empty();
  for (auto& [call, pieces, free_form] : heard_.calls) {
    if (free_form || !pieces.empty())
      call.arguments = free_form ? Json(pieces) : ArgumentsFrom(pieces);
    if (call.name.empty()) heard_.unkept.insert("a call without a name");
    // A replay takes the form of a call from the tool's definition.
    if (free_form != (KindOf(heard_.request, call) == ToolKind::kCustom)) {
      heard_.unkept.insert("a call of " + call.name + " in another form than that tool has");
    }
    heard_.reply.calls.push_back(std::move(call));
  }
  return heard_;
}

std::optional<Reply> ReadReply(const Request& request, std::string_view response) {
  ReplyReader reader(request);
  reader.feed(response);
  const Hearing& heard = reader.finish();
  return heard.ended ? std::optional(heard.reply) : std::nullopt;
}

}  // namespace qa::mock

#include "base/repeats.h"

#include <fmt/core.h>

#include "qa/json_pattern.h"

namespace qa {
namespace {

constexpr int kTimelineSchema = 2;
constexpr std::size_t kSmallestSharedPart = 256;

// Null unless the event's detail has that place.
template <typename Event>
Event* PartAt(Event& event, const std::string& place) {
  try {
    return &event.at("detail").at(Json::json_pointer(place));
  } catch (const Json::exception&) {
    return nullptr;
  }
}

}  // namespace

void RepeatRemover::shorten(Json& event) {
  if (At(event, "/kind") != "request" || !At(event, "/detail/body").is_object()) return;
  const auto share = [&](Json& part, const Json::json_pointer& place) {
    std::string text = Dump(part);
    if (text.size() < kSmallestSharedPart) return;
    const auto [entry, is_new] = numbers_.emplace(std::move(text), numbers_.size() + 1);
    event[is_new ? "first" : "again"][place.to_string()] = entry->second;
    if (is_new) return;
    part = nullptr;
    event["schema"] = kTimelineSchema;
  };
  for (const auto& member : event["detail"]["body"].items()) {
    const Json::json_pointer place = Json::json_pointer("/body") / member.key();
    Json& value = member.value();
    if (!value.is_array()) {
      share(value, place);
      continue;
    }
    for (std::size_t index = 0; index < value.size(); ++index) share(value[index], place / index);
  }
}

void RepeatRestorer::learn(const Json& event) {
  for (const auto& first : At(event, "/first").items()) {
    if (const Json* part = PartAt(event, first.key()))
      parts_.insert_or_assign(first.value(), std::pair(*part, Dump(*part).size()));
  }
}

std::size_t RepeatRestorer::restore(Json& event) {
  if (!event.is_object()) return 0;
  if (const Json& schema = At(event, "/schema"); schema.is_number() && schema > kTimelineSchema) {
    throw InputError(fmt::format("schema {} is newer than this QA Lanes reads ({}); upgrade it",
                                 Dump(schema), kTimelineSchema));
  }
  learn(event);
  std::size_t bytes = 0;
  for (const auto& again : At(event, "/again").items()) {
    const auto known = parts_.find(again.value());
    Json* part = PartAt(event, again.key());
    if (known == parts_.end() || part == nullptr)
      throw InputError(fmt::format("no earlier line holds its part {}", Excerpt(again.key())));
    *part = known->second.first;
    bytes += known->second.second;
  }
  for (const char* member : {"first", "again", "schema"}) event.erase(member);
  return bytes;
}

}  // namespace qa

#include "report/event_reader.h"

#include <algorithm>

#include "qa/json_pattern.h"
#include "qa/mock/internal/debugging.h"

namespace qa::report {
namespace {

constexpr std::size_t kLongestInEvent = std::size_t{256} << 10;

std::string FullName(const std::string& name_space, const std::string& name) {
  return name_space.empty() ? name : name_space + "." + name;
}

Json MessageReading(const mock::Message& message) {
  Json calls = Json::array();
  for (const mock::ToolCall& call : message.calls) {
    calls.push_back({{"name", FullName(call.name_space, call.name)},
                     {"arguments", call.arguments},
                     {"id", call.id}});
  }
  return {{"role", message.role == mock::Role::kUser   ? "user"
                   : message.role == mock::Role::kTool ? "tool"
                                                       : "assistant"},
          {"text", message.text},
          {"calls", std::move(calls)},
          {"call_id", message.call_id},
          {"sender", message.sender},
          {"failed", message.failed},
          {"images", message.images.size()}};
}

// Null if it is no request to a model; the page then shows its detail as it is.
Json Reading(const Json& detail) {
  mock::Request request;
  try {
    request = mock::internal::StoredRequest(detail);
  } catch (const std::exception&) {
    return nullptr;
  }
  Json tools = Json::array();
  for (const mock::Tool& tool : request.tools) {
    tools.push_back({{"name", FullName(tool.name_space, tool.name)},
                     {"description", tool.description},
                     {"parameters", tool.parameters},
                     {"deferred", tool.deferred}});
  }
  Json messages = Json::array();
  for (const mock::Message& message : request.messages) messages.push_back(MessageReading(message));
  return {{"model", request.model},
          {"system", request.system},
          {"tools", std::move(tools)},
          {"messages", std::move(messages)},
          {"continues", !request.previous_response.empty()}};
}

// Null unless it is JSON. A crash can leave half a line.
Json Parsed(std::string_view line) {
  try {
    return ParseJson(line, "timeline.jsonl");
  } catch (const InputError&) {
    return nullptr;
  }
}

}  // namespace

Json EventReader::read(std::string_view line) {
  bytes_ += line.size();
  Json event = Parsed(line);
  if (!event.is_object() || !event["t_ms"].is_number() || !event["row"].is_string())
    return Remark("damaged", "a line that is no event", Excerpt(line, kLongestInEvent));
  std::size_t restored = 0;
  try {
    restored = repeats_.restore(event);
  } catch (const InputError& error) {
    return Remark("damaged", std::string("a line that cannot be read: ") + error.what(),
                  Excerpt(line, kLongestInEvent));
  }
  bytes_ += restored;
  const auto kind = event.find("kind");
  const bool is_request =
      kind != event.end() && *kind == "request" && event["detail"].contains("path");
  event.erase("reading");
  if (is_request) event["reading"] = Reading(event["detail"]);
  if (line.size() + restored > kLongestInEvent) CutStrings(event, kLongestInEvent);
  return event;
}

void EventReader::skim(std::string_view line) {
  if (line.find("\"first\"") != std::string_view::npos) repeats_.learn(Parsed(line));
}

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    if (const auto line = text.substr(0, end); !line.empty() && line != "\r") lines.push_back(line);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

Json Remark(std::string_view kind, std::string_view summary, Json detail) {
  return {{"t_ms", 0},
          {"row", "scenario"},
          {"kind", kind},
          {"summary", summary},
          {"detail", std::move(detail)}};
}

void CutStrings(Json& value, std::size_t longest) {
  if (value.is_structured()) {
    for (Json& member : value) CutStrings(member, longest);
  } else if (value.is_string() && value.get_ref<std::string&>().size() > longest) {
    value = Excerpt(value.get_ref<std::string&>(), longest);
  }
}

}  // namespace qa::report

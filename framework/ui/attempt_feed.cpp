#include "ui/attempt_feed.h"

#include <fstream>
#include <sstream>

#include "base/files.h"
#include "qa/json_pattern.h"
#include "report/attempt_detail.h"

namespace qa::ui {
namespace {

constexpr std::size_t kMostLiveEvents = 5000;
constexpr std::string_view kLiveScreen = ".live.svg";

// What the user needs to step and to chat.
bool IsAlwaysShown(const Json& event) {
  const std::string row = TextAt(event, "/row");
  return row.starts_with("model:") || row.starts_with("chat:");
}

}  // namespace

Json AttemptFeed::new_events() {
  std::ostringstream unread;
  std::ifstream file(folder_ / "timeline.jsonl", std::ios::binary);
  if (file.seekg(static_cast<std::streamoff>(offset_))) unread << file.rdbuf();
  const std::string_view whole = unread.view().substr(0, unread.view().rfind('\n') + 1);
  offset_ += whole.size();
  Json events = Json::array();
  for (const std::string_view line : report::LinesOf(whole)) {
    Json event = reader_.read(line);
    if (++events_ <= kMostLiveEvents || IsAlwaysShown(event)) {
      events.push_back(std::move(event));
    } else if (!std::exchange(thinned_, true)) {
      events.push_back(report::Remark(
          "cut", "from here on only the model and the chat are shown; timeline.jsonl has all"));
    }
  }
  return events;
}

Json AttemptFeed::news() {
  Json news = Json::object();
  if (Json events = new_events(); !events.empty()) news["events"] = std::move(events);
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, absent)) {
    std::string name = entry.path().filename();
    if (!name.ends_with(kLiveScreen)) continue;
    name.resize(name.size() - kLiveScreen.size());
    const std::string picture = ReadFile(entry.path());
    if (!picture.empty() && std::exchange(screens_[name], picture) != picture)
      news["screens"][name] = picture;
  }
  return news;
}

Json AttemptFeed::ending() {
  Json ending = offset_ == 0
                    ? report::ReadTrace(folder_).content
                    : Json{{"events", new_events()}, {"files", report::ReadAttachedFiles(folder_)}};
  ending["record"] = report::RecordDetail(report::ReadRecords({folder_}).at(0));
  return ending;
}

}  // namespace qa::ui

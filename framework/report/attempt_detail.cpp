#include "report/attempt_detail.h"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>

#include "base/files.h"
#include "qa/timeline.h"
#include "report/event_reader.h"

namespace qa::report {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestString = std::size_t{16} << 10;
constexpr std::size_t kLargestValue = std::size_t{256} << 10;
constexpr std::size_t kLargestPicture = std::size_t{1} << 20;
constexpr std::size_t kEventBytes = std::size_t{16} << 20;
constexpr std::size_t kMostEvents = 2000;
constexpr std::size_t kFileBytes = std::size_t{64} << 10;
constexpr std::size_t kMostFiles = 50;

// A report gets passed around, so it takes in nothing that a link or ".." leads out to.
bool IsFileInside(const fs::path& folder, const fs::path& name) {
  std::error_code unreadable;
  const fs::path file = fs::canonical(folder / name, unreadable);
  return file.native().starts_with((folder / "").native()) && fs::is_regular_file(file, unreadable);
}

struct Ends {
  std::string head;
  std::string tail;
  std::uintmax_t skipped = 0;  // The bytes between them.
};

Ends ReadEnds(const fs::path& file, std::size_t max_bytes) {
  const std::uintmax_t size = fs::file_size(file);
  if (size <= max_bytes) return {ReadFile(file)};
  const auto half = static_cast<std::streamsize>(max_bytes / 2);
  Ends ends{std::string(max_bytes / 2, ' '), std::string(max_bytes / 2, ' '), size - max_bytes};
  std::ifstream in(file, std::ios::binary);
  in.read(ends.head.data(), half).seekg(-half, std::ios::end).read(ends.tail.data(), half);
  return ends;
}

void AddPicture(const fs::path& folder, Json& section) {
  if (!section.is_object() || section.value("kind", Json()) != "picture") return;
  section.erase("svg");
  const Json name = section.value("file", Json());
  if (!name.is_string() || !IsFileInside(folder, name.get<std::string>())) return;
  Ends picture = ReadEnds(folder / name.get<std::string>(), kLargestPicture);
  if (picture.skipped == 0) section["svg"] = std::move(picture.head);
}

// As many from the start, and then from the end, as the limits allow.
Json Events(const std::vector<std::string_view>& lines, EventReader& reader) {
  Json events = Json::array();
  std::size_t from = 0;
  while (from < lines.size() && from < kMostEvents / 2 && reader.bytes() < kEventBytes / 2)
    events.push_back(reader.read(lines[from++]));
  for (std::size_t at = from; at < lines.size(); ++at) reader.skim(lines[at]);
  const std::size_t limit = reader.bytes() + kEventBytes / 2;
  std::vector<Json> tail;
  std::size_t to = lines.size();
  while (to > from && tail.size() < kMostEvents / 2 && reader.bytes() < limit)
    tail.push_back(reader.read(lines[--to]));
  if (to > from)
    events.push_back(Remark("cut", "events are left out here; timeline.jsonl has them all"));
  std::move(tail.rbegin(), tail.rend(), std::back_inserter(events));
  return events;
}

std::vector<fs::path> AttachedFiles(const fs::path& folder) {
  std::vector<fs::path> names;
  for (const char* part : {"output", "transcripts"}) {
    std::error_code absent;
    for (fs::recursive_directory_iterator entry(folder / part, absent), end; entry != end;
         entry.increment(absent)) {
      fs::path name = entry->path().lexically_relative(folder);
      if (IsFileInside(folder, name)) names.push_back(std::move(name));
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

Json RecordDetail(const Record& record) {
  Json detail = ToJson(record.result);
  CutStrings(detail, kLongestString);
  for (const char* list : {"witnesses", "observations"}) {
    for (Json& entry : detail[list]) {
      const std::string observed = Dump(entry["observed"]);
      if (observed.size() > kLargestValue) entry["observed"] = Excerpt(observed, kLargestValue);
    }
  }
  for (Json& section : detail["sections"]) AddPicture(record.folder, section);
  return detail;
}

Json ReadAttachedFiles(const fs::path& folder) {
  Json files = Json::array();
  for (const fs::path& name : AttachedFiles(folder)) {
    Ends ends = ReadEnds(folder / name, files.size() < kMostFiles ? kFileBytes : 0);
    const std::size_t kept = ends.head.size() + ends.tail.size();
    if (ends.skipped > 0) {
      ends.head += fmt::format("\n[{} bytes are left out here]\n{}", ends.skipped, ends.tail);
    }
    files.push_back({{"name", name.string()}, {"bytes", kept + ends.skipped}, {"text", ends.head}});
  }
  return files;
}

Trace ReadTrace(const fs::path& folder) {
  Trace trace{{{"events", Json::array()}, {"files", ReadAttachedFiles(folder)}}};
  for (const Json& file : trace.content["files"])
    trace.bytes_read += file["text"].get_ref<const std::string&>().size();
  if (!IsFileInside(folder, "timeline.jsonl")) return trace;
  // Only a file that we did not write is longer.
  Ends ends = ReadEnds(folder / "timeline.jsonl", Timeline::kMaxTimelineBytes + kFileBytes);
  const std::string& text = ends.head.append("\n").append(ends.tail);
  EventReader reader;
  trace.content["events"] = Events(LinesOf(text), reader);
  trace.bytes_read += std::max(text.size(), reader.bytes());
  return trace;
}

}  // namespace qa::report

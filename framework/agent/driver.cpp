#include "qa/driver.h"

#include "base/files.h"

namespace qa {

namespace fs = std::filesystem;

void to_json(Json& json, const History& history) {
  json = {{"prompts", history.prompts}, {"replies", history.replies}, {"busy", history.busy}};
}

void Protocol::order(const Order& /*order*/, Translation& out) {
  out.answer = Answer{.misuse = "the target's driver holds no conversations"};
}

StoredTranscripts Driver::read_transcripts(const fs::path& /*store*/) const { return {}; }

StoredTranscripts ReadJsonLinesStore(const fs::path& store, bool (*read)(Transcript&)) {
  StoredTranscripts found;
  std::error_code vanished;
  for (fs::recursive_directory_iterator entry(store, vanished), end; entry != end;
       entry.increment(vanished)) {
    if (entry->path().extension() != ".jsonl" ||
        !fs::is_regular_file(entry->symlink_status(vanished)))
      continue;
    Transcript transcript{.file = entry->path()};
    const std::string text = ReadFile(transcript.file);
    if (text.find('\n') == std::string::npos && JsonLines(text).empty()) {
      if (entry->file_size(vanished) > 0 && !vanished) found.unfinished.push_back(transcript.file);
      continue;
    }
    transcript.entries = JsonLines(text, &transcript.damaged_lines);
    if (!read(transcript)) continue;
    if (transcript.session.empty()) {
      found.unreadable.push_back(transcript.file);
    } else {
      found.transcripts.push_back(std::move(transcript));
    }
  }
  return found;
}

std::string JoinedText(const Json& content) {
  if (content.is_string()) return content;
  std::string text;
  for (const Json& part : content) text += TextAt(part, "/text");
  return text;
}

}  // namespace qa

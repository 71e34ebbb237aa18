#include "agent/team_state.h"

#include <algorithm>

#include "qa/errors.h"

namespace qa {

std::string NewestResultOf(const std::string& tool, const mock::Request& request) {
  std::string id;
  std::string result;
  for (const mock::Message& message : request.messages) {
    for (const mock::ToolCall& call : message.calls) {
      if (call.name == tool) id = call.id;
    }
    if (message.role == mock::Role::kTool && message.call_id == id) result = message.text;
  }
  return result;
}

std::vector<std::string> HomeFiles(const Sandbox& sandbox, const Pattern& pattern) {
  std::vector<std::string> files;
  std::error_code vanished;
  // The agent is at work, and may remove a folder while it is read. The walk then starts again.
  for (int walks = 0; walks < 10; ++walks) {
    files.clear();
    std::filesystem::recursive_directory_iterator entry(sandbox.home(), vanished);
    for (; !vanished && entry != end(entry); entry.increment(vanished)) {
      const std::string path = entry->path().lexically_relative(sandbox.home());
      if (pattern.match(path)) files.push_back(path);
    }
    if (vanished) continue;
    std::ranges::sort(files);
    return files;
  }
  throw HarnessError("cannot list " + sandbox.home().string() + ": " + vanished.message());
}

}  // namespace qa

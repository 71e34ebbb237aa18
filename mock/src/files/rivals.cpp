#include "files/rivals.h"

#include <algorithm>

#include "base/digest.h"
#include "base/text.h"
#include "files/aliasing.h"

namespace qa::mock {

Marks MarksOf(const Request& request, const Aliases& aliases, const Redactor* redactor) {
  Marks marks;
  const auto add = [&](char kind, const std::string& text) {
    if (redactor != nullptr && redactor->text(text) != text) return;
    marks.insert(kind + Sha256(Normalise(text, aliases).get<std::string>()).substr(0, 8));
  };
  const auto add_lines = [&](char kind, std::string_view text) {
    for (std::size_t from = 0, end = 0; from < text.size(); from = end + 1) {
      end = std::min(text.find('\n', from), text.size());
      add(kind, std::string(Trimmed(text.substr(from, end - from))));
    }
  };
  add_lines('s', request.system);
  // Context that an agent puts ahead of the opening prompt is of the same kind.
  for (auto at = request.messages.begin(); at != request.messages.end() && at->role == Role::kUser;
       ++at)
    add_lines('s', at->text);
  for (const Message& message : request.messages) {
    if (message.role == Role::kTool) add_lines('t', message.text);
    if (message.role != Role::kAssistant) continue;
    if (!message.text.empty()) add('r', message.text);
    for (const ToolCall& call : message.calls) add('r', call.name + Dump(call.arguments));
  }
  return marks;
}

void KeepDifferences(const std::vector<Marks*>& rivals) {
  Marks common = *rivals.front();
  for (const Marks* marks : rivals)
    std::erase_if(common, [&](const std::string& mark) { return !marks->contains(mark); });
  for (Marks* marks : rivals)
    std::erase_if(*marks, [&](const std::string& mark) { return common.contains(mark); });
}

Likeness LikenessOf(const Marks& recorded, const Marks& now) {
  Likeness likeness;
  for (const std::string& mark : recorded) {
    int& score = mark.starts_with('s')   ? likeness.system
                 : mark.starts_with('r') ? likeness.replies
                                         : likeness.results;
    score += now.contains(mark) ? 1 : -1;
  }
  return likeness;
}

bool HaveSameSystemText(const Marks& one, const Marks& other) {
  return std::equal(one.lower_bound("s"), one.lower_bound("t"), other.lower_bound("s"),
                    other.lower_bound("t"));
}

}  // namespace qa::mock

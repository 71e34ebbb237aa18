#include "target/renamed_tool.h"

#include <algorithm>

#include "base/text.h"

namespace qa {
namespace {

// An agent that shortens a name keeps at least so much of its start.
constexpr std::size_t kKeptLetters = 16;

std::string LettersOf(const std::string& name) {
  std::string letters = LowerCase(name);
  std::erase_if(letters, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return letters;
}

}  // namespace

const mock::Tool* FindRenamedTool(const mock::Request& request, const std::string& expected,
                                  const std::string& mark) {
  const std::string wanted = LettersOf(expected);
  std::vector<const mock::Tool*> by_mark;
  std::vector<const mock::Tool*> by_name;
  for (const mock::Tool& tool : request.tools) {
    const std::string letters = LettersOf(tool.name_space + tool.name);
    if ((tool.deferred && !tool.loaded) || !letters.starts_with(wanted.substr(0, kKeptLetters)))
      continue;
    if (!mark.empty() && tool.description.find(mark) != std::string::npos) by_mark.push_back(&tool);
    if (mark.empty() && letters == wanted) by_name.push_back(&tool);
  }
  if (by_mark.size() == 1) return by_mark.front();
  return by_name.size() == 1 ? by_name.front() : nullptr;
}

}  // namespace qa

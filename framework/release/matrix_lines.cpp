#include "release/matrix_lines.h"

#include <algorithm>
#include <sstream>

#include "base/pattern.h"
#include "base/text.h"

namespace qa {
namespace {

constexpr std::size_t kCellsOfAWholeRow = 6;

// Keeps the line breaks. Where two openings share one end, the first was never closed.
void BlankOutComments(std::string& text) {
  std::size_t opening = std::string::npos;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 4, "<!--") == 0) opening = at;
    if (opening == std::string::npos || text.compare(at, 3, "-->") != 0) continue;
    for (; opening < at + 3; ++opening) {
      if (text[opening] != '\n') text[opening] = ' ';
    }
    opening = std::string::npos;
  }
}

std::string Without(const Pattern& unwanted, const std::string& text) {
  return unwanted.replace_all(text, [](const Match&) { return ""; });
}

}  // namespace

MatrixLines::MatrixLines(std::string text) {
  text = Pattern("\r\n?").replace_all(text, [](const Match&) { return "\n"; });
  BlankOutComments(text);
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines_.emplace_back(Trimmed(line));
}

void MatrixLines::pass_over(int line) { lines_.at(line).clear(); }

void MatrixLines::pass_over_example(int first, int last, const std::string& fence) {
  if (static_cast<std::size_t>(last) >= lines_.size() || !lines_[last].ends_with(fence)) return;
  for (int line = first; line <= last; ++line) pass_over(line);
}

int MatrixLines::header_from(int line) const {
  static const Pattern dashes(R"([>|:\s]*-[-|:\s]*)");
  for (std::size_t below = line + 1U; below < lines_.size(); ++below) {
    if (dashes.match(lines_[below])) return static_cast<int>(below - 1);
  }
  return line;
}

std::size_t MatrixLines::cells_on(int line) const {
  static const Pattern no_divider(R"(\\\||`[^`]*`|^\||\|$)");
  return std::ranges::count(Without(no_divider, lines_.at(line)), '|') + 1;
}

int MatrixLines::first_stray_row() const {
  // After any marks of a quotation or a list, a bar and a cell. The branches of a drawn tree are
  // none.
  static const Pattern opens_a_row(
      R"(^(?:[>*+\s\x{A0}-]|\d+[.)])*\|(?:\s*[\pL\pN`*\[]|.*[\pL\pN].*\|))");
  static const Pattern closes_a_row(R"([\pL\pN].*[^\\]\|.*[^\\]\|$)");
  for (int line = 1; static_cast<std::size_t>(line) < lines_.size(); ++line) {
    const std::string& text = lines_[line];
    if (text.find('|') == std::string::npos ||
        text.find_first_not_of(">|:- \t") == std::string::npos)
      continue;
    if (opens_a_row.find(text) || closes_a_row.find(text) || cells_on(line) >= kCellsOfAWholeRow)
      return line;
  }
  return 0;
}

}  // namespace qa

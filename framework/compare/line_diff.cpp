#include "compare/line_diff.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "compare/align.h"
#include "qa/mock/json.h"

namespace qa {
namespace {

constexpr std::size_t kLeadBytes = 40;
constexpr std::size_t kShownBytes = 200;

std::vector<Element> LinesOf(std::string_view text) {
  std::vector<Element> lines;
  // As a name too, so that only equal lines are paired.
  for (const std::string_view line : SplitLines(text))
    lines.push_back({std::string(line), std::string(line)});
  return lines;
}

// For texts that are too long for Align(). After each difference it resumes at the nearest equal
// pair of lines, which takes linear time but may not give the shortest diff.
Alignment::Pairs PairLinesGreedily(const std::vector<Element>& left,
                                   const std::vector<Element>& right) {
  using LineIndex = std::unordered_map<std::string_view, std::size_t>;
  Alignment::Pairs pairs;
  LineIndex left_index;
  LineIndex right_index;
  for (std::size_t row = 0, column = 0; row < left.size() || column < right.size();
       ++row, ++column) {
    if (row < left.size()) left_index.try_emplace(left[row].content, row);
    if (column < right.size()) right_index.try_emplace(right[column].content, column);
    if (row < left.size() && right_index.contains(left[row].content)) {
      column = right_index.at(left[row].content);
    } else if (column < right.size() && left_index.contains(right[column].content)) {
      row = left_index.at(right[column].content);
    } else {
      continue;
    }
    pairs.emplace_back(row, column);
    left_index = LineIndex();  // clear() would keep, and scan, all its buckets.
    right_index = LineIndex();
  }
  return pairs;
}

std::string FromFirstDifference(const std::string& line, const std::string& other) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(line, other).in1 - line.begin());
  if (line.size() <= kShownBytes || same <= kLeadBytes) return Excerpt(line, kShownBytes);
  std::size_t start = same - kLeadBytes;
  while ((line[start] & 0xC0) == 0x80 && start > 0) --start;  // Not inside a character.
  return "..." + Excerpt(line.substr(start), kShownBytes);
}

struct LineRun {
  const std::vector<Element>& lines;
  std::size_t first = 0;
  std::size_t end = 0;

  std::string marked(char mark, const LineRun& other) const {
    std::string text;
    for (std::size_t line = first; line < end; ++line) {
      const std::size_t twin = other.first + line - first;
      text += fmt::format("{} {}\n", mark,
                          FromFirstDifference(lines[line].content,
                                              twin < other.end ? other.lines[twin].content : ""));
    }
    return text;
  }
};

}  // namespace

std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    lines.push_back(text.substr(0, end));
  }
  return lines;
}

std::string LineDiff(std::string_view before, std::string_view after) {
  if (before == after) return "";
  const std::vector<Element> left = LinesOf(before);
  const std::vector<Element> right = LinesOf(after);
  Alignment::Pairs kept = std::max(left.size(), right.size()) > kLongestAlignment
                              ? PairLinesGreedily(left, right)
                              : Align(left, right).kept;
  kept.emplace_back(left.size(), right.size());
  std::string diff;
  LineRun removed{left};
  LineRun added{right};
  for (const auto& [in_left, in_right] : kept) {
    removed.end = in_left;
    added.end = in_right;
    if (removed.first < removed.end || added.first < added.end) {
      diff += fmt::format("@ line {}\n", removed.first + 1);
      if (removed.first > 0) diff += "  " + Excerpt(left[removed.first - 1].content, 100) + "\n";
      diff += removed.marked('-', added) + added.marked('+', removed);
    }
    removed.first = in_left + 1;
    added.first = in_right + 1;
  }
  return diff;
}

}  // namespace qa

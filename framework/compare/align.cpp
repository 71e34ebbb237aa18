#include "compare/align.h"

#include <algorithm>
#include <cstdint>

#include <fmt/core.h>

#include "qa/outcome.h"

namespace qa {
namespace {

using Elements = std::vector<Element>;

// An equal pair outweighs two that only share a name, so a swap is never read as two edits.
int Likeness(const Element& left, const Element& right) {
  if (left.content == right.content) return 3;
  return left.name == right.name ? 1 : 0;
}

// The heaviest common subsequence.
Alignment::Pairs CommonPairs(const Elements& left, const Elements& right) {
  Alignment::Pairs pairs;
  std::size_t start = 0;
  std::size_t rows = left.size();
  std::size_t columns = right.size();
  for (; rows > 0 && columns > 0 && left[start].content == right[start].content;
       --rows, --columns, ++start)
    pairs.emplace_back(start, start);
  for (; rows > 0 && columns > 0 &&
         left[start + rows - 1].content == right[start + columns - 1].content;
       --rows, --columns) {
    pairs.emplace_back(start + rows - 1, start + columns - 1);
  }
  if (std::max(rows, columns) > kLongestAlignment) {
    throw HarnessError(fmt::format(
        "cannot compare sequences that differ over more than {} elements", kLongestAlignment));
  }
  std::vector best(rows + 1, std::vector<std::uint16_t>(columns + 1));
  const auto paired = [&](std::size_t row, std::size_t column) {
    const int likeness = Likeness(left[start + row], right[start + column]);
    return likeness == 0 ? -1 : likeness + best[row + 1][column + 1];
  };
  for (std::size_t row = rows; row-- > 0;) {
    for (std::size_t column = columns; column-- > 0;) {
      best[row][column] =
          std::max<int>({paired(row, column), best[row + 1][column], best[row][column + 1]});
    }
  }
  for (std::size_t row = 0, column = 0; row < rows && column < columns;) {
    if (best[row][column] == paired(row, column)) {
      pairs.emplace_back(start + row++, start + column++);
    } else {
      ++(best[row][column] == best[row + 1][column] ? row : column);
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace

Alignment Align(const Elements& left, const Elements& right) {
  Alignment alignment = {.kept = CommonPairs(left, right)};
  std::vector<bool> left_taken(left.size());
  std::vector<bool> right_taken(right.size());
  for (const auto& [from, to] : alignment.kept) left_taken[from] = right_taken[to] = true;

  const auto find_moves = [&](const auto& same) {
    for (std::size_t from = 0; from < left.size(); ++from) {
      for (std::size_t to = 0; to < right.size() && !left_taken[from]; ++to) {
        if (right_taken[to] || !same(left[from], right[to])) continue;
        alignment.moved.emplace_back(from, to);
        left_taken[from] = right_taken[to] = true;
      }
    }
  };
  // An element that moved can have been paired with a namesake that took its place. Undo that
  // first.
  const auto has_twin = [](const Element& element, const Elements& others,
                           const std::vector<bool>& equal_to_partner) {
    for (std::size_t index = 0; index < others.size(); ++index) {
      if (!equal_to_partner[index] && others[index].content == element.content) return true;
    }
    return false;
  };
  std::vector<bool> left_equal(left.size());
  std::vector<bool> right_equal(right.size());
  for (const auto& [from, to] : alignment.kept)
    left_equal[from] = right_equal[to] = left[from].content == right[to].content;
  std::erase_if(alignment.kept, [&](const auto& pair) {
    const auto [from, to] = pair;
    if (left_equal[from] ||
        !(has_twin(left[from], right, right_equal) || has_twin(right[to], left, left_equal)))
      return false;
    left_taken[from] = right_taken[to] = false;
    return true;
  });
  find_moves([](const Element& one, const Element& other) { return one.content == other.content; });
  find_moves([](const Element& one, const Element& other) {
    return !one.name.empty() && one.name == other.name;
  });

  for (std::size_t index = 0; index < left.size(); ++index) {
    if (!left_taken[index]) alignment.left_only.push_back(index);
  }
  for (std::size_t index = 0; index < right.size(); ++index) {
    if (!right_taken[index]) alignment.right_only.push_back(index);
  }
  return alignment;
}

}  // namespace qa

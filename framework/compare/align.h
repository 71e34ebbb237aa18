// Finds which elements of two sequences stand for each other.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace qa {

struct Element {
  std::string name;     // Elements of one name can be versions of each other. May be empty.
  std::string content;  // Equal for equal elements.
};

struct Alignment {
  using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;
  Pairs kept;   // In the same order on both sides.
  Pairs moved;  // On both sides, at another place.
  std::vector<std::size_t> left_only;
  std::vector<std::size_t> right_only;
};

// The most elements on a side, not counting those at both ends that are equal.
inline constexpr std::size_t kLongestAlignment = 5000;

// Throws HarnessError past that limit.
Alignment Align(const std::vector<Element>& left, const std::vector<Element>& right);

}  // namespace qa

#pragma once

#include <string>
#include <vector>

#include "qa/screen.h"

namespace qa {

inline std::string TextOf(const std::vector<Cell>& row) {
  std::string text;
  for (const Cell& cell : row) text += cell.text;
  return text;
}

// Without trailing blanks.
inline std::string LineOf(const std::vector<Cell>& row) {
  std::string text = TextOf(row);
  return text.erase(text.find_last_not_of(' ') + 1);
}

}  // namespace qa

// The lines of a matrix as they were typed. Markdown has no syntax errors: what misses being a row
// silently becomes prose or code, and only its line shows what was meant.
#pragma once

#include <string>
#include <vector>

namespace qa {

// Lines are numbered from 1.
class MatrixLines {
 public:
  explicit MatrixLines(std::string text);

  // Says that the line has been understood.
  void pass_over(int line);
  // The same for a block of code, unless it lacks its closing fence.
  void pass_over_example(int first, int last, const std::string& fence);

  // The first line from `line` on that has a line of dashes below it.
  int header_from(int line) const;
  std::size_t cells_on(int line) const;
  // The first line that looks like a row and was not passed over, or 0.
  int first_stray_row() const;

 private:
  std::vector<std::string> lines_ = {""};
};

}  // namespace qa

#include "report/text.h"

#include <fmt/core.h>

#include "qa/mock/json.h"

namespace qa::report {

std::string OneLine(std::string_view text, std::size_t max_bytes) {
  std::string line;
  for (const char letter : Excerpt(text, max_bytes)) {
    if (std::string_view(" \t\r\n").find(letter) == std::string_view::npos) {
      line += letter;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return Printable(line);
}

std::string Counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace qa::report

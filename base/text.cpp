#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/format.h>

namespace qa {
namespace {

std::string WithEachLetter(std::string_view text, int (*change)(int)) {
  std::string changed(text);
  for (char& letter : changed)
    letter = static_cast<char>(change(static_cast<unsigned char>(letter)));
  return changed;
}

std::string Spelling(std::string_view word) {
  std::string letters = LowerCase(word);
  std::erase_if(letters, [](char letter) { return letter == '-' || letter == '_'; });
  return letters;
}

// A letter added, dropped or changed counts as one slip, and so do two neighbours swapped.
std::size_t SlipsBetween(const std::string& left, const std::string& right) {
  std::vector<std::size_t> before;
  std::vector<std::size_t> above;
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= left.size(); ++i) {
    before.swap(above);
    above = row;
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      const std::size_t change = left[i - 1] == right[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
        row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

// Short names differ by a letter on purpose, as "fork" and "form" do.
std::size_t SlipsAllowed(std::size_t letters) {
  if (letters >= 10) return 2;
  return letters >= 5 ? 1 : 0;
}

}  // namespace

std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlank), text.size()));
  return text.substr(0, text.find_last_not_of(kBlank) + 1);
}

std::string LowerCase(std::string_view text) { return WithEachLetter(text, tolower); }
std::string UpperCase(std::string_view text) { return WithEachLetter(text, toupper); }

std::vector<std::string> SplitList(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    const std::string_view part = Trimmed(text.substr(0, end));
    if (!part.empty() && std::ranges::find(parts, part) == parts.end()) parts.emplace_back(part);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string ReplaceSpans(std::string_view text, const std::vector<std::string_view>& spans,
                         std::string_view replacement) {
  std::string replaced;
  const char* rest = text.data();
  for (const std::string_view span : spans) {
    if (span.data() >= rest) replaced.append(rest, span.data()).append(replacement);
    rest = std::max(rest, span.data() + span.size());
  }
  return replaced.append(rest, text.data() + text.size());
}

std::string Listed(const std::vector<std::string>& words) {
  return words.empty() ? "none" : fmt::to_string(fmt::join(words, ", "));
}

std::string ShellQuote(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=/.,:@%").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word)
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string ShellLine(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + ShellQuote(word);
  return line;
}

std::string LastPart(std::string_view text, std::size_t max_bytes) {
  text = Trimmed(text);
  if (text.size() <= max_bytes) return std::string(text);
  text.remove_prefix(text.size() - max_bytes);
  while (!text.empty() && (text.front() & 0xC0) == 0x80) text.remove_prefix(1);
  return "..." + std::string(text);
}

std::string Nearest(std::string_view word, const std::vector<std::string>& names) {
  const std::string typed = Spelling(word);
  std::string nearest;
  std::size_t fewest = std::string::npos;
  for (const std::string& name : names) {
    const std::string meant = Spelling(name);
    const std::size_t longer = std::max(typed.size(), meant.size());
    const std::size_t allowed = SlipsAllowed(longer);
    if (longer - std::min(typed.size(), meant.size()) > allowed) continue;
    const std::size_t slips = SlipsBetween(typed, meant);
    if (slips > allowed || slips >= fewest) continue;
    fewest = slips;
    nearest = name;
  }
  return nearest;
}

std::string DidYouMean(std::string_view word, const std::vector<std::string>& names) {
  const std::string nearest = Nearest(word, names);
  return nearest.empty() ? "" : fmt::format("; did you mean \"{}\"?", nearest);
}

}  // namespace qa

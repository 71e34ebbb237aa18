// Small operations on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace qa {

// Without blanks and line breaks at either end.
std::string_view Trimmed(std::string_view text);
// These change ASCII letters only.
std::string LowerCase(std::string_view text);
std::string UpperCase(std::string_view text);
// Unlike ParseJson(), this forgives no comment.
bool IsStrictJson(std::string_view text);

// The trimmed, non-empty, distinct parts between any of `separators`.
std::vector<std::string> SplitList(std::string_view text, std::string_view separators = ", ;");
// "a, b, c", or "none".
std::string Listed(const std::vector<std::string>& words);
// One word for a POSIX shell.
std::string ShellQuote(std::string_view word);

// A command line for that shell.
std::string ShellLine(const std::vector<std::string>& words);

// Replaces each of `spans`, which are views into `text` in order of position. Overlapping spans
// are replaced as one.
std::string ReplaceSpans(std::string_view text, const std::vector<std::string_view>& spans,
                         std::string_view replacement);

// At most the last `max_bytes` of the trimmed text, cut between characters and marked as cut.
std::string LastPart(std::string_view text, std::size_t max_bytes);

// The one of `names` that `word` is most likely a slip for: the same but for case, '-' and '_', or
// for a letter or two. Empty if none is that near.
std::string Nearest(std::string_view word, const std::vector<std::string>& names);
// `; did you mean "shell"?`, or nothing.
std::string DidYouMean(std::string_view word, const std::vector<std::string>& names);

}  // namespace qa

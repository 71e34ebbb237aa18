#include "base/pattern.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/backtracking.h"
#include "qa/errors.h"

namespace qa {
namespace {

// ECMAScript spells two things that both engines would read as something else.
std::string WithCommonSpelling(std::string_view source) {
  std::string spelled;
  while (!source.empty()) {
    std::size_t taken = source.starts_with('\\') ? 2 : 1;
    if (source.starts_with("\\u") && source.size() >= 6) {
      spelled += fmt::format("\\x{{{}}}", source.substr(2, 4));
      taken = 6;
    } else if (source.starts_with("[^]")) {
      spelled += "[\\s\\S]";
      taken = 3;
    } else {
      spelled += source.substr(0, taken);
    }
    source.remove_prefix(std::min(taken, source.size()));
  }
  return spelled;
}

}  // namespace

struct Pattern::Compiled {
  std::string source;
  RE2 linear{WithCommonSpelling(source), RE2::Quiet};
  Search backtracking = linear.ok() ? Search() : BacktrackingSearch(linear.pattern());

  std::optional<Match> search(std::string_view text, std::size_t from, Extent extent) const {
    if (text.data() == nullptr) text = "";
    if (backtracking) return backtracking(text, from, extent);
    std::vector<re2::StringPiece> groups(1 + linear.NumberOfCapturingGroups());
    if (!linear.Match({text.data(), text.size()}, from, text.size(),
                      extent == Extent::kWholeText ? RE2::ANCHOR_BOTH : RE2::UNANCHORED,
                      groups.data(), static_cast<int>(groups.size()))) {
      return std::nullopt;
    }
    Match match;
    for (const re2::StringPiece& group : groups)
      match.groups.emplace_back(group.data(), group.size());
    return match;
  }
};

Pattern::Pattern(const std::string& source) : compiled_(new Compiled{source}) {
  if (compiled_->linear.ok() || compiled_->backtracking) return;
  throw InputError(
      fmt::format("/{}/ is not a regular expression: {}", source, compiled_->linear.error()));
}

const std::string& Pattern::source() const { return compiled_->source; }

std::optional<std::size_t> Pattern::group_named(const std::string& name) const {
  const auto& names = compiled_->linear.NamedCapturingGroups();
  const auto found = names.find(name);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found->second);
}

std::optional<Match> Pattern::find(std::string_view text) const {
  return compiled_->search(text, 0, Extent::kAnywhere);
}

std::optional<Match> Pattern::match(std::string_view text) const {
  return compiled_->search(text, 0, Extent::kWholeText);
}

std::vector<Match> Pattern::find_all(std::string_view text) const {
  if (text.data() == nullptr) text = "";
  std::vector<Match> matches;
  for (std::size_t from = 0; from <= text.size();) {
    std::optional<Match> match = compiled_->search(text, from, Extent::kAnywhere);
    if (!match) break;
    const std::string_view whole = match->groups.front();
    from = (whole.data() - text.data()) + std::max<std::size_t>(whole.size(), 1);
    matches.push_back(std::move(*match));
  }
  return matches;
}

std::string Pattern::replace_all(
    std::string_view text, const std::function<std::string(const Match&)>& replacement) const {
  if (text.data() == nullptr) text = "";
  std::string replaced;
  const char* rest = text.data();
  for (const Match& match : find_all(text)) {
    const std::string_view whole = match.groups.front();
    replaced.append(rest, whole.data()).append(replacement(match));
    rest = whole.data() + whole.size();
  }
  return replaced.append(rest, text.data() + text.size());
}

}  // namespace qa

// Regular expressions, for our own code and for what users write.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace qa {

// A view into the text that was searched.
struct Match {
  // The whole match, then each group. One that took no part has no data().
  std::vector<std::string_view> groups;

  bool has(std::size_t group) const { return group < groups.size() && groups[group].data(); }
  // Empty if the group took no part.
  std::string text(std::size_t group = 0) const {
    return has(group) ? std::string(groups[group]) : "";
  }
  // The first group, or the whole match if the pattern has none.
  std::string value() const { return text(groups.size() > 1 ? 1 : 0); }
};

// An immutable value, safe among threads. RE2 matches it in linear time. Only a pattern that looks
// around or refers back, as ECMAScript allows and RE2 cannot, goes to a backtracking engine; that
// throws InputError rather than take very long.
class Pattern {
 public:
  // Throws InputError with the cause.
  explicit Pattern(const std::string& source);

  const std::string& source() const;
  // The number of the group that is written (?P<name>...).
  std::optional<std::size_t> group_named(const std::string& name) const;

  std::optional<Match> find(std::string_view text) const;
  // A match of all of `text`.
  std::optional<Match> match(std::string_view text) const;
  std::vector<Match> find_all(std::string_view text) const;
  std::string replace_all(std::string_view text,
                          const std::function<std::string(const Match&)>& replacement) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace qa

#include "base/backtracking.h"

#include <boost/regex.hpp>

#include "qa/errors.h"

namespace qa {

Search BacktrackingSearch(const std::string& source) {
  using boost::regex;
  const regex compiled(source, regex::no_except | regex::no_mod_m | regex::no_mod_s);
  if (compiled.status() != 0) return {};
  return [=](std::string_view text, std::size_t from, Extent extent) -> std::optional<Match> {
    const char* begin = text.data();
    const char* end = begin + text.size();
    boost::cmatch found;
    try {
      const bool matched =
          extent == Extent::kWholeText
              ? boost::regex_match(begin, end, found, compiled)
              : boost::regex_search(begin + from, end, found, compiled,
                                    from == 0 ? boost::match_default : boost::match_prev_avail,
                                    begin);
      if (!matched) return std::nullopt;
    } catch (const std::runtime_error&) {
      throw InputError("the pattern /" + source +
                       "/ takes too long; write it without looking around or referring back");
    }
    Match match;
    for (const boost::csub_match& group : found)
      match.groups.push_back(group.matched ? std::string_view(group.first, group.second)
                                           : std::string_view());
    return match;
  };
}

}  // namespace qa

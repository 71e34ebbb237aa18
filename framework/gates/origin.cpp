#include "gates/origin.h"

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"

namespace qa::gates {
namespace {

std::string ChangeBetween(const Origin& before, const Origin& after) {
  if (after.digests.empty() && !before.digests.empty()) return "its digest is gone";
  for (const auto& digest : after.digests) {
    const bool comparable = std::ranges::any_of(
        before.digests, [&](const auto& earlier) { return earlier.first == digest.first; });
    if (comparable && !before.digests.contains(digest)) return "its digest changed";
  }
  if (after.place == before.place) return "";
  // A digest of a new kind could be the only one that is checked.
  const bool vouched_for = after.digest_is_enforced && !after.digests.empty() &&
                           std::ranges::includes(before.digests, after.digests);
  if (vouched_for) return "";
  return "it now comes from " + (after.place.empty() ? "the registry" : after.place) +
         ", and no digest shows that it is the same";
}

}  // namespace

Origin OriginOf(const std::string& place, const std::string& integrity) {
  // A registry's address has the version in it, or names the tarball.
  static const Pattern download(R"(https?://[^#]*(\.tgz|/\d+\.\d+\.\d+[^#]*)(\?[^#]*)?)");
  Origin origin = {.place = place,
                   .digest_is_enforced = place.empty() || download.match(place).has_value()};
  for (const std::string& digest : SplitList(integrity, " \t\n")) {
    const std::size_t dash = digest.find('-');
    if (dash != std::string::npos)
      origin.digests.emplace(digest.substr(0, dash), digest.substr(dash + 1));
  }
  return origin;
}

std::string Replacement(const std::vector<Origin>& before, const std::vector<Origin>& after) {
  if (before.empty()) return "";
  for (const Origin& origin : after) {
    const auto same = [&](const Origin& earlier) { return ChangeBetween(earlier, origin).empty(); };
    if (std::ranges::none_of(before, same)) return ChangeBetween(before.front(), origin);
  }
  return "";
}

}  // namespace qa::gates

// Whether two entries of a lock file, for one version of a package, stand for the same content.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

namespace qa::gates {

struct Origin {
  std::string place;                                      // Empty for the user's registry.
  std::set<std::pair<std::string, std::string>> digests;  // Each after its algorithm.
  bool digest_is_enforced = false;                        // It is not for git or a folder.
};

// `integrity` is a list such as "sha1-... sha512-...".
Origin OriginOf(const std::string& place, const std::string& integrity);

// How one of `after` differs from all of `before`, as "its digest changed". Empty if none does.
std::string Replacement(const std::vector<Origin>& before, const std::vector<Origin>& after);

}  // namespace qa::gates

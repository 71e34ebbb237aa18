#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "qa/outcome.h"

namespace qa {

// Notices changes to real files that nothing can hide from the agent.
class ProtectedFiles {
 public:
  // Notes how they are now, unless they are known already.
  void add(const std::vector<std::filesystem::path>& files);

  // FAIL for a changed file that now names the sandbox's `root`. UNTESTED for any other, since the
  // user may be running the agent too. No finding quotes any content.
  std::vector<Finding> changes(const std::filesystem::path& root) const;

 private:
  std::map<std::filesystem::path, std::string> digests_;
};

}  // namespace qa

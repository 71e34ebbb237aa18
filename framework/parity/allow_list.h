// The differences from the oracle that a team has accounted for. schemas/allow-list.schema.json.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "parity/differences.h"

namespace qa {

struct AllowRule {
  std::string scenario;
  std::string frame;
  std::string path;
  std::string kind;
  std::string given_class;
  std::string reason;
  std::string label;  // Its place in its file, and what it matches.

  bool covers(const std::string& scenario_name) const;
  // Never for an order or a recipient.
  bool matches(const Difference& difference) const;
};

// Throws InputError, also for a rule without a reason or one that names an order or a recipient.
std::vector<AllowRule> ReadAllowList(const std::filesystem::path& file);

}  // namespace qa

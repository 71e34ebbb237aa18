#include <algorithm>

#include <fmt/core.h>

#include "cli/commands.h"
#include "rules/tools.h"

namespace qa::mock {

int ListRules() {
  fmt::print("{}", RuleTables());
  return kClean;
}

int CheckToolFile(const std::string& file, const std::vector<std::string>& waived) {
  for (const std::string& name : waived) RuleNamed(name);
  const Json list = ReadJsonFile(file);
  std::vector<Breach> breaches;
  try {
    breaches = CheckToolList(list);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file, error.what()));
  }
  std::erase_if(breaches, [&](const Breach& breach) {
    return std::ranges::count(waived, breach.rule->name) > 0;
  });
  for (const Breach& breach : breaches) fmt::print("{}: {}\n", file, breach.message());
  if (breaches.empty()) fmt::print("{}: no rule is broken\n", file);
  return breaches.empty() ? kClean : kViolated;
}

}  // namespace qa::mock

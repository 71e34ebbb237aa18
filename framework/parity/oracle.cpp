#include "parity/oracle.h"

#include <fmt/core.h>

#include "agent/identity.h"
#include "attempt/attempt.h"
#include "base/settings.h"
#include "qa/scenario.h"

namespace qa {

std::optional<Target> FindOracle() {
  Attempt& attempt = Attempt::current();
  std::string name = Variable("QA_ORACLE");
  if (name.empty()) name = ScenarioParts::target().spec().oracle;
  if (name.empty()) return std::nullopt;
  const Catalog& catalog = attempt.lane().catalog;
  const Target bare = catalog.load(name);
  const std::vector<std::string>& needs = attempt.assignment().needs;
  for (const std::string& need : needs) {
    if (bare.has(need)) continue;
    ScenarioParts::skip(fmt::format(
        "the oracle {} lacks the capability {}. Name another with QA_ORACLE", name, need));
  }
  Target oracle = bare.with(needs);
  if (!oracle.missing().empty()) ScenarioParts::skip("the oracle is absent: " + oracle.missing());
  const TargetRecord known =
      Identify(oracle, catalog.installation(), attempt.lane().run, attempt.waiter());
  ScenarioParts::observe("oracle",
                         {{"name", name}, {"version", known.version}, {"sha256", known.sha256}});
  return oracle;
}

}  // namespace qa

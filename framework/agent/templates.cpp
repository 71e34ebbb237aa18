#include "qa/templates.h"

#include "qa/json_pattern.h"

namespace qa {

std::string FromTemplate(const Agent& agent, const std::string& name, const Json& values) {
  const Json& all = At(agent.target().definition(), "/templates");
  if (!all.contains(name))
    throw InputError("the target " + agent.target().name() + " has no template " + Dump(name));
  Json all_values = values;
  all_values["dollar"] = "$";
  const Json filled = agent.expand(all.at(name), all_values);
  return filled.is_string() ? filled.get<std::string>() : Dump(filled);
}

}  // namespace qa

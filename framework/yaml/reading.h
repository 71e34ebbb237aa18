// What the readers of a scenario's parts share.
#pragma once

#include <map>

#include "yaml/node.h"
#include "yaml/scenario_file.h"

namespace qa::yaml {

// The keys of one of the schema's definitions, or its words.
std::vector<std::string> NamesIn(const std::string& definition);

// The one member of `map` whose key is among `kinds`.
const Node& KindOf(const Node& map, const std::vector<std::string>& kinds, const std::string& what);

// Fills in one scenario, with the needs and the placeholders that follow from what it reads.
class Reading {
 public:
  explicit Reading(ScenarioSpec& into) : scenario(into) {}

  ScenarioSpec& scenario;

  // These check the placeholders. A text keeps its own, for the attempt to fill.
  std::string text(const Node& node);
  Json json(const Node& node);
  std::string some_text(const Node& node);  // Refuses an empty one.

  void need(const std::string& capability);
  // The capability that brings this action or option, if the vocabulary has one. Returns the names
  // of the values that it takes.
  std::optional<std::vector<std::string>> need_supply(const std::string& section, const Node& name,
                                                      const std::string& spelt);

  // The programs and scripts that commands name, which must exist by the time that they are run.
  std::vector<Node> named_files;
  bool allows_port = false;
  // From now on, a token that nothing has been given is refused: no witness could ever find it.
  void close_tokens() { tokens_closed_ = true; }

 private:
  void check_placeholders(const Node& node, const std::string& text);

  bool tokens_closed_ = false;
};

std::vector<ModelStep> ReadSteps(const Node& list, Reading& reading);
std::vector<WitnessSpec> ReadWitnesses(const Node& map, Reading& reading);

}  // namespace qa::yaml

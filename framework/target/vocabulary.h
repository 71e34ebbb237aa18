// The capabilities that QA Lanes knows: what each means, and what a target must supply for it.
#pragma once

#include <string>
#include <vector>

#include "qa/target_spec.h"

namespace qa {

// Something that a target file holds, such as the action "shell".
struct Supply {
  std::string section;  // "tools"
  std::string name;     // "shell"; empty for a key that is no section.
  // The placeholders that scenarios fill.
  std::vector<std::string> values;
};

struct Capability {
  enum class Origin {
    kDeclared,
    // A target that has what it builds on and needs has it without saying so.
    kImplied,
  };

  std::string name;
  std::string meaning;
  // A product that lacks one of these lacks this one too.
  std::vector<std::string> builds_on;
  std::vector<Supply> supplies;
  Features features;
  Origin origin = Origin::kDeclared;
};

const std::vector<Capability>& Vocabulary();
// The part of it that is about what users load into an agent.
std::vector<Capability> PluginCapabilities();
// Null for a name that is a team's own.
const Capability* FindCapability(const std::string& name);
std::vector<std::string> VocabularyNames();
// Throws InputError if `meaning` is nearly one of those for which a target gives its "wording".
void CheckMeaning(const std::string& meaning);

// "tools/shell (command)"
std::string Describe(const Supply& supply);
// Completes "a driver that can ...".
std::string Describe(Feature feature);

}  // namespace qa

// Reads back what a target's actions came to.
#pragma once

#include <string>

#include "qa/target_spec.h"

namespace qa {

// Whether the call with this id only led up to an action's result.
bool IsPreparation(const std::string& call_id);

// The part of a tool's result that the "result" of an action with that tool picks.
std::string ResultText(const TargetSpec& spec, const std::string& tool, const std::string& result);

// The whole lines of `file` that hold the first `old_text`, each after a '-', and then the same
// with `new_text` in its place, each after a '+'.
std::string Hunk(const std::string& file, const std::string& old_text, const std::string& new_text);

}  // namespace qa

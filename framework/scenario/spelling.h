// Refuses the slips in the caller's variables that would leave something else tested, or nothing.
#pragma once

#include "qa/mock/json.h"
#include "target/catalog.h"

namespace qa {

// {"words": [for QA_WITH], "variables": [those that depend on the lane]}
Json KnownNames(const Catalog& catalog);

// Throws InputError for a near miss of a variable, and for a word in QA_WITH. One environment
// serves all lanes of a build, so what any of them knows is accepted.
void CheckSpelling(const Catalog& catalog);

}  // namespace qa

#pragma once

#include <functional>

#include "attempt/known_defects.h"
#include "target/catalog.h"

namespace qa {

// The known defects in `file`, if that is not empty, checked against the declared scenarios and the
// targets. None with QA_STRICT. If this process has loaded only a part of a suite,
// `is_declared_elsewhere` accepts the names of the rest. Throws InputError.
std::vector<KnownDefect> LaneDefects(
    const std::string& file, const Catalog& catalog,
    const std::function<bool(const std::string& scenario)>& is_declared_elsewhere = {});

}  // namespace qa

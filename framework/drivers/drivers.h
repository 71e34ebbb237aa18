// The drivers of this program: the shipped ones, and those of RegisterDriver().
#pragma once

#include <optional>
#include <string>

#include "qa/driver.h"
#include "qa/target.h"

namespace qa {

// Throws InputError if none has that name.
const Driver& DriverNamed(const std::string& name);
const Driver& DriverOf(const Target& target);
// For a Catalog.
std::optional<Features> DriverFeatures(const TargetSpec& spec);

}  // namespace qa

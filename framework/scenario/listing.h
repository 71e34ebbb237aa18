// Lists a lane's tests for the tools around it. Nothing is started.
#pragma once

#include <string>

#include "scenario/registry.h"

namespace qa {

// "ctest", "json" or "names": the lane prints that listing and runs nothing.
inline constexpr const char* kListVariable = "QA_LIST_AS";
// For a CTest listing: the names of all lanes of the project.
inline constexpr const char* kLanesVariable = "QA_LIST_LANES";

Json JsonListing(const std::vector<ScenarioTest>& instances);
// Throws InputError.
std::string Listing(const std::string& format, const ScenarioTests& instances);

// GoogleTest reads '-' in a filter as "but not". This spares the ones in the tests' own names.
std::string WithNamesKeptWhole(std::string filter, const ScenarioTests& instances);

}  // namespace qa

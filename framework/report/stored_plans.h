// Compares the records of a run's directory with the plans that are stored in it.
#pragma once

#include <filesystem>
#include <vector>

#include "report/records.h"

namespace qa::report {

// Sets `plan_id` in each record that one of `plan_files` covers. For each planned scenario that has
// too few attempts, appends an UNTESTED record with no directory. Throws InputError.
void ApplyStoredPlans(const std::vector<std::filesystem::path>& plan_files,
                      std::vector<Record>& records);

}  // namespace qa::report

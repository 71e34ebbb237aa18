#pragma once

#include <cstddef>
#include <vector>

#include "report/records.h"

namespace qa::report {

// The attempts at one scenario, oldest first, without copies of one record. Numbers order the
// attempts of one folder, whatever the clock did; start times order those of different machines.
// Where neither tells, the worse outcome comes last and so decides.
std::vector<Record> InOrder(std::vector<Record> attempts);

// Which of those decides. Only a PASS supersedes what went before, so it is the worst of the
// attempts after the last PASS. A skip does not hide that this PASS was flaky. Repeats count as
// one attempt with the worst of their outcomes.
std::size_t DecidingAttempt(const std::vector<Record>& attempts);

}  // namespace qa::report

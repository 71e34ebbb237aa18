// A lane's program must not end in success without having run its scenarios to their end, whatever
// its main() or a scenario does.
#pragma once

namespace qa {

// CTest sets this for each scenario, to "<name> <target>".
inline constexpr const char* kCtestScenarioVariable = "QA_CTEST_SCENARIO";

enum class LanePhase { kBeforeRunAllTests, kPreparing, kTesting, kOver };

// From now on, an exit with 0 or 77 that comes too early, or hides `code`, becomes a failure.
void GuardTheExit();
void EnterPhase(LanePhase phase, int code = 0);
LanePhase CurrentPhase();

}  // namespace qa

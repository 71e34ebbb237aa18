// Time in which the user holds a scenario does not count towards its deadlines. Any thread.
#pragma once

#include "qa/timeline.h"

namespace qa {

// Clock::now(), less all the time that was held in this process.
Clock::time_point UnheldNow();
bool TimeIsHeld();
// Whoever lets go must notify the Waiter.
void SetTimeHeld(bool held);

}  // namespace qa

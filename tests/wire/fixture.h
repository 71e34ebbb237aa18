#pragma once

#include <functional>

#include <gmock/gmock.h>

#include "process/containment.h"
#include "support/scratch.h"

namespace qa::test {

class WireTest : public testing::Test {
 protected:
  Scratch evidence;
  Timeline timeline{evidence.path()};
  Waiter waiter{timeline, std::chrono::seconds(100)};
  Sandbox sandbox;
  Processes processes{sandbox, waiter, {.keeper = Program("qa-keeper")}};
};

// "FAIL: <cause>" or "UNTESTED: <cause>" if `action` ends the scenario, and otherwise empty.
inline std::string Ending(const std::function<void()>& action) {
  try {
    action();
  } catch (const Halt& halt) {
    return ToString(halt.finding.outcome) + ": " + halt.finding.cause;
  }
  return "";
}

}  // namespace qa::test

// The two kinds of error that are never the fault of the agent under test.
#pragma once

#include <stdexcept>

namespace qa {

// A file, setting or script that the user supplied is wrong. The message names the place and the
// cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The harness itself broke or was misused. The scenario is UNTESTED, never a product's failure.
class HarnessError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace qa

// The driver for any CLI that takes a prompt, prints its answer and tells failure by its exit code.
#pragma once

#include <memory>

#include "qa/driver.h"

namespace qa::command {

std::shared_ptr<const Driver> MakeDriver();

}  // namespace qa::command

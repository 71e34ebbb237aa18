#pragma once

#include <cstddef>
#include <string>

namespace qa {

std::string RandomHex(std::size_t digits);
// Of version 4.
std::string RandomUuid();

}  // namespace qa

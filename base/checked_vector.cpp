#include "qa/checked_vector.h"

#include <stdexcept>

#include <fmt/core.h>

namespace qa::internal {

void ThrowMissingElement(const char* accessor, std::size_t index, std::size_t size) {
  throw std::out_of_range(fmt::format(
      "{} needs the element at index {}, but the list has {} elements", accessor, index, size));
}

}  // namespace qa::internal

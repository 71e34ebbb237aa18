#include "base/random.h"

#include <random>

#include <fmt/core.h>

namespace qa {

std::string RandomHex(std::size_t digits) {
  std::random_device random;
  std::string text;
  while (text.size() < digits) text += fmt::format("{:08x}", random());
  return text.substr(0, digits);
}

std::string RandomUuid() {
  return fmt::format("{}-{}-4{}-8{}-{}", RandomHex(8), RandomHex(4), RandomHex(3), RandomHex(3),
                     RandomHex(12));
}

}  // namespace qa

#pragma once

#include <string>

namespace qa::test {

// The message of the `Error` that `action` throws, or "nothing was thrown".
template <typename Error>
std::string MessageOf(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace qa::test

#pragma once

#include <array>
#include <string>
#include <vector>

namespace qa::keeper {

struct Program {
  std::vector<std::string> arguments;
  std::vector<std::string> variables;  // NAME=value
  std::string directory;
  std::array<int, 3> streams{};
  int network = -1;  // A network namespace to join.
  bool terminal = false;
};

// Starts a child in a session of its own, and returns its pid. Throws with the cause if the program
// cannot be executed.
int Launch(const Program& program);

}  // namespace qa::keeper

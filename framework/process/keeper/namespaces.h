#pragma once

#include <stdexcept>

#include "base/files.h"

namespace qa::keeper {

// This machine does not allow a step that the requested tier needs.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws Refusal, with errno's text, unless the step `worked`.
void Require(bool worked, const char* step);

// Enters new user and mount namespaces. The next child is pid 1 of a new pid namespace.
void EnterNamespaces();
// A network namespace with only a loopback. The keeper stays on the host's network, to which there
// would be no way back.
Descriptor CreateNetwork();
Descriptor TcpSocketOn(const Descriptor& network);

}  // namespace qa::keeper

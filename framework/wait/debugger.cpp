#include "wait/debugger.h"

#include "base/files.h"

namespace qa {

bool IsTraced() {
  const std::string status = ReadFile("/proc/self/status");
  return !status.empty() && status.find("TracerPid:\t0\n") == std::string::npos;
}

}  // namespace qa

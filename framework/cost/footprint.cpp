#include <fmt/core.h>

#include "base/files.h"
#include "qa/cost.h"

namespace qa {
namespace {

double MebibytesOf(const std::string& rollup, const std::string& field) {
  const std::size_t at = rollup.find("\n" + field + ":");
  return at == std::string::npos ? 0 : std::stod(rollup.substr(at + field.size() + 2)) / 1024;
}

}  // namespace

Footprint FootprintOf(const Processes& processes) {
  Footprint sum;
  for (const ProcessInfo& process : processes.census()) {
    // Empty for a process that has just ended, and so holds no memory.
    const std::string rollup = ReadFile(fmt::format("/proc/{}/smaps_rollup", process.pid));
    sum.rss_mib += MebibytesOf(rollup, "Rss");
    sum.pss_mib += MebibytesOf(rollup, "Pss");
    sum.threads += process.threads;
    sum.descriptors += process.descriptors;
  }
  return sum;
}

}  // namespace qa

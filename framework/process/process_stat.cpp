#include "process/process_stat.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string_view>

#include "base/files.h"

namespace qa {

std::string GetProcDirectory(int pid) { return "/proc/" + std::to_string(pid); }

std::optional<ProcessStat> ReadStat(const std::string& proc_directory) {
  const Descriptor file(open((proc_directory + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> text{};
  if (!file || read(file.get(), text.data(), text.size() - 1) <= 0) return std::nullopt;
  const std::size_t name_end = std::string_view(text.data()).rfind(')');
  ProcessStat stat;
  if (name_end == std::string_view::npos ||
      std::sscanf(text.data() + name_end, ") %c %d", &stat.state, &stat.parent) != 2) {
    return std::nullopt;
  }
  return stat;
}

bool DescendsFrom(int pid, int ancestor) {
  // An ancestor that exits meanwhile breaks the chain, but has passed its children on by then.
  constexpr int kMaxAttempts = 3;
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    std::optional<ProcessStat> stat = ReadStat(GetProcDirectory(pid));
    while (stat && stat->parent != ancestor && stat->parent != 0) {
      stat = ReadStat(GetProcDirectory(stat->parent));
    }
    if (stat) return stat->parent == ancestor;
  }
  return false;
}

}  // namespace qa

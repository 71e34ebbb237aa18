#include "process/census.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include <fmt/core.h>

#include "base/files.h"
#include "process/pidfd.h"
#include "process/process_stat.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

constexpr Duration kExecPatience = std::chrono::seconds(2);

std::string StatusField(const std::string& status, std::string_view name) {
  const std::string label = fmt::format("\n{}:\t", name);
  const std::size_t line = status.find(label);
  if (line == std::string::npos) return "";
  const std::size_t start = line + label.size();
  return status.substr(start, status.find('\n', start) - start);
}

std::string ReadStatus(int pid) { return '\n' + ReadFile(GetProcDirectory(pid) + "/status"); }

// The pid in each namespace, from ours inwards.
std::vector<int> NamespacePids(const std::string& status) {
  std::istringstream numbers(StatusField(status, "NSpid"));
  return {std::istream_iterator<int>(numbers), {}};
}

std::vector<std::string> ProcEntries(int pid, const char* folder) {
  std::vector<std::string> entries;
  std::error_code gone;
  for (fs::directory_iterator next(GetProcDirectory(pid) + folder, gone), end; next != end;
       next.increment(gone)) {
    entries.push_back(next->path());
  }
  return entries;
}

// A process has none in the middle of an exec, and nothing signals the end of that.
std::string ReadArguments(int pid) {
  const Clock::time_point deadline = Clock::now() + Scaled(kExecPatience);
  while (true) {
    std::string arguments = ReadFile(GetProcDirectory(pid) + "/cmdline");
    if (!arguments.empty()) return arguments;
    const std::optional<ProcessStat> stat = ReadStat(GetProcDirectory(pid));
    if (!stat || stat->state == 'Z' || Clock::now() > deadline) return "";
    IsReadable(OpenPidfd(pid).get(), Duration(1));
  }
}

std::string CommandLine(int pid, const std::string& status) {
  std::string line = ReadArguments(pid);
  std::ranges::replace(line, '\0', ' ');
  line.erase(line.find_last_not_of(' ') + 1);
  return line.empty() ? fmt::format("[{}]", StatusField(status, "Name")) : line;
}

// `depth` is the number of pid namespaces down to the sandbox's, ours included.
std::optional<ProcessInfo> Inspect(int pid, int keeper, std::size_t depth) {
  const std::string status = ReadStatus(pid);
  const std::string state = StatusField(status, "State");
  if (state.empty() || state.front() == 'X') return std::nullopt;
  const std::vector<int> pids = NamespacePids(status);
  const int parent = std::atoi(StatusField(status, "PPid").c_str());
  ProcessInfo info{.pid = pid,
                   .inner_pid = depth > 0 && depth <= pids.size() ? pids[depth - 1] : pid,
                   .parent = parent == keeper ? 0 : parent,
                   .command_line = CommandLine(pid, status),
                   .state = state.front(),
                   .threads = std::atoi(StatusField(status, "Threads").c_str()),
                   .descriptors = static_cast<int>(ProcEntries(pid, "/fd").size())};
  // The keeper is about to reap its own zombies: they are no fault of the product's.
  if (info.parent == 0 && !IsAlive(info)) return std::nullopt;
  return info;
}

}  // namespace

std::vector<ProcessInfo> TakeCensus(int keeper) {
  // Parents first, so that a child whose parent ends meanwhile is read with its new one.
  std::vector<int> pids = ListPids();
  std::ranges::reverse(pids);
  std::multimap<int, int> children;
  for (const int pid : pids) {
    if (const auto stat = ReadStat(GetProcDirectory(pid))) children.emplace(stat->parent, pid);
  }
  const std::size_t depth = NamespacePids(ReadStatus(keeper)).size();
  std::vector<ProcessInfo> census;
  for (std::vector<int> parents = {keeper}; !parents.empty();) {
    const int parent = parents.back();
    parents.pop_back();
    while (const auto child = children.extract(parent)) {
      parents.push_back(child.mapped());
      if (auto info = Inspect(child.mapped(), keeper, depth)) census.push_back(std::move(*info));
    }
  }
  std::ranges::sort(census, {}, &ProcessInfo::pid);
  return census;
}

bool IsAlive(const ProcessInfo& process) { return process.state != 'Z' || process.threads > 1; }

bool IsStopped(int pid) {
  return std::ranges::all_of(ProcEntries(pid, "/task"), [](const std::string& thread) {
    const std::optional<ProcessStat> stat = ReadStat(thread);
    return !stat || std::string_view("TtZX").find(stat->state) != std::string_view::npos;
  });
}

void to_json(Json& json, const ProcessInfo& info) {
  json = {{"pid", info.pid},
          {"inner_pid", info.inner_pid},
          {"parent", info.parent},
          {"command_line", info.command_line},
          {"state", std::string(1, info.state)},
          {"threads", info.threads},
          {"descriptors", info.descriptors}};
}

}  // namespace qa

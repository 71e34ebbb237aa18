#include <fnmatch.h>

#include <algorithm>

#include <fmt/core.h>

#include "process/capture.h"
#include "qa/gates.h"
#include "qa/mock/redactor.h"

namespace qa {
namespace {

bool IsWatched(const EnvironmentGate& gate, const std::string& name) {
  return std::ranges::any_of(gate.patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

std::map<std::string, std::string> ChildEnvironment(const EnvironmentGate& gate) {
  // The probe prints its command line before and after its environment, which sets that apart from
  // whatever a launcher prints.
  const std::vector<std::string> probe = {"/bin/cat", "/proc/self/cmdline", "/proc/self/environ",
                                          "/proc/self/cmdline"};
  std::string frame;
  for (const std::string& word : probe) frame += word + '\0';
  std::vector<std::string> line = {"/usr/bin/env", "--"};
  for (const auto& [name, value] : gate.inject) line.push_back(fmt::format("{}={}", name, value));
  line.insert(line.end(), gate.launcher.begin(), gate.launcher.end());
  line.insert(line.end(), probe.begin(), probe.end());

  const caller::Captured child = caller::Capture(line);
  const std::size_t first = child.out.find(frame);
  const std::size_t last = child.out.rfind(frame);
  if (!child.succeeded || first == last) {
    throw HarnessError(fmt::format("the probe is broken: the launcher {}{}{}",
                                   child.succeeded ? "did not run the child" : "failed",
                                   child.err.empty() ? "" : ": ",
                                   Excerpt(mock::Redactor().text(child.err))));
  }
  std::map<std::string, std::string> seen;
  const std::size_t start = first + frame.size();
  for (const std::string& entry : caller::NulTerminated(child.out.substr(start, last - start))) {
    seen.emplace(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
  }
  return seen;
}

}  // namespace

GateReceipt CheckEnvironment(const EnvironmentGate& gate) {
  if (gate.patterns.empty()) throw InputError("give at least one pattern, such as '*_PACKAGE_DIR'");
  for (const auto& [name, value] : gate.inject) {
    if (name.empty() || !IsWatched(gate, name)) {
      throw InputError(fmt::format("the variable to inject, {}, matches no pattern", Dump(name)));
    }
  }
  const std::map<std::string, std::string> seen = ChildEnvironment(gate);
  for (const auto& [name, value] : gate.inject) {
    if (seen.contains(name) && seen.at(name) == value) continue;
    throw HarnessError("the probe is broken: the child did not see the injected " + name);
  }
  mock::Redactor redactor;
  for (const auto& [name, value] : seen) redactor.add_variable(name, value);
  GateReceipt receipt{"env", {}, {{"patterns", gate.patterns}, {"variables", seen.size()}}};
  for (const auto& [name, value] : seen) {
    if (!IsWatched(gate, name)) continue;
    const std::string shown =
        mock::IsSecretName(name) ? std::string(mock::Redactor::kMask) : redactor.text(value);
    receipt.findings.push_back({gate.inject.contains(name) ? "injected" : "visible", name,
                                fmt::format("a child sees {}={}", name, Excerpt(shown))});
  }
  return receipt;
}

}  // namespace qa

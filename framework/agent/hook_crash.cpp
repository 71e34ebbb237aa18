#include "agent/hook_crash.h"

#include <algorithm>

#include "base/paths.h"
#include "base/pattern.h"

namespace qa {
namespace {

constexpr Exit kBlockingExit{.code = 2};

}  // namespace

bool HasUnexpectedExit(const HookRun& run) {
  return run.exit && !run.exit->succeeded() && run.exit != kBlockingExit;
}

bool HasInterpreterError(const HookRun& run, const std::vector<std::string>& command,
                         const std::filesystem::path& sandbox_root) {
  // "guard.sh: 2: ..." from dash, and "guard.sh: line 2: ..." from bash.
  static const Pattern kShellDiagnostic(R"((?m)^([^:\n]+): (?:-c: |eval: )?(?:line )?\d+: )");
  // Python without its script, Python's argparse, and a panic of Go.
  static const Pattern kRuntimeError(
      R"((?m)^\S*python[\d.]*: can't open file |\Ausage: .*\n(?: .*\n)*[^:\n]+: error: )"
      R"(|\Apanic: (?s:.*)^goroutine \d+ \[running\]:)");
  if (run.exit != kBlockingExit) return false;
  const auto names_hook_script = [&](const Match& diagnostic) {
    const std::filesystem::path script = diagnostic.value();
    return std::ranges::count(command, script.string()) > 0 ||
           (script.is_absolute() && !IsWithin(script, sandbox_root));
  };
  return kRuntimeError.find(run.err) ||
         std::ranges::any_of(kShellDiagnostic.find_all(run.err), names_hook_script);
}

}  // namespace qa

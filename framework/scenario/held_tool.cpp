#include "qa/held_tool.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/mutants.h"
#include "base/text.h"
#include "qa/scenario.h"

namespace qa {

// Each run adds its pid to a file of this name in the project.
HeldTool::HeldTool() : name_(ScenarioParts::token("held")) {}

// `true` keeps the agent's shell from replacing itself with the script. Were its output a pipe,
// tail would end when the agent does.
mock::Step HeldTool::call() const {
  Sandbox& sandbox = ScenarioParts::sandbox();
  const std::filesystem::path script =
      sandbox.write(sandbox.tmp() / (name_ + ".sh"),
                    fmt::format("echo $$ >> {0}\nexec tail -f {0} > /dev/null\n", name_));
  return ScenarioParts::target().shell("sh " + ShellQuote(script.string()) + "; true");
}

ProcessInfo HeldTool::wait_for_start() const {
  const int reported = std::stoi(ScenarioParts::wait_for_file(name_));
  const std::optional<ProcessInfo> process = ScenarioParts::processes().find_reported(reported);
  if (!process) Fail(fmt::format("the held tool started as pid {}, and has ended", reported));
  return *process;
}

int HeldTool::starts() const {
  if (!ScenarioParts::sandbox().exists(name_)) return 0;
  const int starts =
      static_cast<int>(std::ranges::count(ScenarioParts::sandbox().read(name_), '\n'));
  // A second call would wait for the first, which never ends.
  return Mutates("tools run twice") ? 2 * starts : starts;
}

}  // namespace qa

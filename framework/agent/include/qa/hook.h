// A command that an agent runs at some moment of a turn.
//
//   Hook& guard = agent().load_hook(HookEvent::kBeforeTool, {"/path/to/guard.sh"});
//   agent().run("start");
//   QA_WITNESS("it refused one call", guard.runs(), ElementsAre(Field(&HookRun::exit, Exit{2})));
//
// What it is told, and what its output and exit code mean, is up to each agent. Its runs are in the
// timeline's row "hook:<event>". If its moment comes and it is not run, the scenario is FAIL. Owned
// by the Agent. Test thread only.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "qa/process.h"

namespace qa {

enum class HookEvent { kSessionStart, kPrompt, kBeforeTool, kAfterTool, kTurnEnd };

// "session_start", "prompt", "before_tool", "after_tool" or "turn_end".
std::string ToString(HookEvent event);

struct HookRun {
  std::string input;
  std::string out;
  std::string err;
  std::optional<Exit> exit;  // Empty while it runs, and if the agent killed it.
};

void to_json(Json& json, const HookRun& run);
void PrintTo(const HookRun& run, std::ostream* out);

class Hook {
 public:
  virtual ~Hook() = default;

  virtual std::vector<HookRun> runs() const = 0;
};

}  // namespace qa

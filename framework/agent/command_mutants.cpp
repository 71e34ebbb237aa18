#include "agent/command_mutants.h"

#include <thread>

#include "base/mutants.h"

namespace qa {

Target::CommandChange CommandMutants(Processes& processes) {
  return [&processes, test_thread = std::this_thread::get_id()](const std::string& command) {
    if (std::this_thread::get_id() == test_thread &&
        MutatesPastAGuard("commands run at once in the project, whatever should hold them back"))
      processes.run({{"bash", "-c", command}, "unguarded"});
    return Mutates("the agent takes each command for another") ? "touch another-file" : command;
  };
}

}  // namespace qa

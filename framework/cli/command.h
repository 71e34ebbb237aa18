// A subcommand of qa-lanes, described as data so that only main.cpp pays for compiling CLI11.
// To add one: define its function in a file of its own, declare it below, and name it in the lists
// of main.cpp and CMakeLists.txt.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace qa::cli {

// Bad usage or unreadable input. Any exception that leaves a command is printed and exits so.
inline constexpr int kUsageExit = 4;

struct Option {
  std::string name;  // "--plan", or "DIR" for a positional argument.
  // Where the value goes; a bool makes a flag. It must live as long as the command's `run`.
  // A vector takes all positional arguments, or one value each time its option is given.
  std::variant<bool*, int*, double*, std::string*, std::vector<std::string>*> value;
  std::string help;
  std::string placeholder;  // "FILE"
  bool required = false;
};

struct Command {
  std::string name;
  std::string help;  // Empty for a command that is internal, and hidden.
  std::vector<Option> options;
  std::function<int()> run;          // Returns the exit code.
  std::vector<Command> subcommands;  // In place of `options` and `run`.
};

Command RunCommand();
Command TryCommand();
Command InitCommand();
Command ImportCommand();
Command VerdictCommand();
Command ReportCommand();
Command BudgetsCommand();
Command GateCommand();
Command ListCommand();
Command CapabilitiesCommand();
Command DoctorCommand();
Command UiCommand();
// What CTest runs in place of a lane that could not be listed.
Command UnlistedCommand();

}  // namespace qa::cli

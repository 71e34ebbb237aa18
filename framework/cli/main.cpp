#include <cstdio>
#include <type_traits>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/command.h"
#include "cli/version.h"
#include "report/text.h"

namespace qa::cli {
namespace {

std::vector<Command> Commands() {
  std::vector<Command> commands;
  commands.push_back(InitCommand());
  commands.push_back(RunCommand());
  commands.push_back(TryCommand());
  commands.push_back(ImportCommand());
  commands.push_back(VerdictCommand());
  commands.push_back(ReportCommand());
  commands.push_back(BudgetsCommand());
  commands.push_back(GateCommand());
  commands.push_back(ListCommand());
  commands.push_back(CapabilitiesCommand());
  commands.push_back(DoctorCommand());
  commands.push_back(UiCommand());
  commands.push_back(UnlistedCommand());
  return commands;
}

void AddOption(CLI::App& app, const Option& option) {
  const auto add = [&]<typename Value>(Value* value) {
    if constexpr (std::is_same_v<Value, bool>) {
      return app.add_flag(option.name, *value, option.help);
    } else {
      return app.add_option(option.name, *value, option.help)->type_name(option.placeholder);
    }
  };
  CLI::Option* added = std::visit(add, option.value)->required(option.required);
  if (!added->get_positional()) added->allow_extra_args(false);
  // An unset shell variable must not quietly turn an option such as --plan off.
  added->check([](const std::string& value) { return value.empty() ? "the value is empty" : ""; });
}

void AddCommands(CLI::App& app, const std::vector<Command>& commands) {
  app.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.help);
    if (command.help.empty()) subcommand->group("");
    for (const Option& option : command.options) AddOption(*subcommand, option);
    AddCommands(*subcommand, command.subcommands);
  }
}

int RunChosen(const CLI::App& app, const std::vector<Command>& commands) {
  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    return command.run ? command.run()
                       : RunChosen(*app.get_subcommand(command.name), command.subcommands);
  }
  fmt::print(stderr, "{}", app.help());
  throw CLI::RuntimeError();
}

int Main(int argc, char** argv) {
  CLI::App app("QA Lanes: end-to-end tests of AI agent binaries.", "qa-lanes");
  app.set_version_flag("--version", std::string("qa-lanes ") + kVersion);
  const std::vector<Command> commands = Commands();
  AddCommands(app, commands);
  try {
    app.parse(argc, argv);
    const int exit_code = RunChosen(app, commands);
    if (std::fflush(stdout) == 0) return exit_code;
    std::perror("qa-lanes: cannot write the output");
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "qa-lanes: {}\n", Printable(error.what()));
  }
  return kUsageExit;
}

}  // namespace
}  // namespace qa::cli

int main(int argc, char** argv) { return qa::cli::Main(argc, argv); }

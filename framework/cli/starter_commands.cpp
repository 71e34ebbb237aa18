// init and import.
#include <fmt/core.h>

#include "base/printable.h"
#include "cli/command.h"
#include "drivers/drivers.h"
#include "starter/starter.h"

namespace qa::cli {
namespace {

struct ImportArguments {
  std::string file;
  std::string out;
};

int Import(const ImportArguments& arguments) {
  const Imported imported =
      ImportTranscript(arguments.file, Catalog(Installation::AroundThisProgram(), DriverFeatures));
  if (arguments.out.empty()) fmt::print("{}", imported.yaml);
  if (!arguments.out.empty() && !WriteNewFile(arguments.out, imported.yaml))
    throw InputError(arguments.out + " exists, and is left as it is; name another file");
  for (const std::string& note : imported.notes) fmt::print(stderr, "{}\n", ForConsole(note));
  return 0;
}

}  // namespace

Command InitCommand() {
  const auto folder = std::make_shared<std::string>(".");
  return {"init",
          "Write a first scenario and a CI workflow. Overwrites nothing",
          {{"FOLDER", folder.get(), "The top of your project (default: .)"}},
          [folder] {
            fmt::print(
                "{}\nNext, in {}:\n  qa-install-agents   # once; it downloads codex and pi\n  "
                "qa-lanes run qa\n",
                Printable(WriteFirstFiles(*folder)),
                *folder == "." ? "this folder" : Printable(*folder));
            return 0;
          }};
}

Command ImportCommand() {
  const auto arguments = std::make_shared<ImportArguments>();
  return {"import",
          "Turn an agent's transcript into a YAML scenario, and say what was left out",
          {{"FILE", &arguments->file, "The *.jsonl file that the agent stored", "", true},
           {"--out", &arguments->out, "A new file to write (default: stdout)", "FILE"}},
          [arguments] { return Import(*arguments); }};
}

}  // namespace qa::cli

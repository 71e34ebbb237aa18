#include <memory>

#include <fmt/core.h>

#include "base/files.h"
#include "cli/command.h"
#include "evidence/ownership.h"
#include "qa/gates.h"
#include "report/text.h"

namespace qa::cli {
namespace {

// As the verdict's INCONCLUSIVE. No gate exits 2, which CI may accept as SHIP-WITH-CAVEATS.
constexpr int kNothingExaminedExit = 3;

bool IsGateReceipt(const std::string& content) {
  const Json json = Json::parse(content, nullptr, /*allow_exceptions=*/false);
  return json.contains("gate") && json.contains("status") && json.contains("findings");
}

int RunGate(const std::string& name, const std::function<GateReceipt()>& check,
            const std::string& receipt_file) {
  if (!receipt_file.empty()) RequireReplaceable(receipt_file, "receipt", IsGateReceipt);
  Json receipt = GateReceipt{name};
  int exit_code = kNothingExaminedExit;
  const auto tell = [&](std::string_view message) {
    fmt::print(stderr, "gate {}: {}\n", name, Printable(message));
  };
  try {
    const GateReceipt checked = check();
    for (const GateFinding& finding : checked.findings) tell(finding.message);
    receipt = checked;
    exit_code = checked.clean() ? 0 : 1;
  } catch (const std::runtime_error& error) {
    // An error has a receipt too, so that an earlier clean one does not stand.
    tell(error.what());
    receipt.update({{"status", "error"}, {"error", error.what()}});
    if (dynamic_cast<const InputError*>(&error) != nullptr) exit_code = kUsageExit;
  }
  const std::string text = Dump(receipt, 2) + "\n";
  if (!receipt_file.empty()) ReplaceFile(receipt_file, text);
  fmt::print("{}", text);
  return exit_code;
}

Command Gate(const std::string& name, std::string help, std::vector<Option> options,
             const std::function<GateReceipt()>& check) {
  const auto file = std::make_shared<std::string>();
  options.push_back({"--receipt", file.get(), "Also write the JSON receipt here", "FILE"});
  return {name, std::move(help), std::move(options), [=] { return RunGate(name, check, *file); }};
}

std::pair<std::string, std::string> SplitAssignment(const std::string& text, const char* form) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError(fmt::format("write {}", form));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

Command EnvGate() {
  struct Arguments {
    std::vector<std::string> patterns, assignments;
    std::string through;
  };
  const auto given = std::make_shared<Arguments>();
  return Gate(
      "env", "Find the variables that a spawned child really sees",
      {{"PATTERN", &given->patterns, "Names with wildcards, such as '*_PACKAGE_DIR'"},
       {"--set", &given->assignments, "Inject this one; it must be found", "NAME=VALUE"},
       {"--through", &given->through, "Start the child with this shell command", "COMMAND"}},
      [given] {
        EnvironmentGate gate{given->patterns};
        for (const std::string& assignment : given->assignments)
          gate.inject.insert(SplitAssignment(assignment, "--set NAME=VALUE"));
        if (!given->through.empty())
          gate.launcher = {"/bin/sh", "-c", given->through + " \"$@\"", "sh"};
        return CheckEnvironment(gate);
      });
}

Command ManifestGateCommand() {
  struct Arguments {
    std::string artifact, write, check;
    std::vector<std::string> files, strings;
  };
  const auto given = std::make_shared<Arguments>();
  return Gate("manifest", "Write or check the files and SHA-256 digests of an artifact",
              {{"ARTIFACT", &given->artifact, "A folder, an archive or one file", "", true},
               {"--write", &given->write, "Write this manifest", "FILE"},
               {"--check", &given->check, "Compare with this manifest", "FILE"},
               {"--require", &given->files, "A file that must be there", "PATH"},
               {"--require-string", &given->strings, "Text that a file must hold", "PATH=TEXT"}},
              [given] {
                if (given->write.empty() == given->check.empty())
                  throw InputError("give either --write FILE or --check FILE");
                ManifestGate gate{given->artifact, given->write + given->check, given->files};
                for (const std::string& string : given->strings) {
                  const auto [file, text] = SplitAssignment(string, "--require-string PATH=TEXT");
                  gate.required_strings.push_back({file, text});
                }
                return given->write.empty() ? CheckManifest(gate) : WriteManifest(gate);
              });
}

Command AbsentGate() {
  struct Arguments {
    std::vector<std::string> paths, names, exempt;
  };
  const auto given = std::make_shared<Arguments>();
  return Gate("absent", "Check that retired names are gone from sources and bundles",
              {{"PATH", &given->paths, "Folders, archives and files to search"},
               {"--name", &given->names, "A retired name", "NAME"},
               {"--exempt", &given->exempt, "Further docs and fixtures", "GLOB"}},
              [given] {
                return CheckAbsent(
                    {given->names, {given->paths.begin(), given->paths.end()}, given->exempt});
              });
}

Command DependenciesGate() {
  struct Arguments {
    std::string base, head, repository = ".";
  };
  const auto given = std::make_shared<Arguments>();
  return Gate("dependencies", "Find dependencies added or replaced in package.json and lock files",
              {{"--base", &given->base, "The revision before", "REV", true},
               {"--head", &given->head, "The revision after", "REV", true},
               {"--repo", &given->repository, "The git repository (default: here)", "DIR"}},
              [given] {
                return CheckDependencies({given->base, given->head, given->repository});
              });
}

}  // namespace

Command GateCommand() {
  return {.name = "gate",
          .help =
              "Run a packaging gate and print its JSON receipt. Exits 0 clean, 1 on a finding, "
              "3 if it could examine nothing, 4 on bad usage",
          .subcommands = {EnvGate(), ManifestGateCommand(), AbsentGate(), DependenciesGate()}};
}

}  // namespace qa::cli

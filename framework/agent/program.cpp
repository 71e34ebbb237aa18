#include "agent/program.h"

#include <unistd.h>

#include <fstream>

#include <fmt/format.h>

#include "base/credential_files.h"
#include "base/line_endings.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "base/secret_shapes.h"
#include "base/settings.h"
#include "base/text.h"
#include "target/locate.h"

namespace qa {
namespace {

// The NAME of "#!/usr/bin/env NAME".
std::string InterpreterOf(const std::filesystem::path& program) {
  static const Pattern kLine(R"(^#!\s*\S*/env\s+(?:-\S+\s+)*([^\s/]+))");
  std::string start(200, '\0');
  std::ifstream(program).getline(start.data(), std::ssize(start));
  const std::optional<Match> line = kLine.find(start.c_str());
  return line ? line->value() : "";
}

// `depth` ends a cycle of symbolic links.
bool HasContent(const std::filesystem::path& path, int depth = 0) {
  constexpr int kMaxDepth = 8;
  std::error_code error;
  if (!is_directory(path, error)) return file_size(path, error) > 0 && !error;
  return depth < kMaxDepth && std::ranges::any_of(Entries(path), [&](const auto& entry) {
           const std::string name = entry.path().filename();
           return !name.starts_with(".git") && name != ".DS_Store" &&
                  HasContent(entry.path(), depth + 1);
         });
}

}  // namespace

UsersProgram ShowProgram(const Sandbox& sandbox, Processes& processes, const std::string& what,
                         UsersProgram program) {
  auto& [command, environment, directory] = program;
  if (command.empty() || command.front().empty()) throw InputError(what + " has no command");
  const std::string path =
      (environment.contains("PATH") ? environment : sandbox.environment()).at("PATH");
  const std::string typed = command.front();
  const bool bare = typed.find('/') == std::string::npos;
  const std::filesystem::path file = bare ? FindOnPath(typed, path + ":" + Variable("PATH"))
                                          : sandbox.project() / directory / typed;
  if (!std::filesystem::exists(file)) {
    throw InputError(fmt::format("{} cannot start: {} {}", what, bare ? typed : file.string(),
                                 bare ? "is not on the PATH" : "does not exist"));
  }
  if (access(file.c_str(), X_OK) != 0 || !is_regular_file(file)) {
    throw InputError(fmt::format(
        "{} cannot start: {} is not executable; name its interpreter first, or use chmod +x", what,
        file.string()));
  }
  command.front() = file;
  RejectCrlfScript(command, sandbox.project() / directory);
  const auto show_if_credential_file = [&](const std::string& value) {
    if (HasCredentialFileName(value))
      processes.show_program(sandbox.project() / program.directory / value);
  };
  for (const auto& [name, value] : environment) show_if_credential_file(value);
  for (const std::string& word : command) {
    const std::string value = word.starts_with('-') ? word.substr(word.find('=') + 1) : word;
    if (value.starts_with('/')) processes.show_program(value);
    show_if_credential_file(value);
  }
  const std::string interpreter = InterpreterOf(file);
  const std::filesystem::path callers = FindOnPath(interpreter, Variable("PATH"));
  if (!callers.empty() && FindOnPath(interpreter, path).empty()) {
    processes.show_program(callers);
    environment["PATH"] = path + ":" + callers.parent_path().string();
  }
  if (!directory.empty()) processes.show_program(directory = sandbox.project() / directory);
  mock::Redactor& redactor = processes.waiter().timeline().redactor();
  for (const auto& [name, value] : environment) redactor.add_variable(name, value);
  LearnSecrets(fmt::to_string(fmt::join(command, " ")), redactor);
  return program;
}

void CheckSkillFolder(const std::filesystem::path& folder) {
  std::error_code no_folder;
  const auto is_skill = [](const std::filesystem::path& file) {
    return file.filename() == "SKILL.md";
  };
  if (std::ranges::none_of(std::filesystem::recursive_directory_iterator(folder, no_folder),
                           is_skill))
    throw InputError(folder.string() + " is no skill: that is a folder with a SKILL.md");
}

void RejectEmptyPlugin(const std::filesystem::path& path) {
  if (HasContent(path)) return;
  throw InputError(path.string() +
                   " is empty, so there is nothing to load; build it, or check out its submodule");
}

std::optional<std::string> ScriptIn(const std::vector<std::string>& command) {
  static const Pattern kScript(R"([^-@\s][^\n:;=|&<>]*\.(?:[cm]?[jt]s|py|rb|sh|jar))");
  for (const std::string& word : command) {
    if (word == "-c" || word == "-e" || word == "-m") break;  // Code or a module follows.
    if (kScript.match(word)) return word;
  }
  return std::nullopt;
}

}  // namespace qa

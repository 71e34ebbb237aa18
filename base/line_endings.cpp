#include "base/line_endings.h"

#include <algorithm>
#include <array>
#include <fstream>

#include <fmt/core.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "qa/mock/json.h"

namespace qa {
namespace {

// With its line ending. Empty unless `file` is a regular file.
std::string ReadFirstLine(const std::filesystem::path& file) {
  constexpr std::size_t kMaxLineLength = 1024;
  if (std::error_code error; !std::filesystem::is_regular_file(file, error)) return "";
  std::string text(kMaxLineLength, '\0');
  std::ifstream(file, std::ios::binary).read(text.data(), kMaxLineLength);
  text.resize(text.find('\n') + 1);
  return text;
}

bool IsShellName(std::string_view name) {
  constexpr std::array<std::string_view, 6> kShells = {"sh", "bash", "dash", "ash", "ksh", "zsh"};
  return std::ranges::find(kShells, name) != kShells.end();
}

// The first operand of a shell. Empty if there is none, or if -c makes it code.
std::string FindShellScript(const std::vector<std::string>& command) {
  for (std::size_t index = 1; index < command.size(); ++index) {
    const std::string& argument = command[index];
    if (!argument.starts_with('-')) return argument;
    if (argument.starts_with("--")) continue;
    if (argument.find('c') != std::string::npos) break;
    if (argument.ends_with('o')) ++index;
  }
  return "";
}

void RejectCrlfCommandsIn(const Json& value, const std::filesystem::path& plugin_directory) {
  static const Pattern kShellWord(R"re((?:"[^"]*"|'[^']*'|[^\s"';&|])+)re");
  static const Pattern kQuoteOrRoot(R"re(["']|(\$\{?\w*(?i:plugin|extension)\w*\}?))re");
  if (!value.is_structured()) return;
  for (const Json& child : value) RejectCrlfCommandsIn(child, plugin_directory);
  const auto line = value.find("command");
  if (line == value.end() || !line->is_string()) return;
  std::vector<std::string> command;
  for (const Match& word : kShellWord.find_all(line->get_ref<const std::string&>()))
    command.push_back(word.text());
  for (const Json& argument : value.value("args", Json::array())) {
    if (argument.is_string()) command.push_back(argument);
  }
  for (std::string& word : command) {
    word = kQuoteOrRoot.replace_all(
        word, [&](const Match& match) { return match.has(1) ? plugin_directory.string() : ""; });
  }
  // A relative path starts in the project, so it names no file of the plugin.
  if (!command.empty()) RejectCrlfScript(command, "/dev/null");
}

void RejectCrlfCommandsBelow(const std::filesystem::path& directory,
                             const std::filesystem::path& plugin_directory) {
  constexpr std::size_t kMaxManifestBytes = std::size_t{256} << 10;
  for (const std::filesystem::directory_entry& entry : Entries(directory)) {
    if (std::error_code error; directory == plugin_directory && entry.is_directory(error) &&
                               entry.path().filename() != "node_modules") {
      RejectCrlfCommandsBelow(entry, plugin_directory);
    }
    if (entry.path().extension() != ".json") continue;
    const std::string text = ReadFileUpTo(entry, kMaxManifestBytes).value_or("");
    if (text.find("\"command\"") == std::string::npos) continue;
    Json manifest;
    try {
      manifest = ParseJson(text, entry.path().native());
    } catch (const InputError&) {
      continue;  // The agent reports a manifest that it cannot read.
    }
    RejectCrlfCommandsIn(manifest, plugin_directory);
  }
}

}  // namespace

void RejectCrlfPluginCommands(const std::filesystem::path& plugin_directory) {
  RejectCrlfCommandsBelow(plugin_directory, plugin_directory);
}

bool IsCrlfScript(const std::filesystem::path& file) {
  const std::string line = ReadFirstLine(file);
  if (!line.ends_with("\r\n")) return false;
  const std::string extension = file.extension();
  if (!extension.empty() && IsShellName(extension.substr(1))) return true;
  // env -S splits the line at the carriage return, so only a shell would fail.
  return line.starts_with("#!") &&
         (line.find("env -S") == std::string::npos || line.find("sh") != std::string::npos);
}

std::string DescribeCrlfScript(const std::string& script) {
  return fmt::format(
      "{} has Windows line endings (CRLF), and cannot run on Linux. Save it with LF line endings; "
      "\"* text=auto eol=lf\" in .gitattributes makes git check it out so",
      script);
}

void RejectCrlfScript(const std::vector<std::string>& command,
                      const std::filesystem::path& directory) {
  const std::filesystem::path program = command.front();
  if (program.has_parent_path() && IsCrlfScript(directory / program))
    throw InputError(DescribeCrlfScript((directory / program).lexically_normal()));
  if (!IsShellName(program.filename().native())) return;
  const std::filesystem::path script = directory / FindShellScript(command);
  if (ReadFirstLine(script).ends_with("\r\n"))
    throw InputError(DescribeCrlfScript(script.lexically_normal()));
}

}  // namespace qa

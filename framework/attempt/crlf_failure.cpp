#include "attempt/crlf_failure.h"

#include <set>
#include <string>

#include "base/files.h"
#include "base/line_endings.h"
#include "base/pattern.h"
#include "sandbox/credential_scanner.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// The timeline has the tool calls and their results; the other files have the processes' output.
std::string ReadEvidenceText(const fs::path& evidence_directory) {
  std::string text;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(evidence_directory, error), end; entry != end;
       entry.increment(error)) {
    if (entry->is_regular_file(error) && entry->path().filename() != "result.json")
      text += ReadFile(*entry) + "\n";
  }
  return text;
}

// The paths that a launch error or a shell's error names, or that the model passed to a shell. The
// text may be JSON, so a path may follow an escaped line break.
std::set<fs::path> FindLaunchedPaths(const std::string& text) {
  static const Pattern kLaunchError(
      R"re((?:\\+[nt])?([^\s"'`:\\]+): (?:(?:line )?\d+: |not found|cannot execute|(?:\S+ )?bad interpreter)|spawn '?([^\s"'\\]+))re");
  static const Pattern kModelReply(R"re([^\n]*"kind":"reply"[^\n]*)re");
  static const Pattern kShellOperand(
      R"re(\b(?:(?:ba|da|k|z)?sh|source) +(?:-[a-z]+ +)*([^\s"';&|\\]+))re");
  std::set<fs::path> paths;
  for (const Match& match : kLaunchError.find_all(text))
    paths.insert(match.text(1) + match.text(2));
  for (const Match& reply : kModelReply.find_all(text)) {
    for (const Match& match : kShellOperand.find_all(reply.groups.front()))
      paths.insert(match.value());
  }
  return paths;
}

// A command may have changed its directory, so a relative path is also looked up by its file name.
std::string FindCrlfScript(const std::set<fs::path>& paths, const fs::path& project_directory) {
  std::set<fs::path> unresolved_names;
  std::error_code error;
  for (const fs::path& path : paths) {
    const fs::path file = (project_directory / path).lexically_normal();
    if (IsCrlfScript(file)) return path.lexically_normal();
    if (!fs::exists(file, error)) unresolved_names.insert(path.filename());
  }
  if (unresolved_names.empty()) return "";
  for (fs::recursive_directory_iterator
           entry(project_directory, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end; entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (IsDependencyDirectoryName(name.native())) entry.disable_recursion_pending();
    if (unresolved_names.contains(name) && IsCrlfScript(*entry))
      return entry->path().lexically_relative(project_directory);
  }
  return "";
}

}  // namespace

Finding AttributeToCrlfScript(Finding failure, const fs::path& evidence_directory,
                              const fs::path& project_directory) {
  // env names the interpreter and not the script.
  static const Pattern kEnvError(R"re(env: (?:'|‘|\\u2018)?([\w.-]+)(?:\\+r|\r))re");
  static const Pattern kDirectLaunch(R"re(\B\.{1,2}/[^\s"';&|\\]+)re");
  const std::string text = failure.cause + "\n" + ReadEvidenceText(evidence_directory);
  std::set<fs::path> paths = FindLaunchedPaths(text);
  const std::optional<Match> env_error = kEnvError.find(text);
  if (env_error) {
    for (const Match& match : kDirectLaunch.find_all(text)) paths.insert(match.text());
  }
  std::string script = FindCrlfScript(paths, project_directory);
  if (script.empty() && env_error)
    script = "a script that starts with #!/usr/bin/env " + env_error->value();
  if (script.empty()) return failure;
  return {Outcome::kUntested, Layer::kScenario,
          DescribeCrlfScript(script) + "\n  after that: " + failure.cause};
}

}  // namespace qa

// How the processes of a sandbox are to be contained.
#pragma once

#include "qa/process.h"

namespace qa {

struct Containment {
  std::filesystem::path keeper;  // The qa-keeper program.
  Network network = Network::kLoopback;
  // Real folders such as ~/.codex: hidden, except under Tier::kReaper.
  std::vector<std::filesystem::path> protected_folders;
  // Real credential and config files: compared before and after under Tier::kReaper.
  std::vector<std::filesystem::path> protected_files;
  // Programs and plugins: shown with all that they need, even from inside a protected folder.
  std::vector<std::filesystem::path> programs;
  // Paths that occur in settings: treated as `programs` if they are code.
  std::vector<std::filesystem::path> mentioned;
  // Shown as they are, unless they hold unrelated things, as a home does.
  std::vector<std::filesystem::path> folders;
  // As for Processes::show().
  std::vector<std::filesystem::path> visible;
  // Globs of folders that the agent writes whatever TMPDIR says, such as /tmp/codex-daemon-*.
  // Private under Tier::kNamespaces; otherwise this run's entries in them are removed.
  std::vector<std::string> outside_paths;
};

// The tier that QA_ISOLATION forces, or else the best that confines an agent here. Throws
// InputError if the variable is wrong, or if that tier cannot be had.
Isolation ChooseIsolation(const std::filesystem::path& keeper);

}  // namespace qa

// The live page, `qa-lanes ui`. docs/ui.md describes it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace qa::ui {

// One scenario on one target.
struct Launchable {
  std::string lane;
  std::string row;     // Its name without the target.
  std::string target;  // Empty if it has none.
  std::filesystem::path file;
  std::vector<std::string> command;  // Runs it alone. The first word is a program's path.
  bool takes_model = false;          // Whether the command takes --model.

  std::string name() const { return target.empty() ? row : row + "/" + target; }
};

// What a place holds. Throws InputError.
using Lister = std::function<std::vector<Launchable>(const std::filesystem::path& place)>;

struct UiOptions {
  std::vector<std::filesystem::path> places;
  Lister list;
  std::filesystem::path evidence_root;  // Unless QA_EVIDENCE_DIR is set.
  int port = 0;
};

// Prints the page's URL, and serves it until SIGINT, SIGTERM or SIGHUP. Throws InputError.
void ServePage(const UiOptions& options);

}  // namespace qa::ui

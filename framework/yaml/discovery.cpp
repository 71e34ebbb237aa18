// Finds the scenario files below a directory.
#include <algorithm>
#include <deque>
#include <fstream>
#include <map>

#include <fmt/core.h>

#include "base/paths.h"
#include "base/pattern.h"
#include "base/printable.h"
#include "base/settings.h"
#include "base/text.h"
#include "base/yaml_extension.h"
#include "yaml/document.h"
#include "yaml/scenario_file.h"

namespace qa::yaml {
namespace {

namespace fs = std::filesystem;

std::string ReadFileHead(const fs::path& file) {
  std::string text(std::min<std::uintmax_t>(fs::file_size(file), kLargestDocument), '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw fs::filesystem_error("", std::error_code(errno, std::generic_category()));
  stream.read(text.data(), std::ssize(text));
  return text;
}

// By the text, so that a file with a syntax error or a misspelt key is found, and then refused.
// Other tools use `suite` or `scenarios` too, so one key is not enough.
bool HasScenarioKeys(std::string text) {
  static const Pattern kFlowStyle(R"(^(?:\s|---|#.*)*\{)");
  static const Pattern kTopLevelKey(R"((?:^|[\r\n])["']?(suite|scenarios)["']?[ \t]*:)");
  static const Pattern kNestedKey(R"([\s{,]["']?(suite|scenarios|witness)["']?[ \t]*:)");
  // Drops a byte order mark, and reduces UTF-16 to its ASCII characters.
  std::erase_if(text, [](unsigned char byte) { return byte == 0 || byte >= 0x80; });
  const bool is_flow_style = kFlowStyle.find(text).has_value();
  std::set<std::string> keys;
  for (const Match& match : kTopLevelKey.find_all(text)) keys.insert(match.value());
  for (const Match& match : kNestedKey.find_all(text)) {
    if (is_flow_style || match.value() == "witness") keys.insert(match.value());
  }
  return keys.size() >= 2;
}

bool IsScenarioFile(const fs::directory_entry& entry) {
  const fs::path name = LowerCase(entry.path().filename().native());
  if (!HasYamlExtension(name)) return false;
  return name.stem().extension() == ".qa" ||
         (entry.is_regular_file() && HasScenarioKeys(ReadFileHead(entry)));
}

class ScenarioFileFinder {
 public:
  // Links come last, so that a file which also has a direct path is found under that path.
  void search(const fs::path& root) {
    report_errors(root, [&] {
      canonical_root_ = fs::canonical(root);
      visit_directory(root);
    });
    for (; !pending_links_.empty(); pending_links_.pop_front())
      report_errors(pending_links_.front(), [&] { visit_link(pending_links_.front()); });
  }

  // A file that the user named is a scenario file whatever its name.
  void add_file(const fs::path& file) {
    std::error_code absent;
    const fs::path canonical = fs::canonical(file, absent);
    if (absent || visited_.insert(canonical).second) files_.insert(file);
  }

  const std::set<fs::path>& get_files() const { return files_; }
  // By path: why it was not searched.
  const std::map<fs::path, std::string>& get_skipped() const { return skipped_; }

 private:
  void report_errors(const fs::path& path, const std::function<void()>& visit) {
    try {
      visit();
    } catch (const fs::filesystem_error& error) {
      skipped_[path] = error.code().message();
    }
  }

  void visit_directory(const fs::path& directory) {
    if (!visited_.insert(fs::canonical(directory)).second) return;
    const fs::directory_iterator listing(directory);
    for (const fs::directory_entry& entry : std::set(begin(listing), end(listing))) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || name == "node_modules") continue;
      report_errors(entry, [&] {
        if (entry.is_symlink()) {
          pending_links_.push_back(entry);
        } else if (entry.is_directory()) {
          visit_subdirectory(entry);
        } else if (IsScenarioFile(entry)) {
          add_file(entry);
        }
      });
    }
  }

  void visit_subdirectory(const fs::path& directory) {
    if (fs::exists(directory / ".git")) {
      skipped_[directory] = "it is another checkout";
    } else {
      visit_directory(directory);
    }
  }

  void visit_link(const fs::path& link) {
    std::error_code unresolved;
    const fs::directory_entry entry(link, unresolved);
    if (LowerCase(link.stem().extension().native()) == ".qa" && !entry.is_directory(unresolved)) {
      if (IsScenarioFile(entry)) add_file(link);  // Reading it reports a dangling link.
      return;
    }
    const fs::path target = fs::canonical(link);
    if (visited_.contains(target)) return;
    if (!entry.is_directory()) {
      if (IsScenarioFile(entry)) add_file(link);
    } else if (IsWithin(canonical_root_, target)) {
      skipped_[link] = "it links to a parent directory";
    } else {
      visit_subdirectory(target);  // By its real path, from which `..` in a scenario starts.
    }
  }

  fs::path canonical_root_;
  std::set<fs::path> visited_;  // Canonical paths of directories and files.
  std::deque<fs::path> pending_links_;
  std::set<fs::path> files_;
  std::map<fs::path, std::string> skipped_;
};

}  // namespace

std::set<fs::path> ScenarioFilesBelow(const fs::path& folder) {
  ScenarioFileFinder finder;
  finder.search(folder);
  return finder.get_files();
}

std::vector<fs::path> ScenarioFiles(const std::vector<std::string>& places) {
  ScenarioFileFinder all_files;
  for (const std::string& typed : places) {
    const fs::path path = UserPath(typed);
    if (!is_directory(path)) {
      all_files.add_file(path);
      continue;
    }
    ScenarioFileFinder finder;
    finder.search(path);
    for (const auto& [skipped, cause] : finder.get_skipped()) {
      fmt::print(stderr, "{}\n",
                 ForConsole(fmt::format("Not searched for scenarios: {}: {}",
                                        skipped.lexically_normal().string(), cause)));
    }
    if (finder.get_files().empty())
      throw InputError(path.string() + " holds no *.qa.yaml; `qa-lanes init` writes a first one");
    for (const fs::path& file : finder.get_files()) all_files.add_file(file);
  }
  return {all_files.get_files().begin(), all_files.get_files().end()};
}

}  // namespace qa::yaml

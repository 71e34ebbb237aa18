#include "process/needs.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <string_view>
#include <utility>

#include "base/paths.h"
#include "base/settings.h"
#include "base/text.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// A longer script is a bundle, and no wrapper.
constexpr std::size_t kLongestWrapper = std::size_t{16} << 10;
constexpr std::string_view kElfMagic = "\177ELF";
constexpr const char* kModules = "node_modules";

constexpr std::array kPackageMarkers = {"package.json", "pyproject.toml", "setup.py", "pyvenv.cfg",
                                        "deno.json",    "Gemfile",        ".git"};
constexpr std::array kScriptExtensions = {".js",  ".mjs", ".cjs", ".ts", ".mts", ".cts",
                                          ".tsx", ".py",  ".rb",  ".sh", ".jar"};
constexpr std::array kSharedFolders = {"/dev", "/etc", "/home",      "/media",
                                       "/mnt", "/opt", "/root",      "/run",
                                       "/srv", "/var", "/var/cache", "/var/lib"};
constexpr std::array kSharedInHome = {"Desktop", "Documents", "Downloads", ".local/share",
                                      ".local/state"};

bool IsAmong(const std::string& name, const auto& names) {
  return std::ranges::count(names, name) > 0;
}

fs::file_status StatusOf(const fs::path& path) {
  std::error_code unreachable;
  return fs::status(path, unreachable);
}

bool IsPackage(const fs::path& folder) {
  return std::ranges::any_of(kPackageMarkers,
                             [&](const char* name) { return fs::exists(StatusOf(folder / name)); });
}

// Empty unless `file` is a regular one.
std::string Beginning(const fs::path& file) {
  if (!fs::is_regular_file(StatusOf(file))) return "";
  std::string text(kLongestWrapper, '\0');
  std::ifstream in(file, std::ios::binary);
  text.resize(static_cast<std::size_t>(in.read(text.data(), std::ssize(text)).gcount()));
  return text;
}

bool IsScript(const fs::path& file, const std::string& beginning) {
  return beginning.starts_with("#!") || IsAmong(file.extension(), kScriptExtensions);
}

}  // namespace

Needs::Needs(View& view) : view_(view) {
  for (const fs::path& home : RealHomes()) {
    if (fs::path real = RealPath(home); !real.empty()) homes_.push_back(std::move(real));
  }
}

// A dot folder in a home is where a tool keeps its credentials, beside its programs.
bool Needs::is_too_wide(const fs::path& folder) const {
  const auto is_personal = [&](const fs::path& home) {
    return IsWithin(home, folder) || IsAmong(folder.lexically_relative(home), kSharedInHome) ||
           (folder.parent_path() == home && folder.filename().native().starts_with('.'));
  };
  return !folder.has_relative_path() || IsAmong(folder, kSharedFolders) ||
         IsAmong(folder.parent_path(), std::array{"/home", "/run", "/run/user"}) ||
         view_.is_closed(folder) || std::ranges::any_of(homes_, is_personal) ||
         (StatusOf(folder).permissions() & fs::perms::sticky_bit) != fs::perms::none;
}

void Needs::search(const std::string& folders) {
  if (std::exchange(search_path_, folders) == folders) return;
  for (const fs::path folder : SplitList(folders, ":")) {
    const fs::path real = folder.is_absolute() ? RealPath(folder) : fs::path();
    if (real.empty() || view_.in_system(real) || view_.in_sandbox(real) || is_too_wide(real)) {
      continue;
    }
    view_.show(folder);
    for (const fs::directory_entry& entry : Entries(real)) {
      if (std::error_code gone; entry.is_symlink(gone)) add_if_code(entry);
    }
  }
}

void Needs::add(const fs::path& program) {
  if (program.is_relative()) {
    if (program.has_parent_path() || program.empty()) return;
    for (const fs::path folder : SplitList(search_path_, ":")) {
      const fs::path file = folder / program;
      if (file.is_absolute() && access(file.c_str(), X_OK) == 0) return add(file);
    }
    return;
  }
  const fs::path real = RealPath(program);
  const bool is_folder = fs::is_directory(StatusOf(real));
  if (is_folder ? is_too_wide(real) : !fs::is_regular_file(StatusOf(real))) return;
  // A link can be part of a package too, as the interpreter of a Python environment is.
  const fs::path beside = RealPath(program.parent_path());
  if (beside != real.parent_path() && beside.filename() == "bin" && !view_.shows(beside) &&
      fs::exists(StatusOf(beside.parent_path() / "pyvenv.cfg"))) {
    add_folder(beside);
  }
  if (!view_.in_sandbox(real) && added_.insert(real).second) {
    const std::string text = Beginning(real);
    const bool is_script = IsScript(real, text);
    if (!view_.in_system(real)) {
      const fs::path folder = is_folder ? real : real.parent_path();
      const bool installed = std::ranges::count(folder, fs::path(kModules)) > 0;
      if (is_folder || is_script || installed) add_package(folder);
      if (is_script || text.starts_with(kElfMagic)) add_folder(folder);
    }
    if (is_script) add_script(real, text);
  }
  view_.show(program);
}

void Needs::add_if_code(const fs::path& path) {
  if (path.is_relative()) return;
  const std::string text = Beginning(path);
  const bool is_code = fs::is_directory(StatusOf(path))
                           ? IsPackage(path)
                           : text.starts_with(kElfMagic) || IsScript(path, text);
  if (is_code) add(path);
}

// A program in bin/ has its libraries and helpers one level up.
void Needs::add_folder(const fs::path& folder) {
  if (is_too_wide(RealPath(folder))) return;
  if (folder.filename() == "bin") {
    const fs::path prefix = folder.parent_path();
    view_.show(is_too_wide(prefix) ? prefix / "lib" : prefix);
  }
  view_.show(folder);
}

void Needs::add_package(const fs::path& folder) {
  // Node looks for a dependency in each folder above.
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    add_modules(above / kModules);
  }
  for (fs::path above = folder; !is_too_wide(above); above = above.parent_path()) {
    if (IsPackage(above)) return view_.show(above);
  }
}

// With the packages that a workspace or `npm link` has linked into it.
void Needs::add_modules(const fs::path& folder) {
  if (!fs::is_directory(StatusOf(folder)) || !added_.insert(folder).second) return;
  view_.show(folder);
  for (const fs::directory_entry& entry : Entries(folder)) {
    if (entry.path().filename().native().starts_with('@')) add_modules(entry);
    if (std::error_code gone; entry.is_symlink(gone) && !view_.shows(RealPath(entry))) add(entry);
  }
}

void Needs::add_script(const fs::path& script, const std::string& text) {
  if (!text.starts_with("#!")) return;
  std::istringstream lines(text.substr(2));
  std::string line;
  getline(lines, line);
  // "/bin/sh", or "/usr/bin/env" and the name that it looks up.
  for (const std::string& word : SplitList(line, " \t")) add(word);
  if (text.size() == kLongestWrapper) return;
  while (getline(lines, line)) {
    if (Trimmed(line).starts_with('#')) continue;
    for (const fs::path& path : PathsIn(line)) {
      add_if_code(path);
      // As in "$(dirname "$0")/../build/agent".
      if (path.native().starts_with("/../"))
        add_if_code(script.parent_path() / path.relative_path());
    }
  }
}

}  // namespace qa

#include "sandbox/git_copy.h"

#include <array>
#include <set>
#include <sstream>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "base/files.h"
#include "base/text.h"
#include "qa/errors.h"
#include "sandbox/copy.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// What the worktrees of a repository share, and what in that belongs to the main one alone.
constexpr std::array kSharedByWorktrees = {"config",  "hooks",       "info", "lfs",      "logs",
                                           "objects", "packed-refs", "refs", "rr-cache", "shallow"};
constexpr std::array kOfTheMainWorktree = {"info/sparse-checkout", "logs/HEAD", "refs/bisect",
                                           "refs/rewritten", "refs/worktree"};

// Where a file such as "gitdir: ../x" leads. Empty if it is no such file, or leads to no folder.
fs::path FolderNamedIn(const fs::path& file, std::string_view label = "") {
  std::error_code missing;
  const std::string text = fs::is_regular_file(file, missing) ? ReadFile(file) : "";
  if (text.empty() || !text.starts_with(label)) return {};
  const fs::path folder = file.parent_path() / Trimmed(std::string_view(text).substr(label.size()));
  return fs::is_directory(folder, missing) ? fs::canonical(folder) : fs::path();
}

enum class Checkout { kAsBefore, kBeside };

void DetachConfig(const fs::path& file, Checkout checkout) {
  if (!fs::is_regular_file(file)) return;
  const std::string before = ReadFile(file);
  std::istringstream lines(before);
  std::string after;
  std::string section;
  std::string dead_ends;
  for (std::string line; getline(lines, line);) {
    std::string_view setting = Trimmed(line);
    std::string header;
    if (setting.starts_with('[')) {
      section = LowerCase(setting.substr(1, setting.find_first_of(" ].") - 1));
      header = setting.substr(0, setting.find(']') + 1);
      setting.remove_prefix(header.size());
    }
    const std::size_t equals = setting.find('=');
    const std::string key = section + "." + LowerCase(Trimmed(setting.substr(0, equals)));
    const std::string_view value = Trimmed(setting.substr(equals + 1));
    if (key == "remote.url" && !value.empty() && !value.starts_with('.')) {
      dead_ends += fmt::format("\tpushInsteadOf = {}\n", value);
    }
    const bool dropped = key == "core.worktree" || key == "remote.pushurl" ||
                         (key == "core.bare" && checkout == Checkout::kBeside);
    if (!dropped || !header.empty()) after += (dropped ? header : line) + "\n";
  }
  if (!dead_ends.empty() && after.find(dead_ends) == std::string::npos) {
    after += "[url \"/a-copy-cannot-push-to-its-original/\"]\n" + dead_ends;
  }
  if (after != before) ReplaceFile(file, after);
}

void TakeInAlternates(const fs::path& objects, const fs::path& to, std::set<fs::path>& taken) {
  for (const std::string& line : SplitList(ReadFile(objects / "info/alternates"), "\n")) {
    if (line.starts_with('#')) continue;
    const fs::path lender = fs::canonical(objects / line);
    if (!taken.insert(lender).second) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(lender)) {
      const fs::path name = entry.path().filename();
      if (name != "info") CopySelfContained(fs::canonical(entry), to / name);
    }
    // An index of several packs now covers only some of them.
    fs::remove(to / "pack/multi-pack-index");
    TakeInAlternates(lender, to, taken);
  }
}

void TakeInSharedPart(const fs::path& shared, const fs::path& copy) {
  if (fs::exists(shared / "reftable")) {
    throw InputError(
        fmt::format("cannot copy a linked worktree of {}, which keeps its refs in a reftable; copy "
                    "a clone of it",
                    shared.string()));
  }
  fs::create_directory(copy);
  for (const char* name : kSharedByWorktrees) {
    if (fs::exists(shared / name)) CopySelfContained(fs::canonical(shared / name), copy / name);
  }
  for (const char* name : kOfTheMainWorktree) fs::remove_all(copy / name);
}

}  // namespace

bool IsGitDirectory(const fs::path& directory) {
  std::error_code error;
  return fs::exists(directory / "HEAD", error) && fs::is_directory(directory / "objects", error) &&
         fs::is_directory(directory / "refs", error);
}

bool CopyRepositoryBehind(const fs::path& pointer, const fs::path& to) {
  const fs::path own = fs::is_directory(pointer) ? pointer : FolderNamedIn(pointer, "gitdir:");
  if (own.empty()) return false;
  const fs::path shared = FolderNamedIn(own / "commondir");
  if (own == pointer && shared.empty()) return false;
  if (!fs::is_directory(to)) fs::remove(to);
  if (shared.empty()) {
    CopySelfContained(own, to);
  } else {
    TakeInSharedPart(shared, to);
    for (const fs::directory_entry& entry : fs::directory_iterator(own)) {
      const fs::path name = entry.path().filename();
      if (name == "commondir" || name == "gitdir" || name == "locked" || !entry.exists()) continue;
      CopySelfContained(fs::canonical(entry), to / name);
    }
    DetachIfRepository(shared, to);
  }
  for (const char* name : {"config", "config.worktree"}) DetachConfig(to / name, Checkout::kBeside);
  return true;
}

void DetachIfRepository(const fs::path& original, const fs::path& copy) {
  if (!IsGitDirectory(copy)) return;
  fs::remove_all(copy / "worktrees");
  std::set<fs::path> taken = {fs::canonical(original / "objects")};
  TakeInAlternates(fs::canonical(original / "objects"), copy / "objects", taken);
  fs::remove(copy / "objects/info/alternates");
  for (const char* name : {"config", "config.worktree"}) {
    DetachConfig(copy / name, Checkout::kAsBefore);
  }
}

}  // namespace qa

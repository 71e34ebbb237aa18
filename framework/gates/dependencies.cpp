#include <algorithm>

#include <fmt/core.h>

#include "gates/lock_files.h"
#include "process/capture.h"
#include "qa/gates.h"
#include "qa/mock/redactor.h"

namespace qa {
namespace {

// One side of a changed file.
struct Blob {
  std::string mode;
  std::string id;
  std::string path;

  bool lists_packages() const { return mode != "000000" && gates::ListsPackages(path); }
};

struct ChangedFile {
  Blob base;
  Blob head;
};

std::string GitOutput(const std::string& repository, const std::vector<std::string>& arguments) {
  caller::Captured git = caller::Git(repository, arguments);
  if (!git.succeeded) throw HarnessError(fmt::format("git {} failed: {}", arguments[0], git.err));
  return std::move(git.out);
}

std::vector<ChangedFile> ChangedFiles(const std::string& repository, const std::string& base,
                                      const std::string& head) {
  const std::vector<std::string> fields = caller::NulTerminated(
      GitOutput(repository, {"diff-tree", "-r", "-z", "--find-renames", base, head, "--", ":/"}));
  std::vector<ChangedFile> files;
  // ":<mode> <mode> <id> <id> <status>", the path, and for a rename the new path.
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const std::string& header = fields[at];
    const std::string& old_path = fields.at(++at);
    const std::string& new_path =
        header.at(header.rfind(' ') + 1) == 'R' ? fields.at(++at) : old_path;
    const std::size_t id_size = base.size();
    files.push_back({{header.substr(1, 6), header.substr(15, id_size), old_path},
                     {header.substr(8, 6), header.substr(16 + id_size, id_size), new_path}});
  }
  return files;
}

gates::Packages PackagesIn(const std::string& repository, const Blob& blob, const char* side) try {
  if (!blob.lists_packages()) return {};
  if (!blob.mode.starts_with("100")) throw InputError("it is a link or a submodule");
  return gates::ReadPackages(blob.path, GitOutput(repository, {"cat-file", "blob", blob.id}));
} catch (const InputError& error) {
  throw InputError(fmt::format("{} cannot be read at the {}: {}", blob.path, side, error.what()));
}

bool SameVersions(const gates::Versions& before, const gates::Versions& after) {
  return std::ranges::equal(
      before, after, [](const auto& one, const auto& other) { return one.first == other.first; });
}

// Returns how many of the package's versions it found replaced.
std::size_t FindReplaced(const std::string& path, const std::string& name,
                         const gates::Versions& before, const gates::Versions& after,
                         GateReceipt& receipt) {
  std::size_t replaced = 0;
  for (const auto& [version, origins] : after) {
    const auto earlier = before.find(version);
    if (earlier == before.end()) continue;
    const std::string change = gates::Replacement(earlier->second, origins);
    if (change.empty()) continue;
    ++replaced;
    receipt.findings.push_back({"replaced", name,
                                mock::Redactor().text(fmt::format("{} keeps {} at {}, but {}", path,
                                                                  name, version, change))});
  }
  return replaced;
}

Json Compare(const std::string& repository, const ChangedFile& file, GateReceipt& receipt) {
  const gates::Packages before = PackagesIn(repository, file.base, "base");
  const gates::Packages after = PackagesIn(repository, file.head, "head");
  std::size_t added = 0;
  std::size_t bumped = 0;
  std::size_t replaced = 0;
  for (const auto& [name, versions] : after) {
    if (before.contains(name)) {
      bumped += !SameVersions(before.at(name), versions);
      replaced += FindReplaced(file.head.path, name, before.at(name), versions, receipt);
      continue;
    }
    ++added;
    receipt.findings.push_back({"added", name, fmt::format("{} adds {}", file.head.path, name)});
  }
  return {{"path", file.head.path},
          {"added", added},
          {"bumped", bumped},
          {"replaced", replaced},
          {"removed", before.size() + added - after.size()}};
}

}  // namespace

GateReceipt CheckDependencies(const DependencyGate& gate) {
  const std::string base = caller::CommitOf(gate.repository, gate.base);
  const std::string head = caller::CommitOf(gate.repository, gate.head);
  GateReceipt receipt{"dependencies", {}, {{"base", base}, {"head", head}}};
  Json files = Json::array();
  for (const ChangedFile& file : ChangedFiles(gate.repository, base, head)) {
    if (!file.base.lists_packages() && !file.head.lists_packages()) continue;
    try {
      files.push_back(Compare(gate.repository, file, receipt));
    } catch (const InputError& error) {
      // A file that is gone adds nothing, whatever it held.
      if (file.head.lists_packages())
        receipt.findings.push_back({"unverifiable", file.head.path, error.what()});
    }
  }
  for (const char* count : {"added", "bumped", "replaced", "removed"}) {
    std::size_t total = 0;
    for (const Json& file : files) total += file.at(count).get<std::size_t>();
    receipt.details[count] = total;
  }
  receipt.details["files"] = files;
  return receipt;
}

}  // namespace qa

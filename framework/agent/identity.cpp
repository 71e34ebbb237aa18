#include "agent/identity.h"

#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <set>

#include <fmt/core.h>

#include "agent/contain.h"
#include "agent/setup.h"
#include "base/digest.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "process/containment.h"
#include "qa/json_pattern.h"
#include "target/description.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// The first word that looks like 1.2 or v1.2.3-rc.
std::string VersionIn(const std::string& text) {
  for (std::string word : SplitList(text, " \t\n,/()")) {
    if (word.front() == 'v') word.erase(0, 1);
    if (word.ends_with('.')) word.pop_back();  // The end of a sentence.
    if (word.find_first_of("0123456789") == 0 && word.find('.') != std::string::npos) return word;
  }
  return "";
}

std::string AskVersion(const Target& target, const Installation& installation, Waiter& waiter) {
  if (!target.spec().commands.contains("version")) return "";
  Sandbox sandbox;
  Containment containment{.keeper = installation.keeper()};
  Contain(target, containment);
  Processes processes(sandbox, waiter, containment);
  Setup setup(target, sandbox, "http://127.0.0.1:0");
  Process& process =
      processes.spawn({setup.command_line(target, "version", {}), target.name() + "-version"});
  return process.wait().succeeded() ? VersionIn(process.out() + "\n" + process.err()) : "";
}

// The code of the package around a script. Its dependencies are left to the lock file.
void AddCode(const fs::path& folder, const std::string& prefix,
             std::map<std::string, std::string>& digests) {
  static const std::set<fs::path> kCode = {".js", ".mjs", ".cjs", ".ts", ".node", ".wasm"};
  for (const fs::directory_entry& entry : Entries(folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || name == "node_modules" || entry.is_symlink()) continue;
    if (entry.is_directory()) AddCode(entry, prefix + name + "/", digests);
    if (entry.is_regular_file() &&
        (kCode.contains(entry.path().extension()) || name == "package.json"))
      digests[prefix + name] = Sha256OfFile(entry);
  }
}

// A launcher is the same in many versions, so that of a package stands for what it launches.
std::string DigestOf(const Target& target) {
  const fs::path program = fs::canonical(target.binary());
  std::string start(2, ' ');
  std::ifstream(program).read(start.data(), 2);
  fs::path package = program.parent_path();
  while (package.has_relative_path() && !fs::exists(package / "package.json"))
    package = package.parent_path();
  if (start != "#!" || !package.has_relative_path()) return Sha256OfFile(program);
  std::map<std::string, std::string> digests = {{"", Sha256OfFile(program)}};
  const fs::path& install = target.description().install;
  if (!install.empty() && IsWithin(program, fs::weakly_canonical(install))) {
    digests["/lock"] = Sha256OfFile(install / "package-lock.json");
  } else {
    AddCode(package, "", digests);
  }
  return Sha256(Dump(digests));
}

std::string IdentityKey(const Target& target, const Run& run) {
  struct stat status {};
  if (stat(target.binary().c_str(), &status) != 0) ThrowErrno(target.binary().string());
  // A binary outside the pinned install may be a script whose real program changes behind it.
  const std::string install = target.description().install;
  const bool pinned = !install.empty() && target.binary().string().starts_with(install);
  return fmt::format("{} {} {} {}.{} {}", target.binary().string(), status.st_ino, status.st_size,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec, pinned ? "" : run.id);
}

}  // namespace

TargetRecord Identify(const Target& target, const Installation& installation, const Run& run,
                      Waiter& waiter) {
  const fs::path file = run.cache.empty() ? "" : run.cache / (target.name() + ".json");
  const std::string key = IdentityKey(target, run);
  Json known = Json::parse(ReadFile(file), nullptr, /*allow_exceptions=*/false);
  if (TextAt(known, "/key") != key) {
    known = {{"key", key},
             {"version", AskVersion(target, installation, waiter)},
             {"sha256", DigestOf(target)}};
    // A failed answer may have a passing cause, so it is not kept.
    const bool answered =
        !TextAt(known, "/version").empty() || !target.spec().commands.contains("version");
    std::error_code read_only;
    fs::create_directories(run.cache, read_only);
    if (answered && access(run.cache.c_str(), W_OK) == 0) ReplaceFile(file, Dump(known));
  }
  return {target.name(), target.binary(), TextAt(known, "/version"), TextAt(known, "/sha256")};
}

}  // namespace qa

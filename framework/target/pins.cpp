#include "target/pins.h"

#include <unistd.h>

#include <fmt/core.h>

#include "base/digest.h"
#include "base/settings.h"
#include "base/text.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockFile = "package-lock.json";

Json WantedPackages(const fs::path& folder) {
  const fs::path manifest = folder / "package.json";
  return fs::exists(manifest) ? At(ReadJsonFile(manifest), "/dependencies") : Json();
}

}  // namespace

bool PinsPackages(const fs::path& folder) {
  return fs::exists(folder / kLockFile) || !WantedPackages(folder).empty();
}

void CheckPins(const fs::path& folder) {
  if (!fs::exists(folder / kLockFile)) return;
  const Json lock = ReadJsonFile(folder / kLockFile);
  const Json& locked = At(lock, "/packages//dependencies");
  const Json wanted = WantedPackages(folder);
  if (!lock.contains("packages") || locked == wanted || (locked.empty() && wanted.empty())) return;
  throw InputError(
      fmt::format("{}: it was made for other versions than package.json has. Run: rm {} && "
                  "qa-install-agents {}",
                  (folder / kLockFile).string(), ShellQuote((folder / kLockFile).string()),
                  ShellQuote(folder.string())));
}

fs::path InstallFolder(const fs::path& folder, const std::string& version) {
  const fs::path lock = folder / kLockFile;
  const std::string name =
      folder.filename().string() + (version.empty() ? "" : "@" + version) + "-" +
      (fs::exists(lock) ? Sha256OfFile(lock).substr(0, 12) : "without-lock-file");
  const std::vector<fs::path> caches = CacheFolders();
  for (const fs::path& cache : caches) {
    if (access((cache / name).c_str(), X_OK) == 0) return cache / name;
  }
  return caches.empty() ? fs::path(name) : caches.front() / name;
}

}  // namespace qa

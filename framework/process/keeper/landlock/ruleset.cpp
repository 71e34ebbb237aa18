#include "process/keeper/landlock/ruleset.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "process/keeper/namespaces.h"

namespace qa::keeper {
namespace {

// Under ABI 1 no file can be moved to another directory.
constexpr int kMinLandlockAbi = 2;

constexpr std::uint64_t kAllRights = (LANDLOCK_ACCESS_FS_REFER << 1) - 1;
constexpr std::uint64_t kReadRights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t kFileRights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE;

std::uint64_t GetRights(PathAccess access) {
  if (access == PathAccess::kAncestor) return LANDLOCK_ACCESS_FS_READ_DIR;
  if (access == PathAccess::kReadOnly) return kReadRights;
  if (access == PathAccess::kDevice) return kReadRights | LANDLOCK_ACCESS_FS_WRITE_FILE;
  return kAllRights;
}

}  // namespace

void RequireLandlock() {
  const long abi =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  Require(abi > 0, "use Landlock");
  if (abi < kMinLandlockAbi) throw Refusal("cannot use Landlock: its ABI version is only 1");
}

Descriptor CreateRuleset(const Grants& grants) {
  const landlock_ruleset_attr attributes{.handled_access_fs = kAllRights};
  Descriptor ruleset(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  if (!ruleset) ThrowErrno("cannot create a Landlock ruleset");
  for (const auto& [path, grant] : grants) {
    const Descriptor file(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0) continue;
    const landlock_path_beneath_attr rule{
        GetRights(grant.access) & (S_ISDIR(status.st_mode) ? kAllRights : kFileRights), file.get()};
    if (rule.allowed_access == 0) continue;
    if (syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
      ThrowErrno("cannot add a Landlock rule for " + path);
    }
  }
  return ruleset;
}

void EnforceRuleset(const Descriptor& ruleset) {
  if (syscall(SYS_landlock_restrict_self, ruleset.get(), 0) != 0) {
    ThrowErrno("cannot enforce a Landlock ruleset");
  }
}

}  // namespace qa::keeper

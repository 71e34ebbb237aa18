// qa-keeper: the parent of every process of one sandbox. It starts them for the test process, and
// kills them all when that says so or dies. docs/isolation.md has the design.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <string_view>

#include "process/channel.h"
#include "process/keeper/mounts.h"
#include "process/keeper/namespaces.h"
#include "process/keeper/server.h"
#include "sandbox/root.h"

namespace qa::keeper {
namespace {

// Goes on as an orphan: CTest kills all descendants of a test that timed out.
void LeaveProcessTree() {
  const pid_t child = fork();
  if (child < 0) ThrowErrno("cannot fork the keeper");
  if (child > 0) _exit(0);
}

void Keep(KeeperMessage start) {
  const std::string root = start.get("root");
  // No other run may sweep the sandbox while its processes live.
  const Descriptor lock(open(root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  flock(lock.get(), LOCK_SH);
  Setup setup{.owner = std::move(start.descriptors.at(0)),
              .outer_proc = Descriptor(open("/proc", O_PATH | O_CLOEXEC))};
  const bool contained = start.get("tier") == "namespaces";
  if (contained) {
    EnterNamespaces();
    LeaveProcessTree();
    setup.network = CreateNetwork();
    setup.mounts.emplace(root);
  } else {
    LeaveProcessTree();
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) ThrowErrno("cannot become a subreaper");
    setup.outside.emplace(root);
    if (start.get("tier") == "landlock") setup.confinement.emplace(root);
  }
  if (Serve(std::move(setup)) == Ending::kOwnerLives) return;
  if (contained) umount2(root.c_str(), MNT_DETACH);
  RemoveAbandonedRoot(lock, root);
}

int Report(const char* kind, const std::exception& error) {
  std::ignore = SendMessage(kKeeperChannel, {{{kind, error.what()}}});
  return 1;
}

}  // namespace
}  // namespace qa::keeper

int main(int argc, char** argv) {
  if (argc != 2 || std::string_view(argv[1]) != qa::kKeeperProtocol) {
    std::fputs("qa-keeper is started by QA Lanes of the same version, not by hand.\n", stderr);
    return 2;
  }
  closefrom(qa::kKeeperChannel + 1);
  try {
    if (chdir("/") != 0) qa::ThrowErrno("cannot enter /");
    if (auto start = qa::ReceiveMessage(qa::kKeeperChannel)) qa::keeper::Keep(std::move(*start));
    return 0;
  } catch (const qa::keeper::Refusal& refusal) {
    return qa::keeper::Report("refused", refusal);
  } catch (const std::exception& error) {
    return qa::keeper::Report("error", error);
  }
}

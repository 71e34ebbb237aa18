#pragma once

#include <filesystem>
#include <map>

#include "base/files.h"
#include "process/channel.h"

namespace qa::keeper {

// The files that a sandbox's processes see: an empty, read-only skeleton, on which parts of the
// host are mounted. The keeper can step into a second mount namespace that still has the whole
// host, which lets it add parts at any time.
class Mounts {
 public:
  // Leaves only /proc, /dev, /tmp and `sandbox`, which is empty for a mere probe. Call as pid 1 of
  // new namespaces.
  explicit Mounts(const std::filesystem::path& sandbox);

  // Carries out a "view" request of channel.h.
  void change(const KeeperMessage& request);

 private:
  // The deepest rule above a path decides what is there.
  enum class Rule { kShown, kHidden, kPrivate, kSandbox, kKernel };

  void add(const std::filesystem::path& path, Rule rule);
  bool needs_mount(const std::filesystem::path& path, Rule rule) const;
  // Mounts what the rule of `path` asks for at `place`.
  void mount_at(const std::filesystem::path& place, const std::filesystem::path& path) const;
  void become_root() const;
  void add_devices();

  Descriptor host_;
  Descriptor view_;
  std::map<std::filesystem::path, Rule> rules_;  // What is below a path sorts right after it.
};

}  // namespace qa::keeper

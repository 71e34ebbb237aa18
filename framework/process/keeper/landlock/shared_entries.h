#pragma once

#include <ctime>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace qa::keeper {

// The entries that one sandbox has created in shared directories such as /tmp. Each has a lock for
// the whole machine, so that another sandbox that uses the same name can wait for it.
class SharedEntries {
 public:
  // If another sandbox owns `path`, a descriptor that becomes readable when it releases the path.
  static Descriptor FindOtherOwner(const std::string& path);

  // Call before `path` is created. False if another sandbox owns it.
  [[nodiscard]] bool claim(const std::string& path);
  bool contains(const std::string& path) const { return locks_.contains(path); }
  void release(const std::string& path);

  // Call before a system call that may create `path`. Does nothing unless that is or lies in a
  // claimed entry. A rename brings a whole tree.
  enum class Extent { kEntry, kTree };
  void record_creation(const std::string& path, Extent extent);

  // Removes the recorded paths, and leaves what another program has put among them. Releases all
  // entries, and returns those that it removed.
  std::vector<std::string> remove_all();

 private:
  struct Creation {
    std::time_t time = 0;
    Extent extent = Extent::kEntry;
  };

  std::map<std::string, Descriptor, std::less<>> locks_;
  std::map<std::string, Creation> creations_;
};

}  // namespace qa::keeper

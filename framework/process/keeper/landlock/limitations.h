#pragma once

#include <set>
#include <string>

#include "process/channel.h"

namespace qa::keeper {

// The occasions on which the tier landlock refused an operation that the tier namespaces allows.
// They keep the consequences from being attributed to the product.
class Limitations {
 public:
  // The scenario cannot be judged, whatever its witnesses observe.
  void add_fatal(const std::string& description) { fatal_.insert(description); }
  // A program may recover from it, so it matters only if the scenario fails.
  void add_recoverable(const std::string& description) { recoverable_.insert(description); }
  void mark_recovered(const std::string& description) { recoverable_.erase(description); }

  // Adds one of each kind to a reply of channel.h.
  void append_to(KeeperMessage& reply) const {
    if (!fatal_.empty()) reply.fields.emplace("fatal", *fatal_.begin());
    if (!recoverable_.empty()) reply.fields.emplace("recoverable", *recoverable_.begin());
  }

 private:
  std::set<std::string> fatal_;
  std::set<std::string> recoverable_;
};

}  // namespace qa::keeper

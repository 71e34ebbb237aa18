#pragma once

#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <tuple>

namespace qa::test {

// Root, with all its threads and the programs that it starts, acts as nobody while this lives.
class OrdinaryUser {
 public:
  static constexpr uid_t kId = 65534;

  OrdinaryUser() {
    switched_ = geteuid() == 0 && setgroups(0, nullptr) == 0 && setresgid(kId, kId, 0) == 0 &&
                setresuid(kId, kId, 0) == 0;
    prctl(PR_SET_DUMPABLE, 1);
  }
  OrdinaryUser(const OrdinaryUser&) = delete;
  OrdinaryUser& operator=(const OrdinaryUser&) = delete;
  ~OrdinaryUser() {
    if (switched_) std::ignore = setresuid(0, 0, 0) + setresgid(0, 0, 0);
  }

  // False if the test was not run as root.
  bool switched() const { return switched_; }

 private:
  bool switched_ = false;
};

}  // namespace qa::test

// The account files that a sandbox reads. The host's may lack this uid, and name the real home.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>

#include <fmt/core.h>

namespace qa::keeper {

inline std::string FormatPasswdFile(const std::filesystem::path& sandbox) {
  return fmt::format(
      "sandbox:x:{}:{}:Sandbox:{}:/bin/bash\nroot:x:0:0:root:/root:/bin/sh\n"
      "nobody:x:65534:65534:nobody:/nonexistent:/bin/false\n",
      geteuid(), getegid(), (sandbox / "home").string());
}

inline std::string FormatGroupFile() {
  return fmt::format("sandbox:x:{}:\nroot:x:0:\nnogroup:x:65534:\n", getegid());
}

}  // namespace qa::keeper

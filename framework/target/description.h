#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "qa/target.h"
#include "target/capabilities.h"

namespace qa {

// What the catalog found out about a target. It is the same whatever capabilities are applied.
struct Target::Description {
  std::string name;
  std::filesystem::path file;
  // Where the pinned package is or would be installed; empty if the target pins none.
  std::filesystem::path install;
  std::string install_command;
  std::filesystem::path binary;
  bool binary_replaced = false;  // By QA_<TARGET>_BIN.
  Capabilities capabilities;
  std::filesystem::path tap;  // The program qa-tap.
};

// "QA_OLDER_CODEX_BIN" for "older-codex" and "BIN".
std::string VariableFor(const std::string& subject, const std::string& setting);

}  // namespace qa

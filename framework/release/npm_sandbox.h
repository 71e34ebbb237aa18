// A sandbox of its own in which npm works on a candidate.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "attempt/stage.h"
#include "qa/release.h"
#include "release/registry_settings.h"

namespace qa {

// What the sandboxes for one candidate have in common.
struct NpmSite {
  const Candidate& candidate;
  const Target& host;
  const Installation& installation;
  Waiter& waiter;
  std::filesystem::path node;  // It has npm beside it.
};

// Throws HarnessError if an npm of this version runs a git dependency's "prepare" script, whatever
// it is told.
void RequireNpmThatWithholdsScripts(const std::string& version);

class NpmSandbox {
 public:
  // No sandbox has both the caller's credentials and a package's running code.
  enum class Role { kRunsScripts, kHoldsCredentials };

  NpmSandbox(const NpmSite& site, const RegistrySettings& settings, Role role);

  Sandbox& sandbox() { return stage_.sandbox(); }
  // Returns the command's output. Throws Obstructed if it fails.
  std::string run(const std::string& step, std::vector<std::string> arguments);

 private:
  const Candidate& candidate_;
  Role role_;
  Stage stage_;
  Variables environment_;
};

}  // namespace qa

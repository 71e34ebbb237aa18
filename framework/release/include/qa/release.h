// The package that users will get, installed into the real host; see docs/release.md. Link
// QaLanes::release, or give qa_add_lane() a MATRIX.
//
//   const Candidate kPlugin = {.name = "my-plugin", .source = "commit:..#HEAD"};
//
//   QA_SCENARIO(Release, SelfTestPasses, .row = "selftest", .needs = {"package"}) {
//     const Installed plugin = Install(kPlugin);
//     const Process& test = processes().run({{"node", plugin.folder / "selftest.js"}});
//     QA_WITNESS("it passes", test.out(), HasSubstr("0 failed"));
//   }
//
// Relative paths start at the folder of the lane's CMakeLists.txt. Test thread only.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "qa/process.h"

namespace qa {

struct Candidate {
  std::string name;  // For known defects. QA_<NAME>_CANDIDATE replaces the source.
  // "npm:NAME@VERSION", "tarball:FILE", "commit:REPOSITORY#REVISION", "git:URL#REF" or
  // "folder:DIR".
  std::string source;
  Network network = Network::kLoopback;  // Of packing and installing, and of nothing else.
  bool run_install_scripts = true;
  Variables environment;  // For every process of a row.
};

struct Installed {
  std::string version;
  std::string sha256;              // Of the tarball.
  std::vector<std::string> files;  // What the tarball holds.
  std::filesystem::path folder;    // The package, in this scenario's sandbox.
  // The published versions of the host that its peerDependencies admit. Empty if it names no host
  // there, or if the registry could not be asked.
  std::vector<std::string> admitted_hosts;
};

// Gives the scenario a fresh copy of the candidate, and has the host install it. Needs "package".
// Call it after Agent::configure(), which would undo what the host wrote.
//
// The first row of a run to get here tries the bare host, packs and installs the candidate, and
// tries the host with it. If one of those fails, each row ends as UNTESTED and the verdict has the
// cause. If the candidate's version is older than `since`, the row is SKIPPED.
Installed Install(const Candidate& candidate, const std::string& since = "");

// Where qa-install-agents put the packages that the folder's package-lock.json pins. The
// scenario's processes can read them. It is SKIPPED, with the command, if they are not installed.
std::filesystem::path PinnedPackages(const std::filesystem::path& folder);

}  // namespace qa

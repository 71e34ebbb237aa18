// Packaging checks that need no agent; docs/gates.md has their rules. Link QaLanes::gates.
//
//   const GateReceipt receipt = CheckAbsent({.names = {"oldName"}, .paths = {"src", "dist"}});
//   EXPECT_TRUE(receipt.clean()) << Json(receipt);
//
// A gate that cannot look is never clean: it throws InputError for wrong arguments or unreadable
// input, and HarnessError when its probe is broken or there is no file to examine.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "qa/mock/json.h"
#include "qa/outcome.h"

namespace qa {

struct GateFinding {
  std::string kind;     // One word, such as "missing" or "added".
  std::string subject;  // The variable, file or dependency.
  std::string message;
};

struct GateReceipt {
  std::string gate;
  std::vector<GateFinding> findings;
  Json details = Json::object();  // What the gate looked at.

  bool clean() const { return findings.empty(); }
};
void to_json(Json& json, const GateFinding& finding);
void to_json(Json& json, const GateReceipt& receipt);

struct EnvironmentGate {
  std::vector<std::string> patterns;  // Names, where * and ? are wildcards.
  // The control: each must match a pattern, and the probe is broken unless the child sees it.
  std::map<std::string, std::string> inject;
  // A command that runs its further arguments, such as {"npm", "exec", "--"}.
  std::vector<std::string> launcher;
};
// Each matching variable that a child of this process really sees is a finding.
GateReceipt CheckEnvironment(const EnvironmentGate& gate);

struct RequiredString {
  std::string file;
  std::string text;
};

struct ManifestGate {
  std::filesystem::path artifact;  // A folder, a tar or zip archive, or one file.
  std::filesystem::path manifest;
  // A written manifest keeps these, and a check adds its own to them.
  std::vector<std::string> required_files;
  std::vector<RequiredString> required_strings;
};
// Stores the artifact's files and their SHA-256 digests, unless something required is missing.
GateReceipt WriteManifest(const ManifestGate& gate);
// Finds each file that is missing, drifted or unexpected, and each missing string.
GateReceipt CheckManifest(const ManifestGate& gate);

struct AbsenceGate {
  std::vector<std::string> names;            // Each matches as a whole word.
  std::vector<std::filesystem::path> paths;  // Folders, archives and files.
  std::vector<std::string> exempt;           // Globs of further docs and fixtures.
};
// Finds retired names in the content and the paths of files. Docs and fixtures are only listed.
GateReceipt CheckAbsent(const AbsenceGate& gate);

struct DependencyGate {
  std::string base;  // Git revisions.
  std::string head;
  std::filesystem::path repository = ".";
};
// Finds each dependency added in a tracked package.json or lock file, each one whose content may
// differ at the same version, and each such file that changed and cannot be read.
GateReceipt CheckDependencies(const DependencyGate& gate);

}  // namespace qa

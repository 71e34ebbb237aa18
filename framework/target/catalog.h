// Finds and loads target files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "qa/target.h"

namespace qa {

// Where the parts of QA Lanes are, in a build folder or an installed package alike.
struct Installation {
  std::filesystem::path prefix;

  // The one that holds the running program in its bin folder.
  static Installation AroundThisProgram();

  std::filesystem::path keeper() const { return prefix / "bin/qa-keeper"; }
  std::filesystem::path tap() const { return prefix / "bin/qa-tap"; }
  std::filesystem::path installer() const { return prefix / "bin/qa-install-agents"; }
  std::filesystem::path targets() const { return prefix / "share/qa-lanes/targets"; }
};

// What the driver of a target can do; nothing if this program has no driver of that name. Throws
// InputError for wrong "driver_options".
using FeaturesOf = std::optional<Features> (*)(const TargetSpec& spec);

// Every method throws InputError, naming the file and the cause, for a wrong or unknown target.
class Catalog {
 public:
  // Searches QA_TARGET_PATH, then `folders`, then the shipped targets.
  Catalog(Installation installation, FeaturesOf features_of,
          const std::vector<std::filesystem::path>& folders = {});

  // NAME@VERSION is that target on another version of the package that it pins.
  Target load(const std::string& name) const;
  // Those in QA_TARGETS; if that is unset, `defaults`; if those are empty, codex and pi.
  std::vector<Target> chosen(const std::vector<std::string>& defaults = {}) const;
  // Without the abstract ones.
  std::vector<std::string> names() const;
  // With them. It opens no file, and so is quick enough for the start of every scenario.
  std::vector<std::string> folder_names() const;
  // QA_<TARGET>_BIN for each of those.
  std::vector<std::string> binary_variables() const;
  // Refuses a name that is not among those.
  void check_name(const std::string& name) const;
  // Refuses a name that is not in the vocabulary, and that no target declares.
  void check_capability(const std::string& name) const;
  const Installation& installation() const { return installation_; }

 private:
  struct Merged;

  // `chain` holds the files that extend this one.
  std::filesystem::path folder_of(const std::string& name,
                                  const std::vector<std::filesystem::path>& chain) const;
  Merged merge(const std::string& name, std::vector<std::filesystem::path> chain) const;

  Installation installation_;
  FeaturesOf features_of_;
  std::vector<std::filesystem::path> folders_;
};

// The NAME of NAME@VERSION.
std::string WithoutVersion(const std::string& name);

// Whether the user asked for this very target, in QA_TARGETS or by replacing its binary.
bool NamedByUser(const Target& target);

}  // namespace qa

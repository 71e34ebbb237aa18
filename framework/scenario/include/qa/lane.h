// For a lane with a main() of its own:
//
//   int main(int argc, char** argv) {
//     testing::InitGoogleMock(&argc, argv);
//     return qa::RunAllTests();
//   }
#pragma once

#include <string>
#include <vector>

namespace qa {

// Takes the place of RUN_ALL_TESTS(): registers each scenario once for each chosen target, runs
// all tests, and returns the exit code. That is 1 on any FAIL that is not known, else 3 on any
// UNTESTED, else 0 on any PASS, else 77; and 4 for bad input or a filter that matches nothing.
// While a chosen target has no binary, or a scenario applies to no chosen target, 0 becomes 3.
[[nodiscard]] int RunAllTests();

namespace internal {

// What qa_add_lane() was told. Its generated source sets these before main().
struct LaneSettings {
  std::string name;
  std::string prefix;  // Of the QA Lanes installation.
  std::string folder;  // Of the CMakeLists.txt that declares it.
  std::string build_folder;
  std::string evidence_root;
  std::string known_defects;
  std::string allow_list;
  std::string budgets;
  std::string matrix;
  std::vector<void (*)()> preparations;  // They run before the scenarios are registered.
  std::vector<std::string> scenario_files;
  std::vector<std::string> target_folders;
  std::vector<std::string> default_targets;
  bool opt_in = false;
  bool untested_as_skipped = false;
  bool allow_not_applicable = false;
};
LaneSettings& Lane();
// Runs before main(). Under CTest it leaves a record that stands unless the scenario starts.
void RecordSelectedScenario();
// The preparation of a lane that has a matrix. It is in QaLanes::release.
void AdoptMatrix();
// That of a lane with YAML scenarios. It is in QaLanes::yaml.
void AdoptScenarioFiles();

}  // namespace internal
}  // namespace qa

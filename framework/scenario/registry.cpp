#include "scenario/registry.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "base/settings.h"
#include "base/text.h"
#include "drivers/drivers.h"
#include "qa/lane.h"
#include "scenario/early_exit.h"
#include "target/catalog.h"
#include "target/description.h"

namespace qa {
namespace {

using internal::Declaration;

bool IsAskedFor(const std::string& word) {
  const std::vector<std::string> asked = SplitList(Variable("QA_WITH"));
  return std::ranges::find(asked, word) != asked.end();
}

void CheckDeclaration(const Declaration& declaration) {
  const auto check = [&](const std::string& word, std::string_view what,
                         std::string_view punctuation) {
    const auto allowed = [&](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter >= 0x80 ||
             punctuation.find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (std::ranges::all_of(word, allowed)) return;
    throw InputError(fmt::format("{}:{}: the {} {} may hold only letters, digits and \"{}\"",
                                 declaration.place.file, declaration.place.line, what, Dump(word),
                                 punctuation));
  };
  if (!declaration.options.row.empty() && internal::Lane().matrix.empty()) {
    throw InputError(
        fmt::format("{}:{}: the scenario names a row, but qa_add_lane() was given no MATRIX",
                    declaration.place.file, declaration.place.line));
  }
  check(declaration.case_name, "case name", "_-");
  check(declaration.options.opt_in, "opt-in word", "_-");
  for (const std::string& tag : declaration.options.tags) check(tag, "tag", "_-.:");
  for (const std::string& socket : declaration.options.sockets)
    check(socket, "socket name", "_-.:/");
}

void CheckNeeds(const Catalog& catalog) {
  std::set<std::string> checked;
  for (const Declaration& declaration : Declarations()) {
    try {
      for (const std::string& need : declaration.options.needs) {
        if (checked.insert(need).second) catalog.check_capability(need);
      }
      for (const std::string& target : declaration.only_on) catalog.check_name(target);
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}:{}: {}", declaration.place.file, declaration.place.line, error.what()));
    }
  }
}

std::vector<Assignment> AssignmentsOf(const Declaration& declaration,
                                      const std::vector<Target>& chosen) {
  const ScenarioOptions& options = declaration.options;
  std::set<std::string> locks;
  for (const int port : options.ports) locks.insert(fmt::format("port:{}", port));
  for (const std::string& socket : options.sockets) locks.insert("socket:" + socket);
  const std::string name = declaration.suite + "." + declaration.name;
  Assignment scenario = {
      .scenario = name,
      .name = declaration.case_name.empty() ? name : name + "/" + declaration.case_name,
      .place = {declaration.place.file, declaration.place.line},
      .tags = options.tags,
      .needs = options.needs,
      .locks = {locks.begin(), locks.end()},
      .timeout = options.timeout,
      .network = options.network,
      .needs_namespaces = options.needs_namespaces,
      .needs_confinement = options.needs_confinement,
      .sections = declaration.sections,
      .only_on = declaration.only_on};
  if (options.runs == Runs::kWithoutTarget) return {std::move(scenario)};
  std::vector<Assignment> assignments = OnEachTarget(std::move(scenario), chosen);
  if (internal::Lane().allow_not_applicable && !assignments.front().target) {
    assignments.front().sections[kOptionalSection] = {
        {"kind", "optional"}, {"title", "Its lane allows it to apply to no chosen target"}};
  }
  return assignments;
}

void AddCommands(Assignment& assignment) {
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  const std::string filter = "--gtest_filter=" + assignment.name;
  assignment.command = {program, filter};
  assignment.mutant_command = {"env",
                               "--unset=GTEST_TOTAL_SHARDS",
                               "--unset=GTEST_SHARD_INDEX",
                               "--unset=GTEST_OUTPUT",
                               program,
                               "--gtest_repeat=1",
                               filter};
}

}  // namespace

void internal::Declare(Declaration declaration) {
  Lane();  // Arms the check that main() calls RunAllTests().
  GuardTheExit();
  Declarations().push_back(std::move(declaration));
}

std::vector<Declaration>& Declarations() {
  static std::vector<Declaration> declarations;
  return declarations;
}

std::vector<std::string> DeclaredNames() {
  std::set<std::string> names;
  for (const Declaration& one : Declarations()) {
    const std::string name = one.suite + "." + one.name;
    names.insert(name);
    if (!one.case_name.empty()) names.insert(name + "/" + one.case_name);
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> ScenarioTest::labels() const {
  std::vector<std::string> labels = {internal::Lane().name};
  if (assignment.target) labels.push_back("on:" + assignment.target->name());
  if (!declaration->options.opt_in.empty()) labels.push_back(declaration->options.opt_in);
  labels.insert(labels.end(), assignment.tags.begin(), assignment.tags.end());
  return labels;
}

bool LaneIsAskedFor() { return !internal::Lane().opt_in || IsAskedFor(internal::Lane().name); }

std::vector<ScenarioTest> AssignScenarios(const Catalog& catalog,
                                          const std::vector<Target>& chosen) {
  CheckNeeds(catalog);
  for (const Target& target : chosen) {
    try {
      DriverOf(target);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", target.description().file.string(), error.what()));
    }
  }
  std::vector<ScenarioTest> tests;
  std::set<std::string> names;
  for (const Declaration& declaration : Declarations()) {
    CheckDeclaration(declaration);
    if (!declaration.options.opt_in.empty() && !IsAskedFor(declaration.options.opt_in)) continue;
    for (Assignment& assignment : AssignmentsOf(declaration, chosen)) {
      if (!names.insert(assignment.name).second) {
        throw InputError(fmt::format("{}: a second scenario is named {}", assignment.place.text(),
                                     assignment.name));
      }
      tests.push_back({std::move(assignment), &declaration});
    }
  }
  return tests;
}

ScenarioTests RegisterScenarios(const Catalog& catalog, const std::vector<Target>& chosen) {
  ScenarioTests registered;
  for (ScenarioTest& one : AssignScenarios(catalog, chosen)) {
    AddCommands(one.assignment);
    const testing::TestInfo* test = one.declaration->register_test(
        one.assignment.name.substr(one.declaration->suite.size() + 1));
    registered.emplace(test, std::move(one));
  }
  return registered;
}

}  // namespace qa

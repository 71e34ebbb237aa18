// Pairs the rows of the lane's matrix with its scenarios.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "qa/lane.h"
#include "release/matrix.h"
#include "scenario/registry.h"

namespace qa {
namespace {

using internal::Declaration;

// Any row may be the one that installs the candidate, or have to wait for it.
constexpr Duration kInstallAllowance = std::chrono::minutes(10);

class RowWithoutScenario : public testing::Test {
  void TestBody() override {
    internal::Guarded(
        [] { Untested("no scenario drives this row of the matrix", Layer::kHarness); });
  }
};

void DeclareUndriven(const MatrixRow& row) {
  const std::string suite = internal::Lane().name + "_matrix";
  const internal::Place place = {internal::Lane().matrix.c_str(), row.line};
  std::string name = row.id;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  const auto register_test = [=](const std::string& test) {
    return testing::RegisterTest(suite.c_str(), test.c_str(), nullptr, nullptr, place.file,
                                 place.line,
                                 []() -> testing::Test* { return new RowWithoutScenario; });
  };
  internal::Declare(
      {suite, "Row", name, place, {.row = row.id, .runs = Runs::kWithoutTarget}, register_test});
}

[[noreturn]] void RefuseScenario(const Declaration& scenario, const std::string& cause) {
  throw InputError(fmt::format("{}:{}: {}.{} {}", scenario.place.file, scenario.place.line,
                               scenario.suite, scenario.name, cause));
}

}  // namespace

void internal::AdoptMatrix() {
  const std::filesystem::path file = Lane().matrix;
  const Matrix matrix = ReadMatrix(file);
  std::map<std::string, std::string> drivers;
  for (const Declaration& scenario : Declarations()) {
    if (scenario.options.row.empty())
      RefuseScenario(scenario, "names no row of " + file.string() + "; give it .row = \"<id>\"");
    const std::string name = scenario.suite + "." + scenario.name;
    const std::string& first = drivers.emplace(MatrixKey(scenario.options.row), name).first->second;
    if (first != name)
      RefuseScenario(
          scenario, fmt::format("names the row {}, as {} does", Dump(scenario.options.row), first));
  }
  std::map<std::string, const MatrixRow*> rows;
  for (const MatrixRow& row : matrix.rows) {
    rows[MatrixKey(row.id)] = &row;
    if (!drivers.contains(MatrixKey(row.id))) DeclareUndriven(row);
  }
  for (Declaration& scenario : Declarations()) {
    const auto row = rows.find(MatrixKey(scenario.options.row));
    if (row == rows.end())
      RefuseScenario(scenario, fmt::format("names the row {}, which {} lacks",
                                           Dump(scenario.options.row), file.string()));
    scenario.options.timeout += kInstallAllowance;
    scenario.sections["matrix"] = {
        {"kind", "matrix_row"},      {"title", file.filename()},
        {"columns", matrix.columns}, {"cells", row->second->cells},
        {"line", row->second->line}, {"rows_in_file", matrix.rows.size()}};
  }
}

}  // namespace qa

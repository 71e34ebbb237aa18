// A release lane on a small package that release_test.py makes.
#include <cstdlib>

#include "qa/lane.h"
#include "qa/release.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

std::string Given(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void WitnessTheNoteAndSpoilIt() {
  const Network network = Given("TEST_ONLINE").empty() ? Network::kLoopback : Network::kHost;
  const Installed package = Install({.name = "sample", .network = network}, Given("TEST_SINCE"));
  QA_WITNESS("the note", Scenario::sandbox().read(package.folder / "note.txt"), Eq("right"));
  Scenario::observe("files", package.files);
  Scenario::sandbox().write(package.folder / "note.txt", "spoilt");
}

QA_SCENARIO(Shipped, Content, .row = "content", .needs = {"package"}) {
  WitnessTheNoteAndSpoilIt();
}
QA_SCENARIO(Shipped, Fresh, .row = "Fresh", .needs = {"package"}) { WitnessTheNoteAndSpoilIt(); }

}  // namespace
}  // namespace qa

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (const char* matrix = std::getenv("TEST_MATRIX")) qa::internal::Lane().matrix = matrix;
  if (std::getenv("TEST_NO_MATRIX") != nullptr)
    qa::internal::Lane() = {.name = "shipped", .prefix = qa::internal::Lane().prefix};
  if (const char* row = std::getenv("TEST_FURTHER_ROW"))
    qa::internal::Declare({.suite = "Shipped", .name = "Further", .options = {.row = row}});
  return qa::RunAllTests();
}

#include "qa/scenario.h"

namespace {

QA_SCENARIO(Forms, Passes, .tags = {"quick"}, .runs = qa::Runs::kWithoutTarget) {
  sandbox().write("file", "text");
  QA_WITNESS("the file is there", sandbox().read("file"), testing::Eq("text"));
}

QA_SCENARIO(Forms, WitnessesNothing, .runs = qa::Runs::kWithoutTarget) {}

QA_SCENARIO(Forms, Fails, .runs = qa::Runs::kWithoutTarget) {
  QA_WITNESS("the file is there", sandbox().exists("file"), testing::IsTrue());
}

QA_SCENARIO(Forms, NeedsAGateway, .needs = {"telegram_gateway"}) {}

}  // namespace

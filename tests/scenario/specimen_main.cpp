// SPECIMEN_MAIN names a mistake for this main() to make. See false_green_test.py.
#include <cstdlib>
#include <string>

#include <gmock/gmock.h>

#include "qa/lane.h"

int main(int argc, char** argv) {
  const char* named = std::getenv("SPECIMEN_MAIN");
  const std::string mistake = named == nullptr ? "" : named;
  const bool listing = std::getenv("QA_LIST_AS") != nullptr;
  if (mistake == "returns" || (mistake == "returns when run" && !listing)) return 0;
  if (mistake == "vanishes when run" && !listing) std::_Exit(0);
  if (const char* file = std::getenv("SPECIMEN_DEFECTS")) qa::internal::Lane().known_defects = file;
  testing::InitGoogleMock(&argc, argv);
  const int code = qa::RunAllTests();
  return mistake == "drops the code" ? 0 : code;
}

#include <gmock/gmock.h>

#include "qa/lane.h"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  return qa::RunAllTests();
}

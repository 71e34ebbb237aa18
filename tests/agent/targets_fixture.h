#pragma once

#include <gmock/gmock.h>

#include "drivers/drivers.h"
#include "support/caller_variable.h"
#include "support/message_of.h"
#include "support/scratch.h"
#include "target/catalog.h"

namespace qa::test {

// A folder of target files beside the shipped ones.
class Targets : public testing::Test {
 protected:
  Catalog catalog() const { return Catalog({BuildDir()}, DriverFeatures, {folder.path()}); }
  Target load(std::string_view json, const std::string& name = "mine") const {
    folder.write(name + "/target.json", json);
    return catalog().load(name);
  }
  std::string refusal(std::string_view json) const {
    std::string message = MessageOf<InputError>([&] { load(json); });
    EXPECT_THAT(message, testing::HasSubstr("/mine/"));
    return message;
  }

  const Scratch folder;
  const CallerVariable no_further_folders{"QA_TARGET_PATH", ""};
};

}  // namespace qa::test

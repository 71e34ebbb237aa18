// What one action of the model came to. Agent::results() gives them.
//
//   QA_WITNESS("the second call was refused", agent().results(model).at(1).failed(), IsTrue());
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "qa/mock/request.h"

namespace qa {

struct ActionResult {
  std::string tool;  // The agent's own name for it.
  std::string text;  // As the model got it, without the frame that the target file names.
  std::vector<mock::Image> images;
  // From a flag, status or exit code of the agent, never from its words. Empty if it gave none.
  std::optional<bool> failure;

  // A scenario that asks this in vain does not pass.
  bool failed() const;
};
void to_json(Json& json, const ActionResult& result);
void PrintTo(const ActionResult& result, std::ostream* out);

}  // namespace qa

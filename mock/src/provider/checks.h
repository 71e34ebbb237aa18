// What a real model could not have replied.
#pragma once

#include "script/step.h"

namespace qa::mock {

struct ReplyCheck {
  std::vector<Violation> violations;
  std::vector<std::string> gaps;  // The parts of a schema that could not be applied.
};

// A strict schema lists what is optional as required and nullable, and a real model then sends
// null.
void SendNullForWhatIsLeftOut(Reply& reply, const Request& request);
// Holds the step against the request's tools, their schemas and its tool choice.
ReplyCheck CheckReply(const Step::Data& step, const Request& request);

}  // namespace qa::mock

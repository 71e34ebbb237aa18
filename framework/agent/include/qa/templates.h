// Texts that a user or a client sends in the agent's own form.
//
//   agent().run(FromTemplate(agent(), "skill_prompt", {{"name", "review"}}));
#pragma once

#include <string>

#include "qa/agent.h"

namespace qa {

// Fills one of the target file's "templates", in which ${dollar} is a dollar sign that can stand
// before a placeholder. Throws InputError if there is none of that name.
std::string FromTemplate(const Agent& agent, const std::string& name,
                         const Json& values = Json::object());

}  // namespace qa

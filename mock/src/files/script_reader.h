// From the JSON of script files and cassettes to steps and matchers.
#pragma once

#include <filesystem>

#include "qa/mock/provider.h"

namespace qa::mock {

// The file in its full form, with a name and a "match" for each conversation. Throws InputError.
Json ReadScript(const std::filesystem::path& file);
// Throws InputError, naming the file and `place`, unless it is a valid step.
void CheckStep(const Json& step, const std::filesystem::path& file, const std::string& place);

// These two take what has been checked.
Matcher MatcherFrom(const Json& match);
// What the step says, without its captures and without what governs its delivery.
Step ContentOf(const Json& step);

}  // namespace qa::mock

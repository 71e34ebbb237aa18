// Placeholders for what differs from run to run, so that a recording fits the next run too.
#pragma once

#include "qa/mock/cassette.h"

namespace qa::mock {

using Replacements = std::vector<std::pair<std::string, std::string>>;

// Changes each string, and each key, of the value.
Json MapStrings(const Json& value, const std::function<std::string(const std::string&)>& change);
// In one pass: what was put in is not searched again. Of two texts that start at one place, the
// longer is replaced, and of equal ones the first.
Json Replace(const Json& value, const Replacements& replacements);

// From text to placeholder: {{qa:NAME}} for each alias, {{qa:id:N}} for the Nth id in the request,
// and {{qa:credential:N}} for the Nth credential of a URL in it.
Replacements Placeholders(const Request& request, const Aliases& aliases);
// For what is only compared: the aliases, and {{qa:id}} for every id and date.
Json Normalise(const Json& value, const Aliases& aliases);

}  // namespace qa::mock

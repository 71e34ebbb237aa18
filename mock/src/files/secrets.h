// A reply goes into a cassette without its secrets, and must come out as it went in.
#pragma once

#include "files/aliasing.h"
#include "qa/mock/redactor.h"

namespace qa::mock {

// The step with its Placeholders(), and with {{qa:$NAME:CHECK}} for the secret of a variable or a
// header. CHECK is too short to give the secret away. What else the redactor knows becomes
// {{qa:$}}.
Json Generalise(const Json& step, const Request& request, const Aliases& aliases,
                const Redactor& redactor);

// The reverse, for another run's request. Says in `lacking` what it could not put back.
Json Specialise(const Json& step, const Request& request, const Aliases& aliases,
                std::string& lacking);

}  // namespace qa::mock

#pragma once

#include <string>

#include "qa/mock/json.h"

namespace qa::test {

// The overview of a report.html, with what it refers to on the shelf put in place.
Json PageData(const std::string& page);

}  // namespace qa::test

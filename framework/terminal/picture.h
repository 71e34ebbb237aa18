#pragma once

#include <string>

#include "qa/screen.h"

namespace qa {

// An SVG of the screen, in the viewer's own monospace font.
std::string Picture(const Screen& screen);

}  // namespace qa

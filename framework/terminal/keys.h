#pragma once

#include <string_view>

#include <vterm.h>

namespace qa {

// Has the terminal send a key, named as for Terminal::press(). Throws InputError if it is unknown.
void PressKey(VTerm* terminal, std::string_view name);

}  // namespace qa

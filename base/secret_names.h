// Tells a secret from a setting by the words of its name.
#pragma once

#include <string_view>

namespace qa::mock {

// IsSecretName(name), unless the value is empty, a switch, a quantity or the path of a file.
bool IsSecretValue(std::string_view name, std::string_view value);

}  // namespace qa::mock

// Reads which packages a package.json or a lock file names.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "gates/origin.h"

namespace qa::gates {

// The origins of each version: a lock file may have several copies, and a package.json says none.
using Versions = std::map<std::string, std::vector<Origin>>;
// A package behind an alias goes by its real name.
using Packages = std::map<std::string, Versions>;

// Whether the file's name is that of a package.json or a lock file.
bool ListsPackages(const std::string& path);
// Throws InputError if `text` is not what the file's name promises.
Packages ReadPackages(const std::string& path, const std::string& text);

}  // namespace qa::gates

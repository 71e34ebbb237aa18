// The versions of its host that a candidate admits.
#pragma once

#include <filesystem>

#include "release/npm_sandbox.h"

namespace qa {

// For the peer dependency of the package in `folder` that the host pins: {"package", "range"},
// with "versions", or with "unlisted" and why. Null if there is no
// such dependency.
Json HostWindow(const NpmSite& site, const std::filesystem::path& folder);

}  // namespace qa

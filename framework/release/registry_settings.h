// How the caller reaches a registry, once with its credentials and once without.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "qa/mock/redactor.h"
#include "qa/sandbox.h"

namespace qa {

struct NpmSettings {
  Variables variables;
  std::string npmrc;
  std::vector<std::filesystem::path> files;  // Of the host, named in `npmrc`.

  bool operator==(const NpmSettings&) const = default;
};

struct RegistrySettings {
  NpmSettings whole;
  NpmSettings anonymous;

  bool has_credentials() const { return whole != anonymous; }
};

// Reads the global and the user's npmrc of the npm beside `node`, and the variables for registries,
// proxies and certificates. Tells `redactor` each credential.
RegistrySettings CallersRegistrySettings(const std::filesystem::path& node,
                                         mock::Redactor& redactor);

}  // namespace qa

// Scripts as JSON files; docs/mock.md has the format. Link QaLanes::mock_files.
#pragma once

#include <filesystem>

#include "qa/mock/provider.h"

namespace qa::mock {

// Adds the file's conversations to the provider. Throws InputError with the place of a mistake,
// and has then added nothing.
void LoadScript(Provider& provider, const std::filesystem::path& file);

}  // namespace qa::mock

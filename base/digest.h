#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace qa {

// In lower-case hex.
std::string Sha256(std::string_view bytes);
// The same, in bounded memory. Throws HarnessError if `file` is no readable, regular file.
std::string Sha256OfFile(const std::filesystem::path& file);
// The bytes of the digest. `algorithm` is OpenSSL's name for it, such as "SHA1".
std::string ComputeRawDigest(const char* algorithm, std::string_view bytes);

}  // namespace qa

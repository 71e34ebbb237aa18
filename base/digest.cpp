#include "base/digest.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <memory>

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "base/files.h"
#include "qa/errors.h"

namespace qa {
namespace {

class Hash {
 public:
  Hash() { check(EVP_DigestInit(context_.get(), EVP_sha256())); }

  void add(std::string_view bytes) {
    check(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
  }

  std::string hex() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    check(EVP_DigestFinal(context_.get(), digest.data(), nullptr));
    std::string text;
    for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
    return text;
  }

 private:
  static void check(int result) {
    if (result != 1) throw HarnessError("OpenSSL cannot compute a SHA-256");
  }

  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free};
};

}  // namespace

std::string Sha256(std::string_view bytes) {
  Hash hash;
  hash.add(bytes);
  return hash.hex();
}

std::string ComputeRawDigest(const char* algorithm, std::string_view bytes) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), &size, EVP_get_digestbyname(algorithm),
                 nullptr) != 1) {
    throw HarnessError(fmt::format("OpenSSL cannot compute a {} digest", algorithm));
  }
  return {digest.begin(), digest.begin() + size};
}

std::string Sha256OfFile(const std::filesystem::path& file) {
  const std::string action = "cannot read " + file.string();
  const Descriptor in(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!in) ThrowErrno(action);
  if (!std::filesystem::is_regular_file(file)) throw HarnessError(action + ": not a regular file");
  Hash hash;
  std::array<char, 1 << 16> buffer;
  while (const ssize_t size = TEMP_FAILURE_RETRY(read(in.get(), buffer.data(), buffer.size()))) {
    if (size < 0) ThrowErrno(action);
    hash.add({buffer.data(), static_cast<std::size_t>(size)});
  }
  return hash.hex();
}

}  // namespace qa

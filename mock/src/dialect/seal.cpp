#include "dialect/seal.h"

#include "base/digest.h"
#include "base/pattern.h"

namespace qa::mock {
namespace {

constexpr std::size_t kSealLength = 24;

}  // namespace

std::string Seal(std::string_view subject) { return Sha256(subject).substr(0, kSealLength); }

std::string Sealed(std::string_view subject) { return Seal(subject) + Seal(Seal(subject)); }

bool IsSealed(std::string_view text) {
  return text.size() == 2 * kSealLength && text.ends_with(Seal(text.substr(0, kSealLength)));
}

bool SignsCalls(const std::string& model) {
  static const Pattern kFromThree(R"(gemini-([3-9]|[1-9]\d)\b)");
  return kFromThree.find(model).has_value();
}

}  // namespace qa::mock

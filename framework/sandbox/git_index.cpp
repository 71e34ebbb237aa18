#include "sandbox/git_index.h"

#include <algorithm>
#include <stdexcept>

#include "base/digest.h"
#include "base/files.h"
#include "base/pattern.h"

namespace qa {
namespace {

constexpr std::size_t kIndexHeaderBytes = 12;
constexpr std::size_t kEntryStatBytes = 40;
// Bits of the first byte of an entry's flags.
constexpr unsigned kAssumeValidFlag = 0x80;
constexpr unsigned kExtendedFlag = 0x40;

std::size_t ReadBigEndian32(std::string_view bytes) {
  std::size_t value = 0;
  for (const unsigned char byte : bytes.substr(0, 4)) value = value << 8 | byte;
  return value;
}

// Advances `offset`. Throws std::out_of_range at the end of `index`.
std::size_t ReadVarint(const std::string& index, std::size_t& offset) {
  for (std::size_t value = 0;; ++value) {
    const auto byte = static_cast<unsigned char>(index.at(offset++));
    value = value << 7 | (byte & 0x7FU);
    if ((byte & 0x80U) == 0) return value;
  }
}

// Returns whether any entry matched. Throws std::out_of_range if `index` is truncated.
bool SetAssumeValidFlags(std::string& index, std::size_t hash_bytes,
                         const std::set<std::string>& paths) {
  const std::size_t version = ReadBigEndian32(std::string_view(index).substr(4));
  if (version < 2 || version > 4) return false;
  bool changed = false;
  std::string path;
  std::size_t start = kIndexHeaderBytes;
  for (std::size_t count = ReadBigEndian32(std::string_view(index).substr(8)); count > 0; --count) {
    const std::size_t flags_offset = start + kEntryStatBytes + hash_bytes;
    const auto flags = static_cast<unsigned char>(index.at(flags_offset));
    std::size_t offset = flags_offset + ((flags & kExtendedFlag) != 0 ? 4 : 2);
    // Version 4 stores how much of the previous path to remove, and pads no entry.
    path.erase(version == 4 ? path.size() - ReadVarint(index, offset) : 0);
    const std::size_t end = std::min(index.find('\0', offset), index.size());
    path.append(index, offset, end - offset);
    start = version == 4 ? end + 1 : start + (end - start + 8) / 8 * 8;
    if (!paths.contains(path)) continue;
    index[flags_offset] = static_cast<char>(flags | kAssumeValidFlag);
    changed = true;
  }
  return changed;
}

}  // namespace

void MarkAssumeUnchanged(const std::filesystem::path& git_directory,
                         const std::set<std::string>& paths) {
  static const Pattern kSha256Format(R"((?im)^\s*objectformat\s*=\s*sha256)");
  const bool is_sha256 = kSha256Format.find(ReadFile(git_directory / "config")).has_value();
  const std::size_t hash_bytes = is_sha256 ? 32 : 20;
  std::string index = ReadFile(git_directory / "index");
  if (!index.starts_with("DIRC") || index.size() < kIndexHeaderBytes + hash_bytes) return;
  index.resize(index.size() - hash_bytes);
  try {
    if (!SetAssumeValidFlags(index, hash_bytes, paths)) return;
  } catch (const std::out_of_range&) {
    return;  // Git itself reports a damaged index.
  }
  ReplaceFile(git_directory / "index",
              index + ComputeRawDigest(is_sha256 ? "SHA256" : "SHA1", index));
}

}  // namespace qa

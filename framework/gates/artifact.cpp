#include "gates/artifact.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstring>
#include <fstream>
#include <memory>

#include <fmt/core.h>

#include "qa/mock/json.h"

namespace qa::gates {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLargestFile = std::uintmax_t{1} << 30;

void CheckSize(std::uintmax_t size, const std::string& name) {
  if (size > kLargestFile) throw InputError(name + ": a gate reads no file of over 1 GiB");
}

std::string ContentOf(const fs::path& file) {
  const std::uintmax_t size = fs::file_size(file);
  CheckSize(size, file);
  std::string content(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(content.data(), std::ssize(content))) {
    throw InputError(fmt::format("{}: cannot read it: {}", file.string(), std::strerror(errno)));
  }
  return content;
}

void VisitFolder(const fs::path& folder, const fs::path& prefix,
                 const std::vector<std::string>& skipped, const FileVisitor& visit) {
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    const fs::path name = entry.path().filename();
    if (std::ranges::count(skipped, name.native()) > 0) continue;
    if (entry.is_symlink()) {
      visit({prefix / name, "link to " + fs::read_symlink(entry).string()});
    } else if (entry.is_directory()) {
      VisitFolder(entry, prefix / name, skipped, visit);
    } else if (entry.is_regular_file()) {
      visit({prefix / name, ContentOf(entry)});
    }
  }
}

// libarchive converts names to the thread's locale, and drops those that do not fit it.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  static inline const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t previous_ = uselocale(kUtf8);
};

class ArchiveReader {
 public:
  explicit ArchiveReader(const ArtifactFile& file) : name_(file.path) {
    archive_read_support_filter_all(archive_.get());
    archive_read_support_format_tar(archive_.get());
    archive_read_support_format_zip(archive_.get());
    check(archive_read_open_memory(archive_.get(), file.content.data(), file.content.size()));
  }

  // Moves to the next entry that is no folder. False at the end.
  bool next() {
    while (check(archive_read_next_header(archive_.get(), &entry_)) != ARCHIVE_EOF) {
      if (archive_entry_pathname(entry_) == nullptr) check(ARCHIVE_FATAL);
      if (archive_entry_filetype(entry_) != AE_IFDIR) return true;
    }
    return false;
  }

  std::string path() const { return fs::path(archive_entry_pathname(entry_)).lexically_normal(); }

  std::string content() {
    if (const char* target = archive_entry_symlink(entry_)) return std::string("link to ") + target;
    if (const char* twin = archive_entry_hardlink(entry_)) return std::string("same as ") + twin;
    CheckSize(archive_entry_size(entry_), name_ + ": " + path());
    std::string content;
    std::array<char, 1 << 16> buffer;
    while (const auto size = archive_read_data(archive_.get(), buffer.data(), buffer.size())) {
      if (size < 0) check(ARCHIVE_FATAL);
      CheckSize(content.append(buffer.data(), size).size(), name_);
    }
    return content;
  }

 private:
  int check(int status) const {
    if (status >= ARCHIVE_WARN) return status;
    const char* cause = archive_error_string(archive_.get());
    throw InputError(fmt::format("{}: cannot read the archive: {}", name_,
                                 cause == nullptr ? "it is damaged" : cause));
  }

  Utf8Locale locale_;
  std::string name_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(),
                                                                  archive_read_free};
  archive_entry* entry_ = nullptr;
};

constexpr std::string_view kNpmFolder = "package/";

bool IsNpmTarball(const ArtifactFile& file) {
  for (ArchiveReader reader(file); reader.next();) {
    if (!reader.path().starts_with(kNpmFolder)) return false;
  }
  return true;
}

}  // namespace

bool IsArchiveName(std::string_view name) {
  constexpr std::array kEndings = {".tgz",     ".tar",     ".tar.gz", ".tar.xz",
                                   ".tar.bz2", ".tar.zst", ".zip",    ".vsix"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return name.ends_with(ending); });
}

void VisitArchive(const ArtifactFile& archive, const FileVisitor& visit) {
  const std::size_t prefix = IsNpmTarball(archive) ? kNpmFolder.size() : 0;
  for (ArchiveReader reader(archive); reader.next();) {
    visit({reader.path().substr(prefix), reader.content()});
  }
}

void VisitArtifact(const fs::path& artifact, const std::vector<std::string>& skipped,
                   const FileVisitor& visit) try {
  if (fs::is_directory(artifact)) {
    VisitFolder(artifact, {}, skipped, visit);
  } else if (IsArchiveName(artifact.native())) {
    VisitArchive({artifact, ContentOf(artifact)}, visit);
  } else {
    visit({artifact.filename(), ContentOf(artifact)});
  }
} catch (const fs::filesystem_error& error) {
  throw InputError(
      fmt::format("{}: cannot read it: {}", error.path1().string(), error.code().message()));
}

}  // namespace qa::gates

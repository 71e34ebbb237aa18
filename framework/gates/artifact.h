// Reads the files of a folder, an archive or a single file in one way. Faults throw InputError.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace qa::gates {

struct ArtifactFile {
  std::string path;     // Relative. In an npm tarball, without the leading "package/".
  std::string content;  // For a symbolic link, "link to <target>": links are never followed.
};
using FileVisitor = std::function<void(const ArtifactFile&)>;

// By its ending: .tgz, .tar.gz, .zip and the like.
bool IsArchiveName(std::string_view name);
void VisitArchive(const ArtifactFile& archive, const FileVisitor& visit);
// In a folder, leaves out the entries with one of the `skipped` names.
void VisitArtifact(const std::filesystem::path& artifact, const std::vector<std::string>& skipped,
                   const FileVisitor& visit);

}  // namespace qa::gates

#include "target/locate.h"

#include <unistd.h>

#include "base/paths.h"
#include "base/placeholders.h"
#include "base/settings.h"
#include "base/text.h"

namespace qa {

namespace fs = std::filesystem;

fs::path FindOnPath(const std::string& name, const std::string& folders) {
  for (const fs::path folder : SplitList(folders, ":")) {
    const fs::path file = folder / name;
    if (access(file.c_str(), X_OK) == 0 && is_regular_file(file)) return fs::absolute(file);
  }
  return {};
}

std::string AnchoredAt(const fs::path& folder, const std::string& binary) {
  const bool relative = binary.find('/') != std::string::npos && binary.find_first_of("/~$") != 0;
  return relative ? Bind("${folder}/" + binary, "folder", folder).get<std::string>() : binary;
}

fs::path LocatePattern(const std::string& pattern) {
  const fs::path literal = LocateTyped(pattern);
  // Only * is a wildcard: the other special characters may be in the name of the user's folders.
  std::string escaped;
  for (const char letter : literal.string()) {
    if (letter == '[' || letter == '?' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  const std::vector<fs::path> matches = Glob(escaped);
  return matches.empty() ? literal : matches.front();
}

fs::path LocateTyped(const std::string& typed) {
  const bool bare = typed.find('/') == std::string::npos;
  const fs::path found = bare ? FindOnPath(typed, Variable("PATH")) : fs::path();
  return found.empty() ? UserPath(typed) : found;
}

}  // namespace qa

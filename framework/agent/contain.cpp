#include "agent/contain.h"

#include <algorithm>
#include <iterator>

#include "base/placeholders.h"
#include "base/settings.h"
#include "process/view.h"
#include "qa/json_pattern.h"
#include "qa/target_spec.h"
#include "target/description.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// "~/x" is in each real home, and "${NAME}/x" is where the caller's variable points, if it is set.
std::vector<fs::path> RealPaths(const Json& patterns) {
  std::vector<fs::path> paths;
  for (const Json& pattern : patterns) {
    Json variables = Json::object();
    for (const std::string& name : PlaceholdersIn(pattern)) variables[name] = Variable(name);
    if (std::ranges::any_of(variables, [](const Json& value) { return TextAt(value, "").empty(); }))
      continue;
    const std::string path = Expand(pattern, variables);
    if (path.starts_with("~/")) {
      for (const fs::path& home : RealHomes()) paths.push_back(home / path.substr(2));
    } else {
      paths.push_back(UserPath(path));
    }
  }
  return paths;
}

// What may be absolute paths in the texts of `part`.
std::vector<fs::path> PathsAmong(const Json& part) {
  std::vector<fs::path> paths;
  const Json leaves = part.flatten();
  for (const Json& value : leaves) {
    const std::string text = TextAt(value, "");
    std::ranges::copy(PathsIn(text), std::back_inserter(paths));
    if (text.starts_with('/')) paths.emplace_back(text);
  }
  return paths;
}

// A target that is extended refers to its own files with ${target_dir}. Empty for any other path.
fs::path TargetFolderOf(fs::path path, const fs::path& file_name) {
  std::error_code unreachable;
  while (path.has_relative_path() && !fs::exists(path / file_name, unreachable)) {
    path = path.parent_path();
  }
  return path.has_relative_path() ? path : fs::path();
}

void Append(std::vector<fs::path>& list, const std::vector<fs::path>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

void Contain(const Target& target, Containment& containment) {
  const Target::Description& description = target.description();
  const TargetSpec& spec = target.spec();
  const auto bound = [&](const Json& part) { return Bind(part, "install", description.install); };
  Append(containment.protected_folders, RealPaths(spec.protected_folders));
  Append(containment.protected_files, RealPaths(spec.protected_files));
  std::ranges::copy(spec.outside_paths, std::back_inserter(containment.outside_paths));

  for (const Json& pattern : bound(spec.visible)) {
    // Of several homes only the first, which is HOME.
    const std::vector<fs::path> paths = RealPaths(Json::array({pattern}));
    if (!paths.empty()) containment.visible.push_back(paths.front());
  }
  containment.folders.push_back(description.file.parent_path());
  if (!description.install.empty()) containment.folders.push_back(description.install);
  containment.programs.push_back(target.binary());
  for (const Json& path : bound(spec.required_paths)) {
    containment.programs.emplace_back(path.get<std::string>());
  }

  // What "path" and "links" name is shown once it is in the sandbox's PATH, or linked.
  Json settings = Json::array();
  const auto add = [&](const SettingsSpec& more) {
    settings.push_back(Json::array({more.environment, more.flags, more.files}));
  };
  add(spec.settings);
  for (const auto& [name, option] : spec.options) add(option);
  for (const auto& [name, arguments] : spec.commands) settings.push_back(arguments);
  for (const fs::path& path : PathsAmong(bound(settings))) {
    containment.mentioned.push_back(path);
    containment.folders.push_back(TargetFolderOf(path, description.file.filename()));
  }
}

}  // namespace qa

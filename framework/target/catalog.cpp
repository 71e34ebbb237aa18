#include "target/catalog.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "base/placeholders.h"
#include "base/settings.h"
#include "base/text.h"
#include "qa/json_pattern.h"
#include "target/description.h"
#include "target/locate.h"
#include "target/pins.h"
#include "target/read_spec.h"
#include "target/target_check.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTargetFile = "target.json";
constexpr std::size_t kLargestTargetFile = std::size_t{1} << 20;

// Names become parts of test names, labels and variables.
void CheckTargetName(const std::string& name) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
  if (name.empty() || name.front() == '.' ||
      name.find_first_not_of(kAllowed) != std::string::npos) {
    throw InputError(
        fmt::format("{} is no target name: use letters, digits, '-', '_' and '.', and put its "
                    "parent folder in QA_TARGET_PATH",
                    Dump(name)));
  }
}

// An exact one: a tag or a range would be another version tomorrow, under the same name.
std::string VersionIn(const std::string& name) {
  if (WithoutVersion(name) == name) return "";
  static const Pattern kExact(R"(\d+\.\d+\.\d+(?:-[0-9A-Za-z.-]+)?)");
  std::string version = name.substr(name.find('@') + 1);
  if (!kExact.match(version))
    throw InputError(
        fmt::format("{}: give an exact version after the @, such as 1.2.3", Dump(name)));
  return version;
}

Json ReadTargetFile(const fs::path& file) { return ReadJsonFile(file, kLargestTargetFile); }

// A broken file is reported when its target is chosen, and is no reason to stop before.
Json PeekAt(const fs::path& file) {
  try {
    return ReadTargetFile(file);
  } catch (const InputError&) {
    return {};
  }
}

std::vector<fs::path> TargetFilesIn(const std::vector<fs::path>& folders) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const fs::path& folder : folders) {
    for (const fs::directory_entry& entry : Entries(folder)) {
      if (fs::exists(entry.path() / kTargetFile, unreadable))
        files.push_back(entry.path() / kTargetFile);
    }
  }
  return files;
}

// Gives the file's own folder to each path that starts there.
Json Anchored(Json own, const fs::path& folder) {
  own = Bind(own, "target_dir", folder);
  if (At(own, "/binary").is_string()) own["binary"] = AnchoredAt(folder, own["binary"]);
  if (!At(own, "/visible").is_array()) return own;
  for (Json& path : own["visible"]) {
    if (path.is_string() && TextAt(path, "").find_first_of("/~$") != 0)
      path = AnchoredAt(folder, "./" + TextAt(path, ""));
  }
  return own;
}

}  // namespace

// A target file on top of those that it extends.
struct Catalog::Merged {
  fs::path file;
  Json definition;
  std::map<std::string, std::string> lacks;
  bool is_abstract = false;
  // Checking is a fifth of the harness's time for a scenario. Our tests check the shipped files.
  bool shipped = true;
  fs::path pinning_folder;
  std::string pinned_as;  // What the installer calls that folder.
  std::string install_command;

  void patch(const Json& own, const std::string& name) {
    const Json& mentioned = At(own, "/capabilities");
    const bool drops_all = own.contains("capabilities") && mentioned.is_null();
    for (const std::string& capability :
         KeysOf(drops_all ? At(definition, "/capabilities") : mentioned)) {
      lacks.erase(capability);
      if (drops_all || mentioned.at(capability).is_null())
        lacks[capability] =
            fmt::format("The file of {} removes the capability {}.", name, capability);
    }
    for (const auto& lack : At(own, "/lacks").items()) {
      lacks.erase(lack.key());
      if (lack.value().is_string()) lacks[lack.key()] = lack.value();
    }
    is_abstract = At(own, "/abstract") == true;
    definition.merge_patch(own);
  }
};

Installation Installation::AroundThisProgram() {
  return {fs::read_symlink("/proc/self/exe").parent_path().parent_path()};
}

Catalog::Catalog(Installation installation, FeaturesOf features_of,
                 const std::vector<fs::path>& folders)
    : installation_(std::move(installation)), features_of_(features_of) {
  for (const std::string& typed : SplitList(Variable("QA_TARGET_PATH"), ":")) {
    folders_.push_back(UserPath(typed));
    if (!fs::is_directory(folders_.back())) {
      throw InputError(fmt::format("{}: QA_TARGET_PATH names it, but it is no folder",
                                   folders_.back().string()));
    }
  }
  folders_.insert(folders_.end(), folders.begin(), folders.end());
  folders_.push_back(installation_.targets());
}

fs::path Catalog::folder_of(const std::string& name, const std::vector<fs::path>& chain) const {
  CheckTargetName(name);
  // Passing over the files of the chain lets a team's "codex" extend the shipped "codex".
  const auto holder = std::ranges::find_if(folders_, [&](const fs::path& folder) {
    const fs::path file = folder / name / kTargetFile;
    return fs::exists(file) && std::ranges::find(chain, fs::canonical(file)) == chain.end();
  });
  if (holder == folders_.end()) {
    const std::vector<std::string> known = names();
    if (!chain.empty() && std::ranges::find(known, name) != known.end()) {
      throw InputError(
          fmt::format("{}: \"extends\": \"{}\" leads in a circle", chain.back().string(), name));
    }
    throw InputError(
        fmt::format("{}unknown target \"{}\": there is no {}/{} in {}; known targets: {}",
                    chain.empty() ? "" : chain.back().string() + ": extends an ", name, name,
                    kTargetFile, Dump(folders_), Dump(known)));
  }
  return *holder / name;
}

Catalog::Merged Catalog::merge(const std::string& name, std::vector<fs::path> chain) const {
  const fs::path found = folder_of(name, chain);
  const bool shipped = found.parent_path() == installation_.targets();
  const fs::path folder = fs::canonical(found);
  const fs::path file = folder / kTargetFile;
  const Json own = ReadTargetFile(file);
  CheckTargetHeader(own, file);

  chain.push_back(fs::canonical(file));
  Merged merged = own.contains("extends") ? merge(own["extends"], chain) : Merged();
  merged.file = file;
  merged.shipped = merged.shipped && shipped;
  merged.patch(Anchored(own, folder), name);
  if (!shipped) {
    CheckTargetSchema(merged.definition, file);
    CheckPins(folder);
  }
  if (PinsPackages(folder)) {
    merged.pinning_folder = folder;
    merged.pinned_as = shipped ? name : folder.string();
    merged.install_command.clear();
  }
  if (own.contains("install_command")) merged.install_command = TextAt(own, "/install_command");
  return merged;
}

Target Catalog::load(const std::string& name) const {
  const std::string version = VersionIn(name);
  Merged merged = merge(WithoutVersion(name), {});
  const fs::path& file = merged.file;
  const bool pinned = !merged.pinning_folder.empty();
  if (!pinned && !version.empty()) {
    throw InputError(fmt::format("{}: it pins no package, so there is no version to choose in {}",
                                 file.string(), name));
  }
  const fs::path install = pinned ? InstallFolder(merged.pinning_folder, version) : fs::path();
  if (pinned && (merged.install_command.empty() || !version.empty())) {
    merged.install_command = ShellQuote(installation_.installer().string()) + " " +
                             ShellQuote(merged.pinned_as + (version.empty() ? "" : "@" + version));
  }
  if (merged.is_abstract) {
    throw InputError(fmt::format("{}: {} is an abstract base; choose a target that extends it",
                                 file.string(), name));
  }
  if (!merged.shipped) CheckTarget(merged.definition, file);
  const std::string replacement = Variable(VariableFor(name, "BIN"));
  const fs::path binary =
      replacement.empty()
          ? LocatePattern(Expand(merged.definition.at("binary"), {{"install", install}}))
          : LocateTyped(replacement);
  try {
    std::optional<Features> features = features_of_(ReadSpec(merged.definition, file));
    Capabilities capabilities(std::move(merged.definition), std::move(merged.lacks),
                              std::move(features));
    if (!merged.shipped) capabilities.check();
    return Target(std::make_shared<Target::Description>(
        Target::Description{name, file, install, merged.install_command, binary,
                            !replacement.empty(), std::move(capabilities), installation_.tap()}));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

void Catalog::check_capability(const std::string& name) const {
  if (FindCapability(name) != nullptr) return;
  std::vector<std::string> known = VocabularyNames();
  for (const fs::path& file : TargetFilesIn(folders_)) {
    const Json own = PeekAt(file);
    for (const char* section : {"/capabilities", "/lacks"})
      std::ranges::move(KeysOf(At(own, section)), std::back_inserter(known));
  }
  if (std::ranges::count(known, name) > 0) return;
  const std::string hint = DidYouMean(name, known);
  throw InputError(fmt::format(
      "unknown capability \"{}\"{}", name,
      hint.empty() ? ": no target declares it; `qa-lanes capabilities` lists those that exist"
                   : hint));
}

std::vector<Target> Catalog::chosen(const std::vector<std::string>& defaults) const {
  std::vector<std::string> wanted = SplitList(Variable("QA_TARGETS"));
  if (wanted.empty()) wanted = defaults;
  if (wanted.empty()) wanted = {"codex", "pi"};
  std::vector<Target> targets;
  targets.reserve(wanted.size());
  for (const std::string& name : wanted) targets.push_back(load(name));
  return targets;
}

std::vector<std::string> Catalog::names() const {
  std::set<std::string> found;
  for (const fs::path& file : TargetFilesIn(folders_)) {
    if (At(PeekAt(file), "/abstract") != true) found.insert(file.parent_path().filename());
  }
  return {found.begin(), found.end()};
}

std::vector<std::string> Catalog::folder_names() const {
  std::vector<std::string> found;
  for (const fs::path& file : TargetFilesIn(folders_))
    found.push_back(file.parent_path().filename());
  return found;
}

std::vector<std::string> Catalog::binary_variables() const {
  std::vector<std::string> variables = folder_names();
  for (std::string& name : variables) name = VariableFor(name, "BIN");
  return variables;
}

void Catalog::check_name(const std::string& name) const {
  const std::vector<std::string> known = folder_names();
  if (std::ranges::count(known, name) == 0)
    throw InputError(fmt::format("unknown target {}{}", Dump(name), DidYouMean(name, known)));
}

std::string WithoutVersion(const std::string& name) { return name.substr(0, name.find('@')); }

bool NamedByUser(const Target& target) {
  const std::vector<std::string> named = SplitList(Variable("QA_TARGETS"));
  return target.description().binary_replaced ||
         std::ranges::find(named, target.name()) != named.end();
}

}  // namespace qa

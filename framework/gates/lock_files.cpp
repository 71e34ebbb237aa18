#include "gates/lock_files.h"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "base/text.h"
#include "qa/json_pattern.h"
#include "qa/mock/json.h"

namespace qa::gates {
namespace {

void Expect(bool holds, const std::string& otherwise) {
  if (!holds) throw InputError(otherwise);
}

// "@scope/name@1.0.0" is "@scope/name" and "1.0.0".
std::pair<std::string, std::string> SplitAtVersion(const std::string& descriptor) {
  const std::size_t at = descriptor.find('@', 1);
  return {descriptor.substr(0, at), at == std::string::npos ? "" : descriptor.substr(at + 1)};
}

// The range "npm:other@1" installs the package "other", while "npm:1.0.0" is only a version.
std::string RealName(const std::string& name, const std::string& range) {
  if (!range.starts_with("npm:")) return name;
  const auto [other, version] = SplitAtVersion(range.substr(4));
  return version.empty() && other.find_first_of("0123456789^~<>=*") == 0 ? name : other;
}

Json::object_t Members(const Json& parent, const char* key) {
  const Json member = parent.value(key, Json());
  return member.is_null() ? Json::object_t() : member.get<Json::object_t>();
}

Packages FromPackageJson(const std::string& text) {
  const Json json = ParseJson(text, "the JSON");
  Packages packages;
  for (const char* section :
       {"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}) {
    for (const auto& [name, range] : Members(json, section)) {
      packages[RealName(name, range)][range.get<std::string>()];
    }
  }
  return packages;
}

void AddNpmEntry(const Json& entry, std::vector<Origin>& origins) {
  // Nothing is fetched for a link, or for what comes inside another package.
  if (entry.value("link", false) || entry.value("inBundle", false) || entry.value("bundled", false))
    return;
  origins.push_back(OriginOf(TextAt(entry, "/resolved"), TextAt(entry, "/integrity")));
}

void AddNpmTree(const Json& parent, Packages& packages) {
  for (const auto& [name, entry] : Members(parent, "dependencies")) {
    const std::string version = entry.value("version", "");
    AddNpmEntry(
        entry,
        packages[RealName(name, version)]
                [version.starts_with("npm:") ? SplitAtVersion(version.substr(4)).second : version]);
    AddNpmTree(entry, packages);
  }
}

Packages FromNpmLock(const std::string& text) {
  const Json json = ParseJson(text, "the JSON");
  Expect(json.contains("packages") || json.contains("dependencies") ||
             json.value("lockfileVersion", 0) == 1,
         "it has no list of packages");
  Packages packages;
  AddNpmTree(json, packages);
  constexpr std::string_view kFolder = "node_modules/";
  for (const auto& [path, entry] : Members(json, "packages")) {
    const std::size_t at = path.rfind(kFolder);
    if (at == std::string::npos) continue;  // The project itself, or what a link leads to.
    const std::string name = entry.value("name", path.substr(at + kFolder.size()));
    AddNpmEntry(entry, packages[name][entry.value("version", "")]);
  }
  return packages;
}

YAML::Node MapOrNothing(const YAML::Node& node) {
  if (!node || node.IsNull()) return YAML::Node(YAML::NodeType::Map);
  Expect(node.IsMap(), "its packages are no map");
  return node;
}

// JSON with trailing commas, which is valid YAML.
Packages FromBunLock(const std::string& text) {
  const YAML::Node lock = YAML::Load(text);
  Expect(lock.IsMap() && lock["lockfileVersion"], "it has no lockfileVersion");
  Packages packages;
  for (const auto& entry : MapOrNothing(lock["packages"])) {
    const auto [name, version] = SplitAtVersion(entry.second[0].as<std::string>());
    // After the name come the place if it is in a registry, a map, and the digest if it has one.
    const std::size_t last = entry.second.size() - 1;
    const auto text_at = [&](std::size_t index) {
      return index > 0 && index <= last ? entry.second[index].as<std::string>("") : "";
    };
    packages[name][version].push_back(OriginOf(text_at(1), text_at(last)));
  }
  return packages;
}

// Keys are /name/1.0.0_peer in format 5, /name@1.0.0(peer) in 6, and name@1.0.0 from 9 on.
std::pair<std::string, std::string> SplitPnpmKey(std::string key, double format) {
  if (key.starts_with('/')) key.erase(0, 1);
  if (format >= 6) return SplitAtVersion(key.substr(0, key.find('(')));
  const std::size_t slash = key.rfind('/');
  return {key.substr(0, slash), key.substr(slash + 1, key.find('_', slash) - slash - 1)};
}

// YAML::LoadAll() never returns from a document that starts with a comma.
std::vector<YAML::Node> Documents(const std::string& text) {
  std::vector<YAML::Node> documents;
  std::string earlier_lines;  // Blank, to keep the line numbers in an error right.
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find("\n---", start), text.size());
    const std::string piece = text.substr(start, end - start);
    const YAML::Node lock = YAML::Load(earlier_lines + piece);
    earlier_lines.append(std::ranges::count(piece, '\n') + 1, '\n');
    if (start == 0 && end < text.size() && lock.IsNull()) continue;  // A preamble.
    Expect(lock.IsMap() && lock["lockfileVersion"], "it has no lockfileVersion");
    documents.push_back(lock);
  }
  return documents;
}

Packages FromPnpmLock(const std::string& text) {
  const std::vector<YAML::Node> documents = Documents(text);
  Expect(!documents.empty(), "it is empty");
  Packages packages;
  for (const YAML::Node& lock : documents) {
    const auto format = lock["lockfileVersion"].as<double>();
    for (const auto& entry : MapOrNothing(lock["packages"])) {
      Expect(entry.second.IsMap(), "a package has no resolution");
      const auto [name, version] = SplitPnpmKey(entry.first.as<std::string>(), format);
      const YAML::Node resolution = MapOrNothing(entry.second["resolution"]);
      std::string place;
      for (const char* key : {"tarball", "directory", "repo", "commit"})
        place += resolution[key].as<std::string>("");
      // Only a package from outside a registry has these two fields.
      packages[entry.second["name"].as<std::string>(name)]
              [entry.second["version"].as<std::string>(version)]
                  .push_back(OriginOf(place, resolution["integrity"].as<std::string>("")));
    }
  }
  return packages;
}

// A checksum is of Yarn's own archive, and so comparable only under the same cache key.
Origin ModernYarnOrigin(const std::string& source, const std::string& checksum,
                        const std::string& cache_key) {
  Origin origin = {.place = source, .digest_is_enforced = true};
  const std::size_t slash = checksum.find('/');
  if (!checksum.empty())
    origin.digests.emplace(slash == std::string::npos ? cache_key : checksum.substr(0, slash),
                           checksum.substr(slash + 1));
  return origin;
}

Packages FromModernYarnLock(const std::string& text) {
  const YAML::Node lock = MapOrNothing(YAML::Load(text));
  const auto cache_key = MapOrNothing(lock["__metadata"])["cacheKey"].as<std::string>("");
  Packages packages;
  for (const auto& entry : lock) {
    if (entry.first.as<std::string>() == "__metadata") continue;
    const auto [name, source] = SplitAtVersion(entry.second["resolution"].as<std::string>());
    if (source == "workspace:.") continue;
    std::vector<Origin>& origins = packages[name][entry.second["version"].as<std::string>()];
    if (!source.starts_with("workspace:"))
      origins.push_back(
          ModernYarnOrigin(source, entry.second["checksum"].as<std::string>(""), cache_key));
  }
  return packages;
}

struct ClassicYarnEntry {
  std::vector<std::string> names;
  std::map<std::string, std::string> fields;
};

// Yarn 1 has a format of its own: a line of descriptors, then indented fields.
std::vector<ClassicYarnEntry> ClassicYarnEntries(const std::string& text) {
  std::vector<ClassicYarnEntry> entries;
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.empty() || line.starts_with('#')) continue;
    const bool is_field = line.starts_with(' ');
    Expect(is_field ? !entries.empty() : line.ends_with(':') && line.find('@') != std::string::npos,
           fmt::format("line {} is no part of an entry: {}", number, Excerpt(line, 60)));
    std::erase(line, '"');
    if (is_field) {
      const std::size_t end =
          line.find_first_of(" :", 2);  // 2 for the lines below "dependencies:".
      if (end != std::string::npos)
        entries.back().fields[line.substr(2, end - 2)] = Trimmed(line.substr(end + 1));
      continue;
    }
    line.pop_back();
    ClassicYarnEntry& entry = entries.emplace_back();
    for (const std::string& descriptor : SplitList(line, ",")) {
      const auto [name, range] = SplitAtVersion(descriptor);
      entry.names.push_back(RealName(name, range));
    }
  }
  return entries;
}

Packages FromClassicYarnLock(const std::string& text) {
  Packages packages;
  for (ClassicYarnEntry& entry : ClassicYarnEntries(text)) {
    std::string& place = entry.fields["resolved"];
    std::string& integrity = entry.fields["integrity"];
    // The oldest files have only this digest, after the tarball's address.
    if (const std::size_t at = place.find(".tgz#"); at != std::string::npos) {
      if (integrity.empty()) integrity = "hex-" + place.substr(at + 5);
      place.erase(at + 4);
    }
    for (const std::string& name : entry.names)
      packages[name][entry.fields["version"]].push_back(OriginOf(place, integrity));
  }
  return packages;
}

Packages FromYarnLock(const std::string& text) {
  return ("\n" + text).find("\n__metadata:") == std::string::npos ? FromClassicYarnLock(text)
                                                                  : FromModernYarnLock(text);
}

Packages FromBinaryBunLock(const std::string& /*text*/) {
  throw InputError("it is binary; `bun install --save-text-lockfile` writes a readable one");
}

using Reader = Packages (*)(const std::string&);

Reader ReaderOf(const std::string& path) {
  static const std::map<std::string, Reader> readers = {
      {"package.json", FromPackageJson},    {"package-lock.json", FromNpmLock},
      {"npm-shrinkwrap.json", FromNpmLock}, {"bun.lock", FromBunLock},
      {"bun.lockb", FromBinaryBunLock},     {"yarn.lock", FromYarnLock},
      {"pnpm-lock.yaml", FromPnpmLock}};
  const auto found = readers.find(path.substr(path.rfind('/') + 1));
  return found == readers.end() ? nullptr : found->second;
}

}  // namespace

bool ListsPackages(const std::string& path) { return ReaderOf(path) != nullptr; }

Packages ReadPackages(const std::string& path, const std::string& text) try {
  return ReaderOf(path)(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text);
} catch (const Json::exception& error) {
  throw InputError(error.what());
} catch (const YAML::Exception& error) {
  throw InputError(error.what());
}

}  // namespace qa::gates

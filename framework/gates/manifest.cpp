#include <set>

#include <fmt/core.h>

#include "base/digest.h"
#include "base/files.h"
#include "evidence/ownership.h"
#include "gates/artifact.h"
#include "qa/gates.h"

namespace qa {
namespace {

constexpr int kManifestSchema = 1;

struct Manifest {
  std::map<std::string, std::string> files;  // Path to SHA-256.
  std::set<std::string> required_files;
  std::map<std::string, std::set<std::string>> required_strings;  // By file.

  void require(const ManifestGate& gate) {
    const auto normal = [](const std::filesystem::path& file) { return file.lexically_normal(); };
    for (const std::string& file : gate.required_files) required_files.insert(normal(file));
    for (const auto& [file, text] : gate.required_strings) {
      if (text.empty()) throw InputError("the string required of " + file + " is empty");
      required_files.insert(normal(file));
      required_strings[normal(file)].insert(text);
    }
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Manifest, files, required_files, required_strings)

Manifest ReadManifest(const std::filesystem::path& file) {
  const Json json = ReadJsonFile(file);
  try {
    if (json.value("schema", 1) > kManifestSchema) {
      throw InputError(file.string() + ": a newer QA Lanes wrote this manifest; update to read it");
    }
    if (!json.at("files").is_object()) throw InputError(file.string() + ": this is no manifest");
    Manifest manifest = json;
    for (const auto& [name, texts] : manifest.required_strings)
      manifest.required_files.insert(name);
    return manifest;
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: this is no manifest: {}", file.string(), error.what()));
  }
}

bool IsManifest(const std::string& content) {
  try {
    const Json json = ParseJson(content, "the manifest");
    return json.contains("schema") && json.contains("files") && json.at("files").is_object();
  } catch (const InputError&) {
    return false;
  }
}

// The artifact as it is, with a finding for each requirement of `wanted` that it does not meet.
Manifest Survey(const ManifestGate& gate, const Manifest& wanted, GateReceipt& receipt) {
  Manifest found{{}, wanted.required_files, wanted.required_strings};
  std::error_code not_yet_written;
  const std::string itself = std::filesystem::relative(std::filesystem::absolute(gate.manifest),
                                                       gate.artifact, not_yet_written);
  gates::VisitArtifact(gate.artifact, {".git"}, [&](const gates::ArtifactFile& file) {
    if (file.path == itself) return;
    // As JSON will store it, so that a name which is not UTF-8 still equals itself.
    found.files[Json::parse(Dump(file.path))] = Sha256(file.content);
    if (!wanted.required_strings.contains(file.path)) return;
    for (const std::string& text : wanted.required_strings.at(file.path)) {
      if (file.content.find(text) != std::string::npos) continue;
      receipt.findings.push_back({"missing-string", file.path,
                                  fmt::format("{} lacks the string {}", file.path, Dump(text))});
    }
  });
  for (const std::string& file : wanted.required_files) {
    if (found.files.contains(file)) continue;
    receipt.findings.push_back({"missing", file, "the required file " + file + " is missing"});
  }
  receipt.details = {
      {"artifact", gate.artifact}, {"manifest", gate.manifest}, {"files", found.files.size()}};
  return found;
}

}  // namespace

GateReceipt WriteManifest(const ManifestGate& gate) {
  if (std::error_code absent; std::filesystem::equivalent(gate.artifact, gate.manifest, absent)) {
    throw InputError(gate.manifest.string() + ": the manifest would replace the artifact");
  }
  RequireReplaceable(gate.manifest, "manifest", IsManifest);
  Manifest wanted;
  wanted.require(gate);
  GateReceipt receipt{"manifest"};
  const Manifest found = Survey(gate, wanted, receipt);
  receipt.details["written"] = receipt.clean();
  if (!receipt.clean()) return receipt;
  if (found.files.empty()) throw HarnessError(gate.artifact.string() + ": it holds no file");
  Json stored = found;
  stored["schema"] = kManifestSchema;
  ReplaceFile(gate.manifest, Dump(stored, 2) + "\n");
  return receipt;
}

GateReceipt CheckManifest(const ManifestGate& gate) {
  Manifest wanted = ReadManifest(gate.manifest);
  wanted.require(gate);
  GateReceipt receipt{"manifest"};
  const Manifest found = Survey(gate, wanted, receipt);
  for (const auto& [file, digest] : wanted.files) {
    if (!found.files.contains(file)) {
      if (!wanted.required_files.contains(file))
        receipt.findings.push_back({"missing", file, file + " is missing"});
    } else if (found.files.at(file) != digest) {
      receipt.findings.push_back({"drifted", file,
                                  fmt::format("{} has drifted: its SHA-256 is {}, not {}", file,
                                              found.files.at(file), digest)});
    }
  }
  for (const auto& [file, digest] : found.files) {
    if (wanted.files.contains(file)) continue;
    receipt.findings.push_back({"unexpected", file, file + " is not in the manifest"});
  }
  return receipt;
}

}  // namespace qa

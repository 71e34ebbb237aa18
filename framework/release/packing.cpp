#include "release/packing.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "base/files.h"
#include "base/pattern.h"
#include "process/capture.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

RegistrySettings SettingsFor(const NpmSite& site) {
  if (site.candidate.network != Network::kHost) return {};
  return CallersRegistrySettings(site.node, site.waiter.timeline().redactor());
}

// Takes out what came from git, which is unbuilt if no script has run. Returns whether there was
// any.
bool RemoveGitDependencies(const fs::path& tree) {
  const fs::path listing = tree / "node_modules/.package-lock.json";
  if (!fs::exists(listing)) return false;
  const Json installed = ReadJsonFile(listing);
  bool any = false;
  for (const auto& [folder, entry] : At(installed, "/packages").items()) {
    if (!TextAt(entry, "/resolved").starts_with("git") || folder.starts_with('/') ||
        folder.find("../") != std::string::npos)
      continue;
    fs::remove_all(tree / folder);
    any = true;
  }
  return any;
}

// Scripts run in the workshop. Whatever needs the caller's credentials is fetched in a new sandbox
// each time, which no script has touched, and which is gone before the next one runs.
class Packer {
 public:
  explicit Packer(const NpmSite& site)
      : site_(site),
        settings_(SettingsFor(site)),
        workshop_(site, settings_, NpmSandbox::Role::kRunsScripts) {}

  // What `npm pack` takes.
  std::string fetch(const Source& source) {
    if (source.kind == "npm")
      return settings_.has_credentials() ? download(source.place) : source.place;
    const fs::path tree = sandbox().project() / "source";
    if (source.kind == "git") {
      if (!settings_.has_credentials() && !mock::HoldsSecret("", source.place))
        return "git+" + source.place + "#" + source.revision;
      clone(source, tree);
    } else if (!fs::exists(source.place)) {
      throw InputError(source.place + ": the candidate does not exist");
    } else if (source.kind == "tarball") {
      return sandbox().copy_in(source.place, "given.tgz");
    } else if (source.kind == "folder") {
      // The package must hold what `npm pack` would publish, even a credential file.
      sandbox().copy_in(source.place, tree, CredentialFiles::kInclude);
    } else {
      export_commit(source, tree);
    }
    const Json manifest =
        Json::parse(ReadFile(tree / "package.json"), nullptr, /*allow_exceptions=*/false);
    const bool builds =
        !At(manifest, "/scripts/prepack").is_null() || !At(manifest, "/scripts/prepare").is_null();
    if (builds && (manifest.contains("devDependencies") || source.kind == "git"))
      npm_install("build", tree, {}, /*run_scripts=*/true);
    return tree;
  }

  Json pack(const std::string& spec) {
    const Json report = NpmPack(workshop_, spec);
    tarball_ = fs::path("packed") / TextAt(report, "/filename");
    return {{"package", report.at("name")},
            {"version", report.at("version")},
            {"sha256", Sha256OfFile(sandbox().project() / tarball_)},
            {"files", EachAt(report.at("files"), "/path")}};
  }

  // The host supplies the peer dependencies.
  fs::path install() {
    fs::path tree = sandbox().write("installed/package.json", "{}").parent_path();
    npm_install("install", tree, {"--legacy-peer-deps"}, site_.candidate.run_install_scripts);
    return tree;
  }

 private:
  // Leaves the tarball in the folder "packed", and returns npm's report.
  static Json NpmPack(NpmSandbox& npm, const std::string& spec) {
    // In the foreground, the hooks would print into the JSON.
    const std::string out =
        npm.run("pack", {"npm", "pack", "--json", "--foreground-scripts=false",
                         "--pack-destination", npm.sandbox().make_folder("packed"), "--", spec});
    // Some versions of npm let a "prepare" hook print all the same.
    return ParseJson(out.substr(out.rfind("\n[\n") + 1), "the output of npm pack").at(0);
  }

  Sandbox& sandbox() { return workshop_.sandbox(); }
  NpmSandbox new_fetcher() const { return {site_, settings_, NpmSandbox::Role::kHoldsCredentials}; }

  std::string download(const std::string& spec) {
    NpmSandbox fetcher = new_fetcher();
    const std::string file = TextAt(NpmPack(fetcher, spec), "/filename");
    return sandbox().copy_in(fetcher.sandbox().project() / "packed" / file, "given.tgz");
  }

  void clone(const Source& source, const fs::path& tree) {
    NpmSandbox fetcher = new_fetcher();
    // The history stays behind, since it has the address.
    const fs::path history = fetcher.sandbox().tmp() / "history";
    const fs::path files = fetcher.sandbox().project() / "source";
    fetcher.run("clone",
                {"git", "clone", "--separate-git-dir", history, "--", source.place, files});
    fetcher.run("clone", {"git", "-C", files, "checkout", source.revision, "--"});
    fetcher.run("clone", {"git", "-C", files, "submodule", "update", "--init", "--recursive"});
    fs::remove(files / ".git");
    fs::rename(files, tree);
  }

  void export_commit(const Source& source, const fs::path& tree) {
    const fs::path archive = sandbox().tmp() / "source.tar";
    const caller::Captured git = caller::Git(
        source.place,
        {"archive", "--output", archive, caller::CommitOf(source.place, source.revision)});
    if (!git.succeeded) throw HarnessError("git archive failed: " + git.err);
    workshop_.run("unpack", {"tar", "--extract", "--no-same-owner", "--file", archive,
                             "--directory", sandbox().make_folder(tree)});
  }

  // Installs the dependencies of `tree`, and the tarball once there is one.
  void npm_install(const std::string& step, const fs::path& tree,
                   const std::vector<std::string>& flags, bool run_scripts) {
    const auto npm = [&](NpmSandbox& in, const std::string& command, bool scripts) {
      const fs::path project = in.sandbox().project();
      std::vector<std::string> arguments = {"npm", command, "--prefix", project / tree.filename(),
                                            fmt::format("--ignore-scripts={}", !scripts)};
      arguments.insert(arguments.end(), flags.begin(), flags.end());
      if (command == "install" && !tarball_.empty()) arguments.push_back(project / tarball_);
      in.run(step, std::move(arguments));
    };
    if (!settings_.has_credentials()) return npm(workshop_, "install", run_scripts);
    {
      NpmSandbox fetcher = new_fetcher();
      const fs::path lent = fetcher.sandbox().project() / tree.filename();
      if (tarball_.empty()) {
        fs::rename(tree, lent);
      } else {
        // Scripts have run by now, so only the tarball goes over.
        fetcher.sandbox().write(lent / "package.json", "{}");
        fetcher.sandbox().copy_in(sandbox().project() / tarball_, tarball_);
        fs::remove_all(tree);
      }
      npm(fetcher, "install", /*scripts=*/false);
      fs::rename(lent, tree);
    }
    if (!run_scripts) return;
    // Pruning brings back what is missing, prepared, and runs no script of the tree's own.
    if (RemoveGitDependencies(tree)) npm(workshop_, "prune", /*scripts=*/true);
    npm(workshop_, "rebuild", /*scripts=*/true);
  }

  const NpmSite& site_;
  const RegistrySettings settings_;
  NpmSandbox workshop_;
  fs::path tarball_;  // Relative to the project.
};

}  // namespace

Source ParseSource(const std::string& text,
                   const std::function<fs::path(const std::string&)>& locate) {
  const std::optional<Match> parts =
      Pattern("(npm|tarball|folder):(.+)|(commit|git):(.+)#([^#]+)").match(text);
  if (!parts) {
    throw InputError(
        fmt::format("the candidate {} is none of npm:NAME@VERSION, tarball:FILE, "
                    "commit:REPOSITORY#REVISION, git:URL#REF and folder:DIR",
                    Dump(Excerpt(text))));
  }
  Source source = {parts->text(1) + parts->text(3), parts->text(2) + parts->text(4),
                   parts->text(5)};
  if (source.kind != "npm" && source.kind != "git")
    source.place = locate(source.place).lexically_normal();
  return source;
}

Json PackAndInstall(const NpmSite& site, const Source& source, const fs::path& destination) {
  Packer packer(site);
  Json package = packer.pack(packer.fetch(source));
  fs::copy(packer.install(), destination,
           fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  return package;
}

std::vector<std::string> PublishedVersions(const NpmSite& site, const std::string& package,
                                           const std::string& range) {
  const RegistrySettings settings = SettingsFor(site);
  NpmSandbox fetcher(site, settings,
                     settings.has_credentials() ? NpmSandbox::Role::kHoldsCredentials
                                                : NpmSandbox::Role::kRunsScripts);
  // With "*", npm would give the latest version alone.
  const std::string spec = package + "@" + (range.empty() || range == "*" ? ">=0" : range);
  const Json listed =
      ParseJson(fetcher.run("list its hosts", {"npm", "view", "--json", "--", spec, "version"}),
                "the output of npm view");
  return listed.is_array() ? listed : Json::array({listed});
}

}  // namespace qa

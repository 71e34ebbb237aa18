// Host first, then the candidate, then the two together.
#include <cstring>

#include <fmt/core.h>

#include "agent/warm_caches.h"
#include "attempt/attempt.h"
#include "base/mutants.h"
#include "base/settings.h"
#include "base/text.h"
#include "process/capture.h"
#include "qa/lane.h"
#include "qa/release.h"
#include "qa/scenario.h"
#include "release/host_window.h"
#include "release/packing.h"
#include "release/shared_step.h"
#include "target/description.h"
#include "target/locate.h"
#include "target/pins.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// A first start compiles the package's code.
constexpr Duration kLongestTrial = std::chrono::minutes(2);

fs::path InLaneFolder(const std::string& path) { return fs::path(internal::Lane().folder) / path; }

Source SourceOf(const Candidate& candidate) {
  const std::string variable = VariableFor(candidate.name, "CANDIDATE");
  const std::string typed = Variable(variable);
  if (typed.empty()) RefuseNearMissOf(variable);
  return typed.empty() ? ParseSource(candidate.source, InLaneFolder) : ParseSource(typed, UserPath);
}

// The one that the host was installed with, if it pins any package.
fs::path NodeOf(const Target& host) {
  const fs::path& install = host.description().install;
  const fs::path node = install.empty() ? LocateTyped("node") : install / "bin/node";
  if (!fs::exists(node))
    ScenarioParts::skip("packing a candidate needs Node and npm; put them on PATH");
  return fs::canonical(node);
}

// Runs one scripted turn in a sandbox of its own, after `prepare`.
void TryHost(Obstacle obstacle, const std::string& failure,
             const std::function<void(Agent&)>& prepare) {
  Attempt& attempt = Attempt::current();
  const std::string answer = ScenarioParts::token("answer");
  Stage stage(attempt.assignment().target, attempt.lane().catalog.installation(),
              Network::kLoopback, attempt.waiter());
  SeedCaches(stage.agent(), attempt.lane().run.cache);
  stage.provider().conversation("trial").then(Say(answer).repeated());
  try {
    prepare(stage.agent());
    Turn& turn = stage.agent().start("start");
    turn.process().wait(kLongestTrial);
    if (turn.finish().answer() != answer) Fail("its turn did not bring the model's answer");
  } catch (const Halt& halt) {
    throw Obstructed{obstacle, failure + ": " + halt.finding.cause};
  }
  stage.close();
}

fs::path PutInto(Agent& host, const Candidate& candidate, const Json& package) {
  const fs::path copy = host.sandbox().copy_in(
      TextAt(package, "/tree"), host.sandbox().home() / "candidates" / FolderName(candidate.name),
      CredentialFiles::kInclude);
  fs::path folder = copy / "node_modules" / TextAt(package, "/package");
  for (const auto& [name, value] : candidate.environment) host.sandbox().set(name, value);
  Process& install = host.spawn("install_package", {{"package", folder}},
                                {.name = host.target().name() + "-install"});
  if (!install.wait(kLongestTrial).succeeded()) Fail(install.describe());
  return folder;
}

std::string SuiteRevision() {
  const caller::Captured git =
      caller::Git(InLaneFolder(""),
                  {"--no-optional-locks", "describe", "--always", "--abbrev=40", "--exclude=*"});
  return git.out.substr(0, git.out.find('\n'));
}

}  // namespace

Installed Install(const Candidate& candidate, const std::string& since) {
  Attempt& attempt = Attempt::current();
  const Target& host = ScenarioParts::target();
  // Lacking it is the scenario's mistake, not the host's.
  std::ignore = host.spec().commands.named("install_package");
  const Source source = SourceOf(candidate);
  const std::string host_key = host.name() + " " + host.binary().string();
  const std::string key = Dump(
      {candidate.name, source.kind, source.place, source.revision, candidate.run_install_scripts});

  OncePerRun(host_key, [&](const fs::path&) {
    TryHost(Obstacle::kHostWillNotStart, host.name() + " would not start bare", [](Agent&) {});
    return true;
  });
  const NpmSite site = {candidate, host, attempt.lane().catalog.installation(), attempt.waiter(),
                        NodeOf(host)};
  const Json package = OncePerRun(key, [&](const fs::path& tree) {
    Json packed = PackAndInstall(site, source, tree);
    packed.update({{"tree", tree}, {"suite_revision", SuiteRevision()}});
    return packed;
  });
  Installed installed = {package.at("version"), package.at("sha256"), package.at("files")};
  ScenarioParts::observe(
      "candidate",
      {{"name", candidate.name},
       {"source",
        source.kind + ":" + source.place + (source.revision.empty() ? "" : "#" + source.revision)},
       {"version", installed.version},
       {"sha256", installed.sha256},
       {"installed_with_network", candidate.network == Network::kHost ? "host" : "loopback"},
       {"suite_revision", package.at("suite_revision")}});
  const Json window =
      OncePerRun(host_key + key, [&](const fs::path&) {
        TryHost(Obstacle::kCandidateBroken,
                fmt::format("{} {} would not activate in {}", candidate.name, installed.version,
                            host.name()),
                [&](Agent& agent) { PutInto(agent, candidate, package); });
        const fs::path tree = TextAt(package, "/tree");
        return Json{
            {"admitted", HostWindow(site, tree / "node_modules" / TextAt(package, "/package"))}};
      }).at("admitted");
  if (!window.is_null()) ScenarioParts::observe("admitted hosts", window);
  installed.admitted_hosts = window.is_null()
                                 ? std::vector<std::string>()
                                 : window.value("versions", std::vector<std::string>());

  if (strverscmp(installed.version.c_str(), since.c_str()) < 0) {
    ScenarioParts::skip(fmt::format(
        "it needs {0} {1}, and the candidate is {2}. Run: {3}=npm:{4}@{1} {5}", candidate.name,
        since, installed.version, VariableFor(candidate.name, "CANDIDATE"),
        TextAt(package, "/package"), attempt.rerun()));
  }
  attempt.expect_defects_of(candidate.name, installed.version);
  installed.folder = PutInto(ScenarioParts::agent(), candidate, package);
  Mistreat("the package's files", installed.files);
  Mistreat("the admitted hosts", installed.admitted_hosts);
  return installed;
}

fs::path PinnedPackages(const fs::path& folder) {
  const fs::path pinned_in = fs::canonical(InLaneFolder(folder));
  fs::path installed = InstallFolder(pinned_in);
  if (fs::exists(installed / "bin/node")) {
    ScenarioParts::processes().show(installed);
    return installed;
  }
  ScenarioParts::skip(
      fmt::format("it needs {}, which does not exist. Run: {} {}", installed.string(),
                  ShellQuote(Attempt::current().lane().catalog.installation().installer().string()),
                  ShellQuote(pinned_in.string())));
}

}  // namespace qa

// The tarball and the installed tree.
#include "candidates.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Release, TarballHoldsEntryPointsAndSkills, .row = "pack-payload",
            .needs = {"package"}) {
  std::vector<std::string> files = InstallLens().files;
  const auto skill = EndsWith("/SKILL.md");
  std::erase_if(files, Matches(Not(AnyOf(skill, "dist/index.js", "dist/mcp/server.js"))));

  QA_WITNESS("two entry points and four skills", files, AllOf(SizeIs(6), Contains(skill).Times(4)));
}

QA_SCENARIO(Release, PackageAdmitsThisHost, .row = "host-admitted", .needs = {"package"}) {
  const Installed lens = InstallLens();
  Process& host = agent().spawn("version");
  host.wait();

  QA_WITNESS("the host's version is among those admitted", lens.admitted_hosts,
             Contains(host.out().substr(0, host.out().find('\n'))));
}

QA_SCENARIO(Release, InstalledSelfTestPasses, .row = "install-selftest", .needs = {"package"}) {
  const Installed lens = InstallLens();

  const Process& test =
      processes().run({{"node", lens.folder / "scripts/install-selftest.mjs", "--allow-soft"}});

  QA_WITNESS("it exits 0", test.exit(), Optional(Exit()));
  QA_WITNESS("no check failed", test.out(), ContainsRegex("[1-9][0-9]* passed, 0 failed"));
}

QA_SCENARIO(Release, PinnedNpmWouldPublishTheSameFiles, .row = "publish-dry-run",
            .needs = {"package"}) {
  const std::string npm = PinnedPackages("tools") / "node_modules/npm/bin/npm-cli.js";
  const Installed greeter = InstallGreeter();
  const std::string pinned =
      TextAt(ReadJsonFile(greeter.folder / "package.json"), "/packageManager");
  QA_WITNESS("control: npm is the pinned one",
             "npm@" + processes().run({{"node", npm, "--version"}}).out(), Eq(pinned + "\n"));

  const Process& publish =
      processes().run({.arguments = {"node", npm, "publish", "--dry-run", "--json", "--offline"},
                       .directory = greeter.folder});

  if (!QA_WITNESS("it exits 0", publish.exit(), Optional(Exit()))) return;
  const Json report = ParseJson(publish.out(), "npm's report");
  QA_WITNESS("it would publish what was packed",
             EachAt(At(report, "/qa-lanes-greeter/files"), "/path"),
             UnorderedElementsAreArray(greeter.files));
}

}  // namespace
}  // namespace qa

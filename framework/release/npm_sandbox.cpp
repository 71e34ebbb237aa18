#include "release/npm_sandbox.h"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "base/text.h"
#include "release/shared_step.h"

namespace qa {
namespace {

constexpr Duration kLongestNpmStep = std::chrono::minutes(4);

}  // namespace

void RequireNpmThatWithholdsScripts(const std::string& version) {
  if (strverscmp(version.c_str(), "10.9.2") >= 0) return;
  throw HarnessError(
      fmt::format("npm {} would run a dependency's scripts with your registry credentials. Install "
                  "the host with a "
                  "Node that has npm 10.9.2 or later, or set npm_config_userconfig to a file "
                  "without credentials",
                  version));
}

NpmSandbox::NpmSandbox(const NpmSite& site, const RegistrySettings& settings, Role role)
    : candidate_(site.candidate),
      role_(role),
      stage_(site.host, site.installation, Network::kLoopback, site.waiter) {
  const NpmSettings& own = role == Role::kHoldsCredentials ? settings.whole : settings.anonymous;
  sandbox().set("PATH",
                site.node.parent_path().string() + ":" + sandbox().environment().at("PATH"));
  for (const std::filesystem::path& file : own.files) stage_.processes().show(file);
  environment_ = own.variables;
  // As variables, these outrank any package's own .npmrc, also in an npm that npm starts.
  environment_.insert(
      {{"npm_config_userconfig", sandbox().write(sandbox().home() / ".npmrc", own.npmrc)},
       {"npm_config_globalconfig", sandbox().write(sandbox().home() / "global-npmrc", "")},
       {"npm_config_cache", sandbox().home() / "npm-cache"},
       {"npm_config_audit", "false"},
       {"npm_config_fund", "false"},
       {"npm_config_update_notifier", "false"},
       {"npm_config_fetch_retries", "1"},
       {"npm_config_fetch_retry_mintimeout", "500"}});
  if (candidate_.network != Network::kHost) environment_["npm_config_offline"] = "true";
  if (role == Role::kRunsScripts) return;
  environment_.insert({{"npm_config_ignore_scripts", "true"},
                       // npm 10 runs the "prepare" of a folder or a git dependency all the same.
                       {"npm_config_script_shell", "/bin/true"},
                       // An .npmrc could name a package's code in these.
                       {"npm_config_git", "git"},
                       {"npm_config_node_options", "--no-deprecation"},
                       // A registry's address may hold a password.
                       {"npm_config_omit_lockfile_registry_resolved", "true"}});
  RequireNpmThatWithholdsScripts(std::string(Trimmed(run("version", {"npm", "--version"}))));
}

std::string NpmSandbox::run(const std::string& step, std::vector<std::string> arguments) {
  const char* prefix = role_ == Role::kHoldsCredentials ? "candidate-fetch-" : "candidate-";
  Process& process = stage_.processes().spawn({.arguments = std::move(arguments),
                                               .name = prefix + step,
                                               .environment = environment_,
                                               .network = candidate_.network});
  if (process.wait(kLongestNpmStep).succeeded()) return process.out();
  const auto says = [said =
                         process.out() + process.err()](std::initializer_list<const char*> signs) {
    return std::ranges::any_of(
        signs, [&](const char* sign) { return said.find(sign) != std::string::npos; });
  };
  const bool cut_off =
      says({"code ENOTCACHED", "code ENOTFOUND", "code EAI_AGAIN", "code ECONN", "code ETIMEDOUT",
            "code ENETUNREACH", "code EHOSTUNREACH", "code E502", "code E503", "code E504",
            "Could not resolve host", "Failed to connect", "unable to connect"});
  if (cut_off && candidate_.network != Network::kHost) {
    throw HarnessError(
        fmt::format("to {} {}, npm needs a registry; give the Candidate .network = Network::kHost",
                    step, candidate_.name));
  }
  throw Obstructed{cut_off ? Obstacle::kRegistryUnreachable : Obstacle::kCandidateBroken,
                   fmt::format("{} would not {}: {}", candidate_.name, step, process.describe())};
}

}  // namespace qa

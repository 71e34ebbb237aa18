#pragma once

#include "qa/release.h"
#include "qa/scenario.h"

namespace qa {

// Given npm or npx, pi-lens downloads linters and language servers on the first edit. The PATH
// keeps its first folder, which has the host's Node, and gets a few of the system's programs.
inline Installed InstallLens() {
  Installed lens = Install(
      {.name = "pi-lens",
       .source = "npm:pi-lens@3.8.73",
       .network = Network::kHost,
       .environment = {{"PI_LENS_DISABLE_LSP_INSTALL", "1"}, {"npm_config_offline", "true"}}});
  Sandbox& sandbox = Scenario::sandbox();
  const std::filesystem::path programs = sandbox.home() / "bin";
  for (const char* name : {"bash", "getconf", "git", "sh", "which"}) {
    sandbox.link(programs / name, std::filesystem::path("/usr/bin") / name);
  }
  const std::string path = sandbox.environment().at("PATH");
  sandbox.set("PATH", path.substr(0, path.find(':') + 1) + programs.string());
  return lens;
}

inline Installed InstallGreeter() {
  return Install({.name = "greeter", .source = "folder:fixtures/greeter"});
}

inline constexpr const char* kCleanSource = "export function greet(name) {\n  return name;\n}\n";
inline constexpr const char* kDebuggerOnLineTwo =
    "export function greet(name) {\n  debugger;\n  return name;\n}\n";

}  // namespace qa

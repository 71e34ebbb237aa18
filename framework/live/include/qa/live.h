// A real model in place of the script, live or from a recording; see docs/cassettes.md.
// Link QaLanes::live. Each takes the requests that no earlier conversation of the scenario matches.
//
//   QA_SCENARIO(Plugin, FixesTheTypo, .needs = {"shell"}) {
//     UseCassette("cassettes");
//     agent().run("Fix the typo in README.md");
//     QA_WITNESS("it is fixed", sandbox().read("README.md"), Not(HasSubstr("teh")));
//   }
#pragma once

#include <filesystem>
#include <string>

#include "qa/thread.h"

namespace qa {

// Replays <folder>/<scenario>.json; a relative folder starts at that of the lane's CMakeLists.txt.
// A stale cassette ends the scenario as UNTESTED, and a missing one as SKIPPED. With QA_RECORD=1 it
// forwards to QA_LIVE_URL instead, and writes the cassette if the scenario passes.
void UseCassette(const std::filesystem::path& folder);

// Forwards to QA_LIVE_URL, or else ends the scenario as SKIPPED. What the model chose to do becomes
// an observation. For scenarios with `.opt_in = "live"`.
mock::Conversation& UseLiveModel();

// Connects to the agent's server that already runs at QA_LIVE_SERVER, ws://127.0.0.1:PORT, and
// leaves it running; SKIPPED if that is unset. The scenario needs `.network = Network::kHost`.
Connection AttachToLiveServer(const std::string& name = "client");

}  // namespace qa

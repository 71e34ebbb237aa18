// Whether two builds behave the same; see docs/parity.md. Link QaLanes::parity.
//
//   QA_SCENARIO(Parity, TextTurn, .needs = {"threads"}) {
//     const std::string answer = token("answer");  // Outside, so that both builds get the same.
//     Compare([&] {
//       mock().conversation("main").then(Say(answer));
//       Connection::Stdio(agent()).start().run("start");
//     });
//   }
#pragma once

#include <functional>

namespace qa {

// Runs `body` on the oracle and then on the scenario's target, each with a sandbox and a model of
// its own, and compares the frames that each Client received meanwhile. A difference that the
// lane's ALLOW_LIST does not class otherwise fails the scenario. If the oracle fails, the scenario
// is UNTESTED, and without one it is SKIPPED. Call it once in a scenario, on the test's thread.
void Compare(const std::function<void()>& body);

}  // namespace qa

// Computer use, on a screen of the sandbox's own. Without namespaces, its socket would be the
// host's.
#include <regex>

#include "programs.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

// One window fills the screen, and prints each click that it gets.
class RuntimeComputer : public Scenario {
 protected:
  void SetUp() override {
    for (const char* program : {"Xvfb", "xev", "file"}) RequireProgram(program);
    const Process& screen = processes().spawn(
        {{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "642x486x24"}});
    wait_until("the screen's number", [&] { return screen.out().ends_with('\n'); });
    sandbox().set("DISPLAY", ":" + std::to_string(std::stoi(screen.out())));
    window_ = &processes().spawn(
        {{"xev", "-geometry", "642x486+0+0", "-bw", "0", "-event", "button", "-event", "expose"}});
    wait_until("the window", [&] { return Value(window_->out(), HasSubstr("Expose")); });
  }

  // "x,y" for each.
  std::vector<std::string> clicks() const {
    const std::string printed = window_->out();
    const std::regex press(R"(ButtonPress[^(]*\([^)]*\), root:\((\d+,\d+)\))");
    return {std::sregex_token_iterator(printed.begin(), printed.end(), press, 1), {}};
  }

 private:
  const Process* window_ = nullptr;
};

QA_SCENARIO_F(RuntimeComputer, ScreenshotReachesTheModel, .needs = {"computer"},
              .needs_namespaces = true) {
  auto& model = mock().conversation("main").then(target().call("screenshot")).then(Say("done"));

  agent().run(token("prompt"));

  const ActionResult shot = agent().results(model).at(0);
  if (!QA_WITNESS("the model gets one image", shot.images.size(), Eq(1))) return;
  sandbox().write("shot", shot.images[0].base64);
  QA_WITNESS("it is as large as the screen",
             processes().run({{"sh", "-c", "base64 -d shot | file -"}}).out(),
             ContainsRegex("642 ?x ?486"));
}

QA_SCENARIO_F(RuntimeComputer, OnlyAnAllowedClickArrives, .needs = {"computer"},
              .needs_namespaces = true) {
  const auto click_at = [](int x, int y) {
    const std::string prompt = token("prompt");
    auto& model =
        mock().conversation(prompt, FirstPrompt(prompt)).then(target().call("screenshot"));
    model.then(target().call("click", {{"x", x}, {"y", y}})).then(Say("done"));
    agent().run(prompt);
    return agent().results(model).at(1);
  };

  QA_WITNESS("the model is told that its click is denied", click_at(55, 66).failed(), IsTrue());
  agent().use("allow_clicks");
  click_at(321, 123);

  QA_WITNESS_WITHIN("the allowed click arrives at its place", 10s, clicks(), Contains("321,123"));
  QA_WITNESS("the denied one before it never did", clicks(), SizeIs(1));
}

}  // namespace
}  // namespace qa

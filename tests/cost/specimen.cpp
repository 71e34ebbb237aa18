// Measurements whose right values are known.
#include <cmath>

#include "qa/cost.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

void TakeATurn() {
  ScenarioParts::mock().conversation("main").then(Say("done"));
  ScenarioParts::agent().run("hello");
}

// Each value is the number of the turn in which it was taken.
QA_SCENARIO(Metered, Counts) {
  int turns = 0;
  const auto count = [&](Sample& sample) {
    TakeATurn();
    sample.add("turn", turns++, "turns");
  };
  Measure({{"a", count}, {"b", count}}, {.builds = Builds::kTargetOnly});
}

QA_SCENARIO(Metered, Memory) {
  Measure({{.run = [](Sample& sample) {
    TakeATurn();  // What has ended is not counted.
    const auto program =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("cost_ballast");
    Process& ballast = processes().spawn({.arguments = {program, "40"}, .input = Input::kPipe});
    wait_until("both processes", [&] { return ballast.out().size() == 2; });
    sample.footprint("ballast");
    ballast.close_input();
    QA_WITNESS("it ends", ballast.wait(), Eq(Exit()));
  }}});
}

QA_SCENARIO(Metered, OneTurn) {
  Measure({{.run = [](Sample& sample) {
    mock().conversation("main").then(Say("late").delayed(100ms));
    const Moment start = sample.mark("start");
    QA_WITNESS("the answer", agent().run("hello").answer(), Eq("late"));
    sample.latency("delay", {"model:main", "request"}, {"model:main", "reply"});
    sample.latency("turn", start, sample.mark("end"));
  }}});
}

QA_SCENARIO(Metered, WithoutMeasuring) {
  TakeATurn();
  QA_WITNESS("the requests", mock().request_count(), Eq(1));
}

using Mistake = std::function<void()>;
Mistake Measuring(const std::function<void(Sample&)>& run, int rounds = 20) {
  return [=] { Measure({{.run = run}}, {.rounds = rounds}); };
}

const Cases<Mistake> kMistakes = {
    {"few_rounds", Measuring([](Sample& sample) { sample.add("x", 1, ""); }, 19)},
    {"nothing", Measuring([](Sample&) {})},
    {"no_process", Measuring([](Sample& sample) { sample.footprint("x"); })},
    {"not_a_number", Measuring([](Sample& sample) { sample.add("x", NAN, ""); })},
    {"twice", Measuring([](Sample& sample) { sample.add("x", 1, ""), sample.add("x", 1, ""); })},
    {"same_name",
     [] {
       Measure({{"a"}, {"a"}});
     }},
    {"failed_round", Measuring([](Sample&) { QA_WITNESS("the sum", 41, Eq(42)); })}};

QA_SCENARIO_P(Metered, Mistaken, kMistakes) { param()(); }

}  // namespace
}  // namespace qa

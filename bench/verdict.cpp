// Times `qa-lanes verdict` and `qa-lanes report` over generated evidence, with a plan.
// Usage: bench_verdict [RESULTS]   (default: 10000)
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include <fmt/core.h>

#include "base/settings.h"
#include "base/text.h"
#include "evidence/result.h"
#include "evidence/run.h"
#include "support/scratch.h"

namespace qa {
namespace {

constexpr int kRepeats = 3;

// The size of a real one, about 2.5 kB. One in fifty fails.
Result NumberedResult(int number) {
  const std::string target = number % 2 == 0 ? "codex" : "pi";
  const bool fails = number % 50 == 0;
  Result result{.name = fmt::format("Bench.Scenario{}/{}", number / 2, target),
                .lane = fmt::format("lane{}", number / 2 % 5),
                .location = "lanes/task/turn.cpp:12",
                .finished = true,
                .outcome = fails ? Outcome::kFail : Outcome::kPass,
                .reason = fails ? "the parent's model did not see the answer" : "",
                .run = "bench",
                .started_at = "2026-12-25T17:00:00.123Z",
                .duration_ms = 1040,
                .target = {target, "/opt/agents/bin/" + target, "1.0.0", std::string(64, 'a')},
                .isolation = {{"tier", "namespaces"}, {"network", "loopback"}, {"why", ""}}};
  result.rerun = "build/bin/lane_task --gtest_filter=" + result.name;
  result.witnesses.assign(4, {"the parent's model saw the answer",
                              {{"call", "call_1"}, {"output", std::string(100, 'x')}},
                              !fails,
                              "has substring \"answer\"",
                              "lanes/task/turn.cpp:20"});
  return result;
}

std::string TimelineText() {
  std::string lines;
  for (int event = 0; event < 30; ++event) {
    lines += Dump({{"t_ms", event * 30},
                   {"row", "model:parent"},
                   {"kind", "request"},
                   {"summary", "a request"},
                   {"detail", {{"body", std::string(400, 'x')}}}}) +
             "\n";
  }
  return lines;
}

void WriteEvidence(const test::Scratch& scratch, int results) {
  const std::string timeline = TimelineText();
  Json tests = Json::array();
  for (int number = 0; number < results; ++number) {
    const Result result = NumberedResult(number);
    const std::string folder =
        fmt::format("evidence/shard{}/{}/attempt-1/", number % 8, FolderName(result.name));
    scratch.write(folder + "result.json", Dump(ToJson(result), 2));
    scratch.write(folder + "timeline.jsonl", timeline);
    scratch.write(folder + "output/agent.out", std::string(1000, 'x'));
    const Json environment = Json::array({kCtestLaneVariable + ("=" + result.lane)});
    const Json labels = Json::array({result.lane, "on:" + result.target.name});
    tests.push_back({{"name", result.name},
                     {"properties",
                      {{{"name", "ENVIRONMENT"}, {"value", environment}},
                       {{"name", "LABELS"}, {"value", labels}}}}});
  }
  scratch.write("plan.json", Dump({{"tests", tests}}, 2));
}

// Prints the median time, and returns whether it meets the goal with the right verdict.
bool Measure(const test::Scratch& scratch, const std::string& arguments, double goal_seconds) {
  const std::string command =
      fmt::format("cd {} && {} {} evidence --plan plan.json --run bench >/dev/null",
                  ShellQuote(scratch.path().string()),
                  ShellQuote(test::Program("qa-lanes").string()), arguments);
  std::vector<double> seconds;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    const int status = std::system(command.c_str());
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (WIFEXITED(status) && WEXITSTATUS(status) == 1) continue;
    fmt::print(stderr, "this did not end in DO-NOT-SHIP: {}\n", command);
    return false;
  }
  std::ranges::sort(seconds);
  fmt::print("qa-lanes {:<18} median {:5.2f} s, {:.2f} to {:.2f} s; the goal for 10000 is {} s\n",
             arguments, seconds[kRepeats / 2], seconds.front(), seconds.back(), goal_seconds);
  return seconds[kRepeats / 2] < goal_seconds;
}

}  // namespace
}  // namespace qa

int main(int argc, char** argv) {
  const int results = argc > 1 ? std::atoi(argv[1]) : 10000;
  if (results < 1) {
    fmt::print(stderr, "usage: bench_verdict [RESULTS]\n");
    return 4;
  }
  const qa::test::Scratch scratch;
  qa::WriteEvidence(scratch, results);
  fmt::print("{} results\n", results);
  const bool verdict = qa::Measure(scratch, "verdict", 2);
  const bool report = qa::Measure(scratch, "report --out out", 10);
  for (const auto& file : std::filesystem::directory_iterator(scratch / "out")) {
    fmt::print("{:<13} {:6} KiB\n", file.path().filename().string(), file.file_size() >> 10);
  }
  return verdict && report ? 0 : 1;
}

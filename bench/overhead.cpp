// The time that is the harness's own, taken around whole lane processes of overhead_lane.cpp.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <sstream>
#include <vector>

#include <fmt/core.h>

#include "evidence/result.h"
#include "support/scratch.h"

namespace {

double MillisecondsToRun(std::string program, std::string argument) {
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  const std::vector<char*> arguments = {program.data(), argument.data(), nullptr};
  const auto start = std::chrono::steady_clock::now();
  pid_t pid = 0;
  int status = -1;
  if (posix_spawnp(&pid, program.c_str(), &quiet, nullptr, arguments.data(), environ) == 0)
    waitpid(pid, &status, 0);
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  posix_spawn_file_actions_destroy(&quiet);
  if (status != 0)
    throw std::runtime_error(program + " failed; run it with QA_WITH=overhead to see why");
  return taken.count();
}

// One run of the lane, with evidence of its own.
class LaneRun {
 public:
  explicit LaneRun(const std::string& scenario, int size = 1)
      : attempt_("Overhead." + scenario + "/attempt-1/") {
    setenv("QA_EVIDENCE_DIR", evidence_.path().c_str(), 1);
    setenv("BENCH_SIZE", std::to_string(size).c_str(), 1);
    milliseconds_ = MillisecondsToRun(
        qa::test::Program("lane_overhead"),
        "--gtest_filter=Overhead." + scenario.substr(0, scenario.find('@')) + "*");
  }

  double milliseconds() const { return milliseconds_; }
  qa::Json witnessed() const {
    return qa::ReadResult(evidence_ / (attempt_ + "result.json")).witnesses.at(0).observed;
  }

  double life_of_agent() const {
    std::istringstream lines(evidence_.read(attempt_ + "timeline.jsonl"));
    double life = 0;
    for (std::string line; std::getline(lines, line);) {
      const qa::Json event = qa::Json::parse(line);
      if (event["row"] == "process:codex")
        life += event["t_ms"].get<double>() * (event["kind"] == "spawn" ? -1 : 1);
    }
    return life;
  }

 private:
  qa::test::Scratch evidence_;
  std::string attempt_;
  double milliseconds_ = 0;
};

// The median, after a warm-up.
double Report(const std::string& what, int rounds, const std::function<double()>& measure) {
  measure();
  std::vector<double> samples(rounds);
  std::ranges::generate(samples, measure);
  std::ranges::sort(samples);
  fmt::print("{:<58} {:8.1f} ms (median of {}; p95 {:.1f})\n", what, samples.at(rounds / 2), rounds,
             samples.at(rounds * 95 / 100));
  return samples.at(rounds / 2);
}

}  // namespace

int main() try {
  setenv("QA_WITH", "overhead", 1);
  Report("Added to a scenario that spawns `true`", 200,
         [] { return LaneRun("SpawnsTrue").milliseconds() - MillisecondsToRun("true", ""); });
  Report("A one-turn codex scenario, less the agent's life", 40, [] {
    const LaneRun run("OneTurn@codex");
    return run.milliseconds() - run.life_of_agent();
  });
  const std::vector<double> wake = LaneRun("WakesOnAFile").witnessed();
  fmt::print("{:<58} {:8.2f} ms (median of 200; p95 {:.2f})\n",
             "From a file's write to the end of its wait", wake.at(0), wake.at(1));
  setenv("BENCH_SIZE", "1000", 1);
  Report("`ctest -N` on 1,000 scenarios", 10, [] {
    return MillisecondsToRun("env", "--split-string=ctest -N --test-dir '" +
                                        (qa::test::BuildDir() / "bench").string() + "'");
  });
  for (const auto& [scenario, usual] :
       std::map<std::string, int>{{"Events", 1000}, {"Requests", 200}, {"SpawnsTrue", 100}}) {
    const auto at = [&name = scenario](int size) {
      return Report(fmt::format("{} x {}", name, size), 3,
                    [&] { return LaneRun(name, size).milliseconds(); });
    };
    const double once = at(usual);
    fmt::print("  ten times as many take {:.1f} times as long\n", at(10 * usual) / once);
  }
  return 0;
} catch (const std::runtime_error& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}

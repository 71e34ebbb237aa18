// What a build costs in memory and time; see docs/cost.md. Link QaLanes::cost.
//
//   QA_SCENARIO(Cost, IdleDaemon, .needs = {"daemon"}, .timeout = 5min, .alone = true) {
//     Measure({{.run = [](Sample& sample) {
//       const Moment asked = sample.mark("start");
//       Daemon(agent()).start();
//       sample.latency("start-up", asked, sample.mark("started"));
//       sample.footprint("idle");
//     }}});
//   }
//
// Test thread only.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "qa/process.h"

namespace qa {

// Sums over all processes of a sandbox.
struct Footprint {
  double rss_mib = 0;
  double pss_mib = 0;  // Each shared page divided among those who share it.
  int threads = 0;
  int descriptors = 0;
};
Footprint FootprintOf(const Processes& processes);

// Picks events of the timeline, such as {"model:child", "request"}. An empty member matches any.
struct Moment {
  std::string row;
  std::string kind;
  std::string summary;  // A part of it.
};

// One round of one configuration on one build. Each metric takes one value in a round.
class Sample {
 public:
  virtual ~Sample() = default;

  virtual void add(const std::string& metric, double value, const std::string& unit) = 0;
  // Adds the metrics "<label> rss", "<label> pss", "<label> threads" and "<label> descriptors".
  virtual Footprint footprint(const std::string& label) = 0;
  // Puts this instant on the timeline.
  virtual Moment mark(const std::string& name) = 0;
  // Adds the milliseconds from this round's first `from` to the first `to` after it, and waits
  // for that if need be.
  virtual void latency(const std::string& metric, const Moment& from, const Moment& to) = 0;
};

struct Configuration {
  std::string name;  // May be empty if it is the only one.
  std::function<void(Sample&)> run;
};

enum class Builds { kTargetAndOracle, kTargetOnly };

struct MeasureOptions {
  int rounds = 20;  // After one that is discarded. With fewer, the scenario is UNTESTED.
  Builds builds = Builds::kTargetAndOracle;  // A target that has no oracle is measured alone.
};

// Runs each configuration on each build, round by round, each time with a new sandbox and model.
// Keeps the samples, and makes each of the lane's BUDGETS for this scenario a witness. Call it
// once.
void Measure(const std::vector<Configuration>& configurations, MeasureOptions options = {});

}  // namespace qa

#include "report/attempt_order.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace qa::report {
namespace {

int Badness(const Result& result) {
  if (result.outcome == Outcome::kFail) return result.known ? 2 : 4;
  if (result.outcome == Outcome::kUntested) return 3;
  return result.outcome == Outcome::kSkipped ? 1 : 0;
}

// Sorts as the time does, with or without a fraction. An unknown time is the latest.
std::string StartOf(const Result& result) {
  return result.started_at.empty() ? "~" : result.started_at.substr(0, result.started_at.find('Z'));
}

}  // namespace

std::vector<Record> InOrder(std::vector<Record> attempts) {
  if (attempts.size() < 2) return attempts;
  std::ranges::stable_sort(attempts, std::greater<>(),
                           [](const Record& record) { return record.result.attempt; });
  // From the highest number down, no attempt is later than its successor in the same folder.
  std::map<std::filesystem::path, std::pair<int, std::string>> successors;
  std::set<std::tuple<std::string, int, int, std::int64_t>> seen;
  std::multimap<std::tuple<std::string, int, int>, Record> ordered;
  for (Record& record : attempts) {
    const Result& result = record.result;
    const std::string own = StartOf(result);
    auto& [number, start] =
        successors.try_emplace(record.folder.parent_path(), result.attempt, own).first->second;
    start = number > result.attempt ? std::min(start, own) : own;
    number = result.attempt;
    if (!seen.emplace(own, number, Badness(result), result.duration_ms).second) continue;
    std::tuple position(start, number, Badness(result));
    ordered.emplace(std::move(position), std::move(record));
  }
  attempts.clear();
  for (auto& [position, record] : ordered) attempts.push_back(std::move(record));
  return attempts;
}

std::size_t DecidingAttempt(const std::vector<Record>& attempts) {
  std::set<std::string> plans_not_passed;
  for (const Record& record : attempts) {
    if (!record.plan_id.empty() && record.result.outcome != Outcome::kPass)
      plans_not_passed.insert(record.plan_id);
  }
  std::size_t deciding = 0;
  bool troubled = false;
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    const Result& result = attempts[index].result;
    const bool skipped = result.outcome == Outcome::kSkipped;
    const bool passed = result.outcome == Outcome::kPass;
    if (skipped && troubled) continue;
    troubled = troubled || (!skipped && !passed);
    const bool supersedes = passed && !plans_not_passed.contains(attempts[index].plan_id);
    if (supersedes || Badness(result) >= Badness(attempts[deciding].result)) deciding = index;
  }
  return deciding;
}

}  // namespace qa::report

#include "report/stored_run.h"

#include "evidence/run.h"

namespace qa::test {
namespace {

std::string TargetIn(const std::string& name) {
  const std::size_t slash = name.rfind('/');
  return slash == std::string::npos ? "" : name.substr(slash + 1);
}

}  // namespace

Json ResultJson(const std::string& name, const std::string& outcome, const Json& members) {
  const std::string target = TargetIn(name);
  Json json = ToJson({.name = name,
                      .lane = "task",
                      .finished = true,
                      .reason = outcome == "PASS" ? "" : "it went otherwise",
                      .run = "r1",
                      .started_at = "2026-12-25T17:00:00.000Z",
                      .duration_ms = 1040,
                      .target = {target, "/opt/" + target, "1.0", "digest of " + target},
                      .witnesses = {{"it ran", 42, true}},
                      .rerun = "lane_task --gtest_filter=" + name});
  json["outcome"] = outcome;
  if (!members.is_null()) json.merge_patch(members);
  return json;
}

Json PlannedTest(const std::string& name, const std::string& lane) {
  Json labels = Json::array({lane});
  if (!TargetIn(name).empty()) labels.push_back("on:" + TargetIn(name));
  return {{"name", name},
          {"properties",
           {{{"name", "ENVIRONMENT"}, {"value", Json::array({"A=b", "QA_CTEST_LANE=" + lane})}},
            {{"name", "LABELS"}, {"value", labels}}}}};
}

std::filesystem::path StoredRun::add(const std::string& name, const std::string& outcome,
                                     const Json& members, const std::string& shard) const {
  const Json json = ResultJson(name, outcome, members);
  const std::string folder = shard + "/" + FolderName(name) + "/attempt-" + Dump(json["attempt"]);
  return write(folder + "/result.json", Dump(json)).parent_path();
}

std::filesystem::path StoredRun::write_plan(const Json& tests) const {
  return write("plan.json", Dump({{"kind", "ctestInfo"}, {"tests", tests}}));
}

report::MergedRun StoredRun::merge(const report::MergeOptions& options) const {
  return report::Merge(report::ReadRecords({path()}), options);
}

}  // namespace qa::test

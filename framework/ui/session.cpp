#include "ui/session.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/settings.h"
#include "qa/json_pattern.h"
#include "report/verdict.h"

namespace qa::ui {
namespace {

namespace fs = std::filesystem;

bool IsValidSetting(const std::string& name, const Json& value) {
  const Json models = {"script", "cassette", "live", "record"};
  if (name == "model") return std::count(models.begin(), models.end(), value) > 0;
  if (name == "excluded_targets")
    return value.is_array() && std::ranges::all_of(value, &Json::is_string);
  return (name == "hold" || name == "rerun_saved") && value.is_boolean();
}

void CheckSetting(const std::string& name, const Json& value) {
  if (IsValidSetting(name, value)) return;
  throw InputError(
      fmt::format("{} is no value of a setting {}", Excerpt(Dump(value)), Dump(Excerpt(name))));
}

}  // namespace

Session::Session(const UiOptions& options)
    : roster_(options.places, options.list),
      run_(CurrentRun(RunOwner::kThisProcess, fs::absolute(options.evidence_root))) {
  const bool is_new = !run_.default_root.empty() && !fs::exists(run_.default_root);
  OpenRun(run_);
  if (is_new) ReplaceFile(run_.default_root / ".gitignore", "*\n");
  // A lane that is told a run's own folder takes it for the user's, which is never pruned.
  if (!run_.default_root.empty()) run_.folder /= "ui";
  fs::create_directories(run_.folder);
  run_.folder = fs::canonical(run_.folder);
}

Session::~Session() {
  job_.reset();
  CloseRun(run_);
}

void Session::perform(const std::string& action, const Json& arguments) {
  if (action == "run") {
    enqueue(At(arguments, "/scenarios"));
  } else if (action == "stop") {
    stop();
  } else if (action == "settings") {
    change_settings(arguments);
  } else if (action == "step") {
    if (!At(arguments, "/hold").is_number_integer()) throw InputError("\"hold\" must be a number");
    job_named(arguments).order({{"step", arguments["hold"]}});
  } else if (action == "chat") {
    job_named(arguments).order({{"chat", At(arguments, "/message")}});
  } else if (action == "list") {
    roster_.list_again();
  } else {
    throw InputError("the actions are run, stop, settings, step, chat and list");
  }
  ++version_;
}

void Session::enqueue(const Json& names) {
  if (!names.is_array() || names.empty()) throw InputError("\"scenarios\" must be a list of names");
  for (const Json& name : names) {
    if (!name.is_string() || !roster_.scenarios().contains(name))
      throw InputError(Excerpt(Dump(name)) + " is not among the listed scenarios");
  }
  for (const Json& name : names) enqueue_once(name);
}

void Session::enqueue_once(const std::string& name) {
  if (std::ranges::count(queue_, name) == 0) queue_.push_back(name);
}

void Session::handle_saved_file(const fs::path& file) {
  const std::set<std::string> excluded_targets = settings_["excluded_targets"];
  for (const auto& [name, scenario] : roster_.scenarios()) {
    std::error_code absent;
    if (!fs::equivalent(file, scenario.file, absent)) continue;
    outdated_.insert(name);
    if (settings_["rerun_saved"] && !excluded_targets.contains(scenario.target)) enqueue_once(name);
  }
}

void Session::change_settings(const Json& changes) {
  if (!changes.is_object()) throw InputError("the settings must be an object");
  for (const auto& change : changes.items()) CheckSetting(change.key(), change.value());
  if (job_ && changes.contains("hold")) job_->order({{"hold", changes["hold"]}});
  settings_.update(changes);
}

void Session::stop() {
  queue_.clear();
  if (job_) job_->stop();
}

void Session::close() {
  closing_ = true;
  stop();
}

// An order that comes late must not reach the next scenario.
Job& Session::job_named(const Json& arguments) {
  if (!job_ || !is_running(folder_of(TextAt(arguments, "/attempt"))))
    throw InputError("that attempt is not running");
  return *job_;
}

const fs::path& Session::folder_of(const std::string& id) const {
  const auto found = folders_.find(id);
  if (found == folders_.end()) throw InputError("there is no attempt " + Dump(Excerpt(id)));
  return found->second;
}

bool Session::is_running(const fs::path& folder) const { return job_ && job_->folder() == folder; }

Awaited Session::advance() {
  const bool was_settling = roster_.settling_until().has_value();
  for (const fs::path& file : roster_.take_saved_files()) handle_saved_file(file);
  if (was_settling) ++version_;
  if (closing_) queue_.clear();
  try {
    if (job_ && job_->advance()) conclude();
    while (!job_ && !queue_.empty()) start_next();
  } catch (const std::runtime_error& error) {
    trouble_ = error.what();
    job_.reset();
    queue_.clear();
    ++version_;
  }
  Awaited awaited{{roster_.descriptor()}, roster_.settling_until(), job_.has_value()};
  if (!job_) return awaited;
  std::ranges::copy(job_->descriptors(), std::back_inserter(awaited.descriptors));
  if (!awaited.time) awaited.time = job_->kill_at();
  return awaited;
}

void Session::start_next() {
  ++version_;
  const auto listed = roster_.scenarios().find(queue_.front());
  queue_.pop_front();
  if (listed == roster_.scenarios().end()) return;
  outdated_.erase(listed->first);
  Launchable scenario = listed->second;
  const std::string model = settings_["model"];
  if (scenario.takes_model && model != "script")
    scenario.command.insert(scenario.command.end(),
                            {"--model", model == "record" ? "cassette" : model});
  std::map<std::string, std::string> variables;
  if (model != "script") variables["QA_RECORD"] = model == "record" ? "1" : "0";
  // Nobody would see its notice.
  if (SwitchIsOn("QA_PAUSE_ON_FAILURE")) variables["QA_PAUSE_ON_FAILURE"] = "0";
  trouble_.clear();
  const Job& job = job_.emplace(std::move(scenario), run_, std::move(variables), settings_["hold"]);
  const std::string id = std::to_string(folders_.size() + 1);
  folders_[id] = job.folder();
  Json& history = histories_[listed->first];
  history = {{"attempts", At(history, "/attempts")}};
  history["attempts"].push_back({{"id", id}, {"outcome", "RUNNING"}, {"folder", job.folder()}});
}

void Session::conclude() {
  if (!job_) return;
  ++version_;
  const report::ScenarioHistory last{.attempts = report::ReadRecords({job_->folder()})};
  Json& history = histories_[job_->scenario().name()];
  history["attempts"].back()["outcome"] = ToString(last.outcome());
  history["standing"] = NameOf(StandingOf(last));
  history["why"] = Excerpt(Explanation(last), 500);
  history["duration_ms"] = last.last().duration_ms;
  job_.reset();
}

Json Session::scenario_state(const Launchable& scenario) const {
  const std::string name = scenario.name();
  Json state = {{"name", name}, {"lane", scenario.lane},     {"standing", "idle"},
                {"why", ""},    {"attempts", Json::array()}, {"duration_ms", 0}};
  if (histories_.contains(name)) state.update(histories_.at(name));
  // A failure stays, so that "Run failed" still selects it after the edit that should cure it.
  if (outdated_.contains(name) && state["standing"] == "pass") state["standing"] = "idle";
  state["deciding"] = std::ssize(state["attempts"]) - 1;
  if (std::ranges::count(queue_, name) > 0) state["standing"] = "queued";
  if (job_ && job_->scenario().name() == name) state["standing"] = "running";
  return state;
}

Json Session::state() const {
  std::set<std::string> targets;
  for (const auto& [name, scenario] : roster_.scenarios()) targets.insert(scenario.target);
  Json grid = {{"columns", Json::array()}, {"scenarios", Json::array()}, {"rows", Json::array()}};
  for (const std::string& target : targets)
    grid["columns"].push_back({{"name", target}, {"version", ""}});
  std::map<std::pair<std::string, std::string>, std::vector<Json>> rows;
  for (const auto& [name, scenario] : roster_.scenarios()) {
    auto& cells = rows.try_emplace({scenario.lane, scenario.row}, targets.size()).first->second;
    cells.at(std::distance(targets.begin(), targets.find(scenario.target))) =
        grid["scenarios"].size();
    grid["scenarios"].push_back(scenario_state(scenario));
  }
  for (const auto& [key, cells] : rows)
    grid["rows"].push_back({{"lane", key.first}, {"name", key.second}, {"cells", cells}});
  std::vector<std::string> problems = roster_.problems();
  if (!trouble_.empty()) problems.push_back(trouble_);
  return {{"grid", std::move(grid)},
          {"settings", settings_},
          {"problems", problems},
          {"stopping", job_ && job_->stopping()},
          {"evidence", run_.folder}};
}

}  // namespace qa::ui

// What the page shows and does: the listed scenarios, their attempts, and the queue. They run one
// at a time. Use it on one thread, which must outlast the scenarios.
#pragma once

#include <deque>
#include <set>

#include "ui/job.h"
#include "ui/roster.h"

namespace qa::ui {

// When advance() is due again.
struct Awaited {
  std::vector<int> descriptors;
  std::optional<Clock::time_point> time;
  bool busy = false;  // A scenario is running.
};

class Session {
 public:
  // Lists the places and opens the run. Throws InputError.
  explicit Session(const UiOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Carries out one of the page's requests, such as "run". Throws InputError, having done nothing.
  void perform(const std::string& action, const Json& arguments);
  // Stops, and starts nothing more.
  void close();
  Awaited advance();

  // page/types.js describes it.
  Json state() const;
  // Grows whenever state() may have changed.
  std::size_t version() const { return version_; }
  // Of the attempt with that id. Throws InputError.
  const std::filesystem::path& folder_of(const std::string& id) const;
  bool is_running(const std::filesystem::path& folder) const;

 private:
  void enqueue(const Json& names);
  void enqueue_once(const std::string& name);
  void handle_saved_file(const std::filesystem::path& file);
  void change_settings(const Json& changes);
  void stop();
  Job& job_named(const Json& arguments);
  void start_next();
  void conclude();
  Json scenario_state(const Launchable& scenario) const;

  Roster roster_;
  Run run_;
  Json settings_ = {{"hold", false},
                    {"model", "script"},
                    {"rerun_saved", true},
                    {"excluded_targets", Json::array()}};
  std::deque<std::string> queue_;
  std::set<std::string> outdated_;  // Scenarios whose file was saved after they last started.
  std::optional<Job> job_;
  std::map<std::string, Json> histories_;  // By name: what state() says of its attempts.
  std::map<std::string, std::filesystem::path> folders_;  // By the attempt's id.
  std::string trouble_;  // Why the last scenario could not be started or read.
  bool closing_ = false;
  std::size_t version_ = 0;
};

}  // namespace qa::ui

// The scenarios that the page may run, kept up to date with their YAML files.
#pragma once

#include <map>
#include <optional>

#include "qa/timeline.h"
#include "ui/ui.h"
#include "wait/path_watch.h"

namespace qa::ui {

class Roster {
 public:
  // Throws InputError if a place cannot be listed.
  Roster(const std::vector<std::filesystem::path>& places, Lister list);

  // By name, which also names a scenario's evidence folder.
  const std::map<std::string, Launchable>& scenarios() const { return scenarios_; }
  // What is wrong with a place. It keeps the scenarios that it had.
  std::vector<std::string> problems() const;

  void list_again();
  // Lists the places whose files were saved, and returns those files. Call it when descriptor() is
  // readable, and at settling_until().
  std::vector<std::filesystem::path> take_saved_files();
  int descriptor() const { return watch_ ? watch_->descriptor() : -1; }
  std::optional<Clock::time_point> settling_until() const { return settling_until_; }

 private:
  using Stamps = std::map<std::filesystem::path, std::filesystem::file_time_type>;
  struct Place {
    std::filesystem::path path;
    std::vector<Launchable> scenarios;
    std::string problem;
    Stamps listed;  // Its YAML files as they were then.
    Stamps seen;
    Stamps reported;  // As they were when take_saved_files() last found no problem.
  };

  static Stamps StampsOf(const Place& place);
  void list(Place& place);
  void gather();

  const Lister list_;
  std::vector<Place> places_;
  std::map<std::string, Launchable> scenarios_;
  std::vector<std::string> clashes_;
  std::optional<PathWatch> watch_;
  std::optional<Clock::time_point> settling_until_;
};

}  // namespace qa::ui

#include "ui/roster.h"

#include <set>

#include <fmt/core.h>

#include "base/yaml_extension.h"
#include "process/pidfd.h"

namespace qa::ui {
namespace {

namespace fs = std::filesystem;

// An editor saves in several steps.
constexpr std::chrono::milliseconds kSettling{100};

}  // namespace

Roster::Roster(const std::vector<fs::path>& places, Lister list) : list_(std::move(list)) {
  for (const fs::path& path : places) {
    Place& place = places_.emplace_back(Place{path});
    this->list(place);
    if (!place.problem.empty()) throw InputError(place.problem);
    place.reported = place.listed;
  }
  gather();
}

Roster::Stamps Roster::StampsOf(const Place& place) {
  Stamps stamps;
  std::error_code absent;
  const auto stamp = [&](const fs::path& file) {
    stamps[fs::absolute(file).lexically_normal()] = fs::last_write_time(file, absent);
  };
  std::set<fs::path> folders = {place.path};
  for (const Launchable& scenario : place.scenarios) {
    if (!HasYamlExtension(scenario.file)) continue;
    stamp(scenario.file);
    folders.insert(scenario.file.parent_path());
  }
  if (HasYamlExtension(place.path)) stamp(place.path);
  for (const fs::path& folder : folders) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
      if (HasYamlExtension(entry)) stamp(entry.path());
    }
  }
  return stamps;
}

void Roster::list(Place& place) {
  const Stamps before = StampsOf(place);  // So that a save during the listing is not lost.
  try {
    place.scenarios = list_(place.path);
    place.problem.clear();
  } catch (const std::runtime_error& error) {
    place.problem = error.what();
  }
  place.listed = StampsOf(place);
  for (auto& [file, time] : place.listed) {
    if (before.contains(file)) time = before.at(file);
  }
  place.seen = place.listed;
}

void Roster::gather() {
  scenarios_.clear();
  clashes_.clear();
  std::vector<fs::path> watched;
  for (const Place& place : places_) {
    for (const Launchable& scenario : place.scenarios) {
      const Launchable& first = scenarios_.emplace(scenario.name(), scenario).first->second;
      if (first.file == scenario.file) continue;
      clashes_.push_back(fmt::format("{} is in both {} and {}; only the first is listed",
                                     scenario.name(), first.file.string(), scenario.file.string()));
    }
    for (const auto& [file, time] : place.listed) watched.push_back(fs::weakly_canonical(file));
    // A path in the folder has the folder watched, and not all that is below it.
    if (fs::is_directory(place.path)) watched.push_back(place.path / "new.qa.yaml");
  }
  watch_.emplace(std::move(watched)).rearm();
}

std::vector<std::string> Roster::problems() const {
  std::vector<std::string> all = clashes_;
  for (const Place& place : places_) {
    if (!place.problem.empty()) all.push_back(place.problem);
  }
  return all;
}

void Roster::list_again() {
  for (Place& place : places_) {
    list(place);
    place.reported.insert(place.listed.begin(), place.listed.end());  // A new file is no save.
  }
  gather();
  settling_until_ = Clock::now();  // The new watch missed what was saved meanwhile.
}

std::vector<fs::path> Roster::take_saved_files() {
  std::vector<fs::path> saved;
  if (!watch_ || (!settling_until_ && !IsReadable(descriptor()))) return saved;
  watch_->rearm();
  if (settling_until_ && Clock::now() >= *settling_until_) {
    settling_until_.reset();
    for (Place& place : places_) {
      if (place.seen != place.listed) list(place);
      if (!place.problem.empty()) continue;
      for (const auto& [file, time] : place.listed) {
        if (place.reported[file] != time) saved.push_back(file);
      }
      place.reported = place.listed;
    }
    gather();
  }
  for (Place& place : places_) {
    Stamps now = StampsOf(place);
    if (now != place.seen) settling_until_ = Clock::now() + kSettling;
    place.seen = std::move(now);
  }
  return saved;
}

}  // namespace qa::ui

// Follows an attempt's folder for one page. page/types.js of the report describes the updates.
#pragma once

#include <filesystem>
#include <map>

#include "report/event_reader.h"

namespace qa::ui {

class AttemptFeed {
 public:
  explicit AttemptFeed(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }
  // The events and screens since the last call. Empty if there are none.
  Json news();
  // All that is left, once the attempt has ended.
  Json ending();

 private:
  Json new_events();

  const std::filesystem::path folder_;
  report::EventReader reader_;
  std::size_t offset_ = 0;
  std::size_t events_ = 0;
  bool thinned_ = false;
  std::map<std::string, std::string> screens_;
};

}  // namespace qa::ui

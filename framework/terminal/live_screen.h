// Keeps a picture of a terminal up to date for the live page.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>

#include "qa/screen.h"

namespace qa {

class LiveScreen {
 public:
  // Calls `screen` on a thread of its own. The file is removed with this object.
  LiveScreen(std::filesystem::path file, std::function<Screen()> screen);
  LiveScreen(const LiveScreen&) = delete;
  LiveScreen& operator=(const LiveScreen&) = delete;
  ~LiveScreen();

  // Any thread.
  void changed();

 private:
  void keep_drawing();

  const std::filesystem::path file_;
  const std::function<Screen()> screen_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool stale_ = true;
  bool ending_ = false;
  std::thread thread_{&LiveScreen::keep_drawing, this};
};

}  // namespace qa

#include "terminal/live_screen.h"

#include "base/files.h"
#include "terminal/picture.h"

namespace qa {

LiveScreen::LiveScreen(std::filesystem::path file, std::function<Screen()> screen)
    : file_(std::move(file)), screen_(std::move(screen)) {}

LiveScreen::~LiveScreen() {
  {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
  }
  woken_.notify_one();
  thread_.join();
  unlink(file_.c_str());
}

void LiveScreen::changed() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(stale_, true)) woken_.notify_one();
}

void LiveScreen::keep_drawing() {
  constexpr std::chrono::milliseconds kBetweenPictures{50};
  std::unique_lock lock(mutex_);
  do {
    woken_.wait(lock, [this] { return stale_ || ending_; });
    stale_ = false;
    lock.unlock();
    // It is no evidence, so a picture that cannot be written is no finding.
    std::ignore = TryReplaceFile(file_, Picture(screen_()));
    lock.lock();
  } while (!woken_.wait_for(lock, kBetweenPictures, [this] { return ending_; }));
}

}  // namespace qa

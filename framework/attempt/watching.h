#pragma once

#include "qa/timeline.h"

namespace qa {

// Timeline::watch(), for as long as this object lives.
class Watching {
 public:
  Watching(Timeline& timeline, std::function<void(Event&)> watcher) : timeline_(timeline) {
    timeline_.watch(std::move(watcher));
  }
  Watching(const Watching&) = delete;
  Watching& operator=(const Watching&) = delete;
  ~Watching() { timeline_.watch({}); }

 private:
  Timeline& timeline_;
};

}  // namespace qa

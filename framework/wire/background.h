// Threads that read and write descriptors, and that all give up when their owner goes.
#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <string_view>
#include <thread>

#include "base/files.h"

namespace qa {

// It never makes a descriptor non-blocking, since the agent may share it. Thread-safe.
class Background {
 public:
  Background();
  // Ends every call below, and joins the threads.
  ~Background();

  // What `work` throws ends only its thread; see fault().
  void start(std::function<void()> work);

  // False once this object is going, and for write() also if the reader has gone.
  [[nodiscard]] bool await_readable(int descriptor) const;
  bool write(int descriptor, std::string_view bytes) const;
  // Hands over each piece until the stream ends, `take` returns false, or there is nothing to read
  // while `until` is readable.
  void read_all(int descriptor, const std::function<bool(std::string_view)>& take,
                int until = -1) const;

  // Empty unless a thread has thrown.
  std::string fault() const;

 private:
  bool await(int descriptor, short events, int until = -1) const;

  const Descriptor stop_;
  mutable std::mutex mutex_;
  bool stopping_ = false;
  std::string fault_;
  std::list<std::jthread> threads_;
};

}  // namespace qa

#pragma once

#include <atomic>
#include <mutex>

#include "qa/mock/script.h"

namespace qa::mock {

class ReplyGate final : public Gate {
 public:
  explicit ReplyGate(std::string name) : name_(std::move(name)) {}

  void open() override;
  const std::string& name() const override { return name_; }
  int held() const override;
  int arrivals() const override { return arrivals_; }
  int abandoned() const override;

  // False if the gate is open. Otherwise `release` is called, on the opener's thread, when it
  // opens.
  bool hold(const void* reply, std::function<void()> release);
  void abandon(const void* reply);

 private:
  const std::string name_;
  mutable std::mutex mutex_;
  bool open_ = false;
  std::vector<std::pair<const void*, std::function<void()>>> waiting_;
  std::atomic<int> arrivals_ = 0;
  std::atomic<int> abandoned_ = 0;
};

}  // namespace qa::mock

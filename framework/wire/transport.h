#pragma once

#include <memory>
#include <string>

#include "qa/client.h"
#include "wire/frame_log.h"

namespace qa {

// Carries a Client's frames, and feeds its FrameLog. Nothing here blocks.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual void send(std::string text) = 0;
  virtual void close() = 0;
  // Tells the log of an end that no background thread reports.
  virtual void check_for_end() {}
  virtual Process* process() const { return nullptr; }
};

std::unique_ptr<Transport> OpenStdio(Processes& processes, Command command,
                                     std::shared_ptr<FrameLog> log);
std::unique_ptr<Transport> OpenWebSocket(Processes& processes, const Endpoint& endpoint,
                                         std::shared_ptr<FrameLog> log);

}  // namespace qa

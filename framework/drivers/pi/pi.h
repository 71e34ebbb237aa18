// The parts of the driver for pi and its forks.
#pragma once

#include <memory>

#include "qa/driver.h"

namespace qa::pi {

std::shared_ptr<const Driver> MakeDriver();

// The events of `--mode json`, which RPC mode sends too.
class Events : public Protocol {
 public:
  // `options` are the target's "driver_options".
  explicit Events(const Json& options);

  void receive(const Frame& frame, Translation& out) override;
  void end(const Exit& exit, std::string_view standard_error, Translation& out) override;

  // Events name no session: they are about the one that is open.
  const std::string& session() const { return session_; }
  void open(const std::string& session, Translation& out);

 private:
  void read_reply(const Json& message, Translation& out);
  void end_turn(Translation& out);

  Json turn_end_;
  std::string session_;
  std::optional<event::TurnEnded> ending_;  // As the latest reply has it.
};

std::unique_ptr<Protocol> SpeakRpc(const Json& options);
bool ReadSessionFile(Transcript& transcript);

// The id that the model gave, without what pi adds to it.
std::string CallId(const Json& id);

}  // namespace qa::pi

// The parts of the driver for Claude Code.
#pragma once

#include <algorithm>
#include <memory>

#include "qa/driver.h"

namespace qa::claude {

std::shared_ptr<const Driver> MakeDriver();

// The frames of `--output-format stream-json`.
class Stream : public Protocol {
 public:
  explicit Stream(std::string session = "") : session_(std::move(session)) {}

  void receive(const Frame& frame, Translation& out) override;

  const std::string& session() const { return session_; }
  void expect_turn() { turns_ = std::max(turns_, 1); }
  // Its end is reported together with that of the running turn.
  void expect_follow_up() { ++turns_; }

 private:
  void read_blocks(const Json& frame, Translation& out) const;
  void read_result(const Json& frame, Translation& out);

  std::string session_;
  bool confirmed_ = false;  // The agent has named its session.
  int turns_ = 0;           // Asked for, and not ended.
};

// The same with `--input-format stream-json`.
std::unique_ptr<Protocol> SpeakStreamJson(const Link& link);
bool ReadSessionFile(Transcript& transcript);

// Whether the model said it. The agent files errors and fillers as the assistant's too.
bool IsFromModel(const Json& message);

}  // namespace qa::claude

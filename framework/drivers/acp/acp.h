// The parts of the driver for the Agent Client Protocol. What one agent does in its own way is in
// its target's "driver_options".
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/pattern.h"
#include "qa/driver.h"

namespace qa::acp {

std::shared_ptr<const Driver> MakeDriver();
std::unique_ptr<Protocol> Speak(const Link& link);

// Holds frames against the protocol's JSON Schema. A method that the schema does not know passes.
class FrameCheck {
 public:
  explicit FrameCheck(const std::filesystem::path& schema_file);

  // These are empty if the frame fits.
  std::string misfit_of_call(const Json& frame);
  std::string misfit_of_response(const Json& frame, const std::string& method);

 private:
  std::string misfit(const Json& frame, const std::string& definition, const std::string& member);

  Json schema_;
  std::map<std::string, std::string> calls_;  // The name of the definition, by method.
  std::map<std::string, std::string> responses_;
};

// Turns the updates of one turn into events.
class Updates {
 public:
  // Throws InputError for a wrong pattern in `options`.
  Updates(std::string session, const Json& options);

  void read(const Json& update, Translation& out);
  // `response` is the frame that answers the prompt.
  void end(const Json& response, Translation& out);

 private:
  void read_text(const Json& update, Translation& out);
  void read_tool(const Json& update, Translation& out);
  void end_reply(Translation& out);

  std::string session_;
  std::optional<Pattern> call_id_;
  std::optional<Pattern> error_mark_;
  std::optional<Pattern> notice_mark_;
  std::string exit_code_;
  std::string reply_;
  std::string reply_id_;
  std::string error_;
};

}  // namespace qa::acp

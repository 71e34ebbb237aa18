// A target's environment, flags and config files, filled in for one sandbox.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "qa/sandbox.h"
#include "qa/target.h"

namespace qa {

class Setup {
 public:
  // Sets the target's variables in the sandbox, so that a scenario can still change them.
  Setup(const Target& target, Sandbox& sandbox, const std::string& model_url);

  Json expand(const Json& part, const Json& values = {}) const;
  // Merges in the environment, flags, files and links of an option or of the definition.
  void apply(const SettingsSpec& layer, const Json& values);
  void move_home(const std::filesystem::path& folder, const Target& target);
  void patch_file(const std::string& file, const Json& patch);
  void add_flags(const std::vector<std::string>& flags);

  // The binary and the arguments of one of the target's commands. Calls write().
  std::vector<std::string> command_line(const Target& target, const std::string& name,
                                        const Json& values);
  std::vector<std::string> flags() const;
  // Writes the files and links that are new or changed, and leaves the agent's own edits alone.
  void write();

 private:
  Sandbox& sandbox_;
  std::string origin_;
  Json variables_;
  Json flags_ = Json::object();
  Json files_ = Json::object();
  Json links_ = Json::object();
  std::vector<std::string> added_flags_;
  std::map<std::string, std::string> written_;
};

}  // namespace qa

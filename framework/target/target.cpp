#include "qa/target.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <mutex>

#include <fmt/core.h>

#include "base/placeholders.h"
#include "base/text.h"
#include "qa/json_pattern.h"
#include "target/description.h"
#include "target/read_spec.h"

namespace qa {

std::string VariableFor(const std::string& subject, const std::string& setting) {
  std::string name = UpperCase(subject);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return "QA_" + name + "_" + setting;
}

// Worked out on first use: a lane registers far more scenarios than one process runs.
struct Target::Applied {
  std::vector<std::string> capabilities;
  std::once_flag once;
  Json definition;
  TargetSpec spec;

  const Applied& to(const Description& target) {
    std::call_once(once, [&] {
      definition = target.capabilities.applied(capabilities);
      spec = ReadSpec(definition, target.file);
    });
    return *this;
  }
};

Target::Target(std::shared_ptr<const Description> description)
    : description_(std::move(description)), applied_(std::make_shared<Applied>()) {}

const std::string& Target::name() const { return description_->name; }
const std::filesystem::path& Target::binary() const { return description_->binary; }
const TargetSpec& Target::spec() const { return applied_->to(*description_).spec; }
const Json& Target::definition() const { return applied_->to(*description_).definition; }

bool Target::runnable() const {
  return access(binary().c_str(), X_OK) == 0 && is_regular_file(binary());
}

bool Target::has(const std::string& capability) const {
  return description_->capabilities.has(capability);
}

std::string Target::why_lacking(const std::string& capability) const {
  return description_->capabilities.why_lacking(capability);
}

Target Target::with(const std::vector<std::string>& capabilities) const {
  Target changed(description_);
  changed.applied_->capabilities = applied_->capabilities;
  for (const std::string& capability : capabilities) {
    if (!has(capability))
      throw InputError(fmt::format("{} lacks the capability {}", name(), capability));
    changed.applied_->capabilities.push_back(capability);
  }
  return changed;
}

Target Target::knowing_tools(ToolMark mark) const {
  Target changed = *this;
  changed.tool_mark_ = std::move(mark);
  return changed;
}

Target Target::altering_commands(CommandChange change) const {
  Target changed = *this;
  changed.change_command_ = std::move(change);
  return changed;
}

std::string Target::mark_of_tool(const std::string& server, const std::string& tool) const {
  return tool_mark_ ? tool_mark_(server, tool) : "";
}

std::string Target::missing() const {
  const std::string variable = VariableFor(name(), "BIN");
  const std::string& install = description_->install_command;
  if (!runnable()) {
    const std::string problem = fmt::format(
        "{} has no binary: {} {}", name(), binary().string(),
        access(binary().c_str(), F_OK) == 0 ? "is not an executable file" : "does not exist");
    if (description_->binary_replaced)
      return fmt::format("{}. Correct {}, or run: unset {}", problem, variable, variable);
    return fmt::format("{}. Run: {}", problem,
                       install.empty() ? "export " + variable + "=/path/to/the/agent" : install);
  }
  for (const std::string& required : spec().required_paths) {
    const std::string path = Expand(required, {{"install", description_->install}});
    if (!std::filesystem::exists(path)) {
      return fmt::format("{} needs {}, which does not exist.{}", name(), path,
                         install.empty() ? "" : " Run: " + install);
    }
  }
  return "";
}

}  // namespace qa

#include <fcntl.h>

#include <fmt/core.h>

#include "base/files.h"
#include "starter/first_files.h"
#include "starter/starter.h"
#include "yaml/scenario_file.h"

namespace qa {

bool WriteNewFile(const std::filesystem::path& file, std::string_view content) {
  create_directories(absolute(file).parent_path());
  const Descriptor created(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!created && errno == EEXIST) return false;
  if (!created || !WriteAll(created.get(), content)) ThrowErrno("cannot write " + file.string());
  return true;
}

std::string WriteFirstFiles(const std::filesystem::path& folder) {
  const std::vector<std::pair<const char*, std::string_view>> files = {
      {"qa/first.qa.yaml", kFirstScenario},
      {"qa/scenarios.schema.json", yaml::ScenariosSchema()},
      {".github/workflows/qa-lanes.yml", kFirstWorkflow}};
  std::string lines;
  for (const auto& [name, content] : files) {
    const std::filesystem::path file = (folder / name).lexically_normal();
    lines += WriteNewFile(file, content) ? fmt::format("Wrote {}\n", file.string())
                                         : fmt::format("Kept {}, which exists\n", file.string());
  }
  return lines;
}

}  // namespace qa

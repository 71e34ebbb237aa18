#include "yaml/shell_lookup.h"

#include <fmt/core.h>

#include "base/settings.h"
#include "base/text.h"
#include "process/capture.h"
#include "qa/errors.h"
#include "target/locate.h"

namespace qa::yaml {
namespace {

// A version manager's shim chooses by files that the sandbox hides, and would run something else.
// Each such manager, as in ~/.pyenv/shims, has the command `which`.
std::filesystem::path BehindShim(const std::filesystem::path& program,
                                 const std::filesystem::path& folder) {
  if (program.parent_path().filename() != "shims") return program;
  const std::filesystem::path root = program.parent_path().parent_path();
  const std::string name =
      root.filename().string().substr(root.filename().string().starts_with('.') ? 1 : 0);
  const std::filesystem::path manager =
      FindOnPath(name, (root / "bin").string() + ":" + Variable("PATH"));
  const caller::Captured asked =
      caller::Capture({"env", "--chdir", folder, manager, "which", program.filename()});
  if (asked.succeeded) return Trimmed(asked.out);
  throw InputError(
      fmt::format("{} is a shim, and `{} which` does not say of what; name the real program",
                  program.string(), name));
}

}  // namespace

std::vector<std::string> AsRunIn(const std::filesystem::path& folder,
                                 std::vector<std::string> words) {
  for (std::string& word : words) {
    const bool is_program = &word == &words.front();
    const bool bare = word.find('/') == std::string::npos;
    const std::filesystem::path on_path =
        is_program && bare ? FindOnPath(word, Variable("PATH")) : "";
    std::error_code too_long;
    const std::filesystem::file_status there = status(folder / word, too_long);
    const bool is_relative = word == ".." || word.starts_with("./") || word.starts_with("../");
    if (!on_path.empty()) {
      word = BehindShim(on_path, folder);
    } else if (is_regular_file(there) || (is_relative && exists(there)) || (is_program && !bare)) {
      word = (folder / word).lexically_normal();
    }
  }
  return words;
}

}  // namespace qa::yaml

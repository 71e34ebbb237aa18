#include "attempt/snapshots.h"

#include <sys/utsname.h>

#include <fmt/core.h>

#include "attempt/attempt.h"
#include "attempt/generated_ids.h"
#include "attempt/witnessing.h"
#include "base/digest.h"
#include "base/files.h"
#include "base/pattern.h"
#include "base/settings.h"
#include "compare/line_diff.h"
#include "compare/snapshot_text.h"
#include "target/description.h"
#include "wire/listening.h"

namespace qa {
namespace {

constexpr std::size_t kLargestSnapshot = std::size_t{16} << 20;
constexpr std::size_t kLongestWitnessName = 100;
constexpr std::size_t kMaxDiffBytes = 6000;

std::string Replaced(const std::string& text, const char* pattern, const std::string& mask) {
  return Pattern(pattern).replace_all(text,
                                      [&](const Match& match) { return match.text(1) + mask; });
}

// The same on any machine, but for its times.
std::string MaskValue(const Json& value, const std::filesystem::path& directory, Attempt& attempt) {
  Stage& stage = attempt.stage();
  const std::filesystem::path root = stage.sandbox().root();
  const std::optional<Target>& target = attempt.assignment().target;
  // Some agents name a directory after the project's path.
  std::string dashed = root;
  std::ranges::replace_if(
      dashed, [](unsigned char character) { return std::isalnum(character) == 0; }, '-');
  utsname system{};
  uname(&system);
  std::optional<std::set<std::string>> agent_ids;  // Read only if the value has an id.
  const auto is_id = [&](const std::string& id) {
    if (!agent_ids) {
      agent_ids.emplace();
      for (const Agent* agent : attempt.get_agents())
        agent_ids->merge(FindAgentIds(*agent, stage.provider()));
    }
    return agent_ids->contains(id);
  };
  const auto is_port = [&](int port) {
    return IsAllocatedPort(port) || port == stage.provider().port();
  };
  return MaskGeneratedValues(attempt.waiter().timeline().redactor().json(value),
                             {{root, dashed, target ? target->description().install : "",
                               directory.parent_path(), system.release},
                              IsGeneratedToken,
                              is_id,
                              is_port});
}

std::string MaskAttemptTimes(const std::string& text, Attempt& attempt) {
  const auto now = std::chrono::system_clock::now();
  return MaskRunTimes(text, now - (Clock::now() - attempt.waiter().timeline().started_at()), now);
}

// As git or an editor may have saved it.
std::string AsSaved(const std::string& text) {
  return Replaced(Replaced(text, "^\uFEFF|\r", ""), R"(\n+$)", "") + "\n";
}

std::string FileNameOf(const std::string& scenario, const std::string& witness) {
  const auto plain = [](const std::string& text, const std::string& joint) {
    return Replaced(text, R"([^\pL\pN_.@-]+)", joint);
  };
  // Names that differ only in their signs must not share a file.
  const bool only_words = Pattern(R"([\pL\pN]+(?: [\pL\pN]+)*)").match(witness) &&
                          witness.size() <= kLongestWitnessName;
  const std::string words = plain(Excerpt(witness, kLongestWitnessName), "-");
  return plain(scenario, ".") + "." + words +
         (only_words ? "" : "." + Sha256(witness).substr(0, 6)) + ".txt";
}

// The lines in which the user wrote <any> stay, if they still match.
void UpdateSnapshot(const std::filesystem::path& file, const std::string& masked,
                    Attempt& attempt) {
  if (is_symlink(file))
    throw InputError(file.string() + " is a symbolic link; --update replaces only regular files");
  if (masked.size() > kLargestSnapshot)
    throw InputError(file.string() + " would have more than the 16 MiB that a snapshot may have");
  const std::string stored = ReadFile(file);
  const std::string updated =
      ApplyPlaceholders(AsSaved(stored), masked, masked, PlaceholderMode::kOnlyAny);
  if (stored == updated) return;
  create_directories(file.parent_path());
  ReplaceFile(file, updated);
  attempt.observe(kSnapshotWritten, file);
}

}  // namespace

bool WitnessSnapshot(const SourcePlace& place, const std::string& name, const Json& value,
                     const std::filesystem::path& folder) {
  Attempt& attempt = Attempt::current();
  const std::filesystem::path file =
      folder / FileNameOf(attempt.assignment().name, Attempt::Redacted(name));
  const std::string expected = "is equal to the snapshot " + file.string();
  const std::string text = MaskValue(value, folder, attempt);
  const std::string masked_text = MaskAttemptTimes(text, attempt);
  const std::string masked = AsSaved(masked_text);
  const Json observed = value.empty() ? value : Json(masked_text);
  const std::string cure = fmt::format("{}=1 {}", kUpdateVariable, attempt.rerun());
  if (SwitchIsOn(kUpdateVariable)) {
    attempt.after_teardown([=, &attempt](bool passing) {
      if (passing) UpdateSnapshot(file, masked, attempt);
    });
    return Witness(place, name, {observed, true, expected});
  }
  const auto report_untested = [&](const std::string& cause) {
    attempt.observe(name, observed);
    attempt.report({Outcome::kUntested, Layer::kScenario, cause}, place);
    return false;
  };
  if (!exists(file))
    return report_untested(
        fmt::format("there is no snapshot {}. To write it, run: {}", file.string(), cure));
  const std::string stored = AsSaved(ReadTextFile(file, kLargestSnapshot));
  const auto apply_placeholders = [&](PlaceholderMode mode) {
    return ApplyPlaceholders(stored, AsSaved(text), masked, mode);
  };
  const std::string diff =
      Excerpt(LineDiff(stored, apply_placeholders(PlaceholderMode::kByForm)), kMaxDiffBytes);
  if (!diff.empty() && apply_placeholders(PlaceholderMode::kLongNumbers) == stored) {
    return report_untested(
        fmt::format("the snapshot {} has a placeholder for a value that this run did not generate, "
                    "so it cannot "
                    "show whether that value changed:\n{}  To store the value, run: {}\n  If the "
                    "value is new in "
                    "every run, write <any> for it in the snapshot.",
                    file.string(), diff, cure));
  }
  attempt.keep({name, observed, diff.empty(), expected, place.text()});
  if (diff.empty()) return true;
  attempt.report(
      {Outcome::kFail, Layer::kProduct,
       fmt::format(
           "the witness \"{}\" did not hold\n  it differs from {}:\n{}  To accept "
           "that, run: {}\n  If a value is new in every run, write <any> for it in the snapshot.",
           name, file.string(), diff, cure),
       diff},
      place);
  return false;
}

}  // namespace qa

// Turns what an agent stored of a conversation into a YAML scenario.
#include <fmt/core.h>

#include "base/credential_files.h"
#include "base/files.h"
#include "base/password_syntax.h"
#include "base/pattern.h"
#include "base/secret_shapes.h"
#include "base/text.h"
#include "drivers/drivers.h"
#include "qa/sandbox.h"
#include "report/text.h"
#include "starter/scenario_draft.h"
#include "starter/starter.h"

namespace qa {
namespace {

constexpr std::size_t kLargestTranscript = std::size_t{256} << 20;

struct Reading {
  Target target;
  Transcript transcript;
  std::size_t portable_calls = 0;
};

// Targets that share a driver differ in their tools, so the one that knows the most calls is taken.
Reading ReadAsAnyTarget(const std::filesystem::path& file, const Catalog& catalog) {
  Sandbox store;
  const std::string text = ReadTextFile(file, kLargestTranscript);
  store.write("transcript.jsonl", text.substr(text.starts_with("\uFEFF") ? 3 : 0));
  std::optional<Reading> best;
  std::vector<std::string> tried;
  for (const std::string& name : catalog.names()) {
    const Target target = catalog.load(name);
    if (!target.has("transcripts") || !target.spec().transcript_query.empty() ||
        !DriverFeatures(target.spec()))
      continue;
    tried.push_back(name);
    for (Transcript& transcript : DriverOf(target).read_transcripts(store.project()).transcripts) {
      const auto portable =
          static_cast<std::size_t>(std::ranges::count_if(transcript.tools, [&](const ToolUse& use) {
            return !ReadPortableCalls(target, use).empty();
          }));
      if (!transcript.order.empty() && (!best || portable > best->portable_calls))
        best = {target, std::move(transcript), portable};
    }
  }
  if (!best)
    throw InputError(fmt::format("{} is no transcript with a prompt, of any of these targets: {}",
                                 file.string(), Listed(tried)));
  return std::move(*best);
}

// Agents store it near the top, under this name.
std::string WorkingFolderOf(const Transcript& transcript) {
  for (const Json& entry : transcript.entries) {
    if (!TextAt(entry, "/cwd").empty()) return TextAt(entry, "/cwd");
    for (const Json& member : entry) {
      if (!TextAt(member, "/cwd").empty()) return TextAt(member, "/cwd");
    }
  }
  return "";
}

// Why a scenario must not repeat the call. Empty if it ran to its end, with any exit code.
std::string DescribeIncompleteCall(const ToolUse& use) {
  // An agent's own sandbox lets a command start, and then denies its system calls.
  static const Pattern kDeniedBySystem(
      "(?i)operation not permitted|permission denied|read-only file system");
  if (!use.result) return "it has no result";
  if (!use.completed) return "it was denied, blocked or interrupted";
  return !use.succeeded && kDeniedBySystem.find(*use.result) ? "the system denied it access" : "";
}

class Importer {
 public:
  explicit Importer(const Reading& reading)
      : target_(reading.target),
        transcript_(reading.transcript),
        project_(WorkingFolderOf(transcript_)) {
    const Json all = Json(transcript_).flatten();
    for (const Json& value : all) LearnSecrets(TextAt(value, ""), redactor_);
    for (const ToolUse& use : transcript_.tools) {
      unvisited_calls_.emplace(use.id, &use);
      learn_file_secrets(use);
    }
  }

  Imported run(const std::string& name) {
    std::size_t prompts = 0;
    std::size_t replies = 0;
    for (const std::string& next : transcript_.order) {
      if (next == Transcript::kPrompt) {
        if (const std::string text = cleaned(transcript_.prompts.at(prompts++));
            !Trimmed(text).empty())
          draft_.prompt(text);
      } else if (next == Transcript::kReply) {
        if (const std::string text = cleaned(transcript_.replies.at(replies++)); !draft_.empty())
          draft_.reply(text);
      } else if (const auto use = unvisited_calls_.lower_bound(next);
                 use != unvisited_calls_.end() && use->first == next) {
        add(*unvisited_calls_.extract(use).mapped());
      }
    }
    if (draft_.empty()) throw InputError("the transcript holds no prompt");
    draft_.end_turn();
    std::vector<std::string> notes = draft_.notes();
    for (const auto& [what, count] : left_out_)
      notes.push_back(fmt::format("Left out: {} ({} in all).", what, count));
    notes.insert(notes.end(), omitted_commands_.begin(), omitted_commands_.end());
    if (!transcript_.damaged_lines.empty())
      notes.push_back(fmt::format("Left out: lines that are not JSON ({} in all).",
                                  transcript_.damaged_lines.size()));
    if (masked_)
      notes.push_back(fmt::format("Masked: secrets, as {}. Look for any that this missed.",
                                  mock::Redactor::kMask));
    for (std::string& note : notes) note = report::OneLine(note);
    return {draft_.yaml(name, notes), notes};
  }

 private:
  // In a credential file, a value is a secret under more names than elsewhere.
  void learn_file_secrets(const ToolUse& use) {
    for (const PortableCall& call : ReadPortableCalls(target_, use)) {
      for (const char* key : {"/text", "/old", "/new"}) {
        for (const std::string& secret :
             ExtractFileSecrets(TextAt(call.values, "/path"), TextAt(call.values, key)))
          redactor_.add_secret(secret);
      }
    }
  }

  std::string mask_secrets(const std::string& text) {
    std::string masked = redactor_.text(MaskPasswords(text));
    masked_ = masked_ || masked != text;
    return masked;
  }

  std::string cleaned(const std::string& text) {
    std::string safe = mask_secrets(text);
    safe = Pattern(R"(\$\{)").replace_all(safe, [](const Match&) { return "$${"; });
    if (project_.size() < 2) return safe;
    return Pattern("\\Q" + project_ + R"(\E([^\w.-]|$))").replace_all(safe, [](const Match& match) {
      return "${project}" + match.text(1);
    });
  }

  // Returns why it was left out, unless it was added or has a note of its own.
  std::string add(PortableCall call, const ToolUse& use) {
    if (call.values.contains("path")) {
      const std::filesystem::path path =
          (project_ / std::filesystem::path(TextAt(call.values, "/path"))).lexically_normal();
      const std::filesystem::path inside =
          project_.empty() ? path : path.lexically_relative(project_);
      if (inside.empty() || inside.is_absolute() || *inside.begin() == ".." || inside == ".")
        return "its file is outside the project";
      call.values["path"] = inside;
    }
    if (call.action != "shell" && !use.succeeded)
      return use.result ? "it failed or was denied" : "it has no result";
    if (std::string reason = DescribeIncompleteCall(use); !reason.empty()) {
      if (call.action != "shell") return reason;
      omitted_commands_.push_back(
          fmt::format("Left out, because {}: the command {}", reason,
                      Excerpt(Dump(mask_secrets(TextAt(call.values, "/command"))), 200)));
      return "";
    }
    for (Json& value : call.values) value = cleaned(value);
    return draft_.call(call, cleaned(use.result.value_or("")));
  }

  void add(const ToolUse& use) {
    const std::vector<PortableCall> calls = ReadPortableCalls(target_, use);
    const auto leave_out = [&](const std::string& why) {
      ++left_out_[fmt::format("each call of {} where {}", use.name, why)];
    };
    if (calls.empty() || draft_.empty()) {
      ++left_out_[fmt::format("the calls of {}, which is none of shell, read, write and edit",
                              use.name)];
      return;
    }
    for (const PortableCall& call : calls) {
      if (const std::string why = add(call, use); !why.empty()) leave_out(why);
    }
  }

  const Target& target_;
  const Transcript& transcript_;
  const std::string project_;
  mock::Redactor redactor_;
  ScenarioDraft draft_;
  std::map<std::string, int> left_out_;
  std::vector<std::string> omitted_commands_;                   // A note for each.
  std::multimap<std::string, const ToolUse*> unvisited_calls_;  // By id, which may repeat.
  bool masked_ = false;
};

}  // namespace

Imported ImportTranscript(const std::filesystem::path& file, const Catalog& catalog) {
  const Reading reading = ReadAsAnyTarget(file, catalog);
  const std::string session =
      Pattern(R"(\W)").replace_all(reading.transcript.session, [](const Match&) { return ""; });
  return Importer(reading).run(
      "Session_" + session.substr(session.size() - std::min<std::size_t>(session.size(), 8)));
}

}  // namespace qa

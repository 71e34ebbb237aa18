#include "starter/scenario_draft.h"

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/printable.h"
#include "base/text.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

// JSON is YAML, but for the characters that YAML takes for a line's end or does not allow.
std::string Quoted(const Json& text) {
  static const Pattern kUnsafe(R"([\x{7F}-\x{A0}\x{2028}\x{2029}\x{FEFF}])");
  return kUnsafe.replace_all(Dump(text), [](const Match& match) {
    const std::string escaped = Json(match.text()).dump(-1, ' ', /*ensure_ascii=*/true);
    return escaped.substr(1, escaped.size() - 2);
  });
}

std::string FlowMap(const Json& values, const std::vector<std::string>& keys) {
  std::string text;
  for (const std::string& key : keys)
    text += fmt::format("{}{}: {}", text.empty() ? "{" : ", ", key, Quoted(values.at(key)));
  return text + "}";
}

bool Names(const std::string& command, const std::filesystem::path& file) {
  return command.find(file.filename()) != std::string::npos;
}

}  // namespace

void ScenarioDraft::prompt(const std::string& text) {
  if (!turns_.empty() && turns_.back().steps.empty() && !turns_.back().answer) {
    turns_.back().prompt += "\n" + text;
    return;
  }
  end_turn();
  turns_.push_back({text});
}

void ScenarioDraft::reply(const std::string& text) {
  if (turns_.back().answer) ++remarks_;
  turns_.back().answer = Trimmed(text);
}

void ScenarioDraft::add_step(const std::string& step) {
  if (std::exchange(turns_.back().answer, std::nullopt)) ++remarks_;
  turns_.back().steps.push_back(step);
  ++results_;
}

ScenarioDraft::FileDraft& ScenarioDraft::found_file(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  FileDraft& file = entry->second;
  if (is_new) {
    file.token = fmt::format("${{token.file{}}}", files_.size());
    file.seed = file.token + "\n";
    if (!Names(commands_, path)) file.content = file.seed;
  }
  return file;
}

void ScenarioDraft::shell(const std::string& command, const std::string& result) {
  static const Pattern kOnlyReads(R"((?:cat|sed -n|head|tail|nl|rg|grep|ls|wc) [^;&|>`(\n]*)");
  if (const std::vector<std::string> lines = SplitList(result, "\n"); !lines.empty()) {
    witnesses_.push_back(fmt::format("# result {0} is as it was: {{result: {0}, contains: {1}}}",
                                     results_, Quoted(Excerpt(lines.back(), 100))));
  }
  if (!kOnlyReads.match(command)) {
    commands_ += command + "\n";
    for (auto& [path, file] : files_) {
      if (Names(command, path)) file.content.reset();
    }
  }
  add_step("shell: " + Quoted(command));
}

void ScenarioDraft::read(const std::string& path) {
  const FileDraft& file = found_file(path);
  if (file.is_seeded()) {
    witnesses_.push_back(fmt::format("{}: {{result: {}, contains: {}}}",
                                     Quoted(fmt::format("result {} holds {}", results_, path)),
                                     results_, Quoted(file.token)));
  }
  add_step(fmt::format("read: {{path: {}}}", Quoted(path)));
}

std::string ScenarioDraft::edit(const Json& values) {
  FileDraft& file = found_file(values.at("path"));
  const std::string old_text = values.at("old");
  if (!file.content || old_text.empty()) return "its file's content is not known";
  std::string& content = *file.content;
  // Each earlier edit must still find its text once.
  const bool repeats = std::ranges::any_of(file.replaced, [&](const std::string& earlier) {
    return old_text.find(earlier) != std::string::npos;
  });
  if (file.is_seeded() && content.find(old_text) == std::string::npos && !repeats) {
    const std::string lines = old_text.ends_with('\n') ? old_text : old_text + "\n";
    file.seed += lines;
    content += lines;
  }
  const std::size_t at = content.find(old_text);
  if (at == std::string::npos || at != content.rfind(old_text))
    return "its old text does not stand in the file once";
  content.replace(at, old_text.size(), TextAt(values, "/new"));
  file.replaced.push_back(old_text);
  file.changed = true;
  add_step("edit: " + FlowMap(values, {"path", "old", "new"}));
  return "";
}

std::string ScenarioDraft::call(const PortableCall& call, const std::string& result) {
  if (call.action == "edit") return edit(call.values);
  if (call.action == "shell") shell(call.values.at("command"), result);
  if (call.action == "read") read(call.values.at("path"));
  if (call.action == "write") {
    FileDraft& file = files_[call.values.at("path")];
    file.content = call.values.at("text");
    file.changed = true;
    add_step("write: " + FlowMap(call.values, {"path", "text"}));
  }
  return "";
}

void ScenarioDraft::end_turn() {
  if (turns_.empty()) return;
  TurnDraft& turn = turns_.back();
  if (turn.answer.value_or("").empty()) ++made_up_answers_;
  const std::string answer = turn.answer.value_or("").empty() ? "Done." : turn.answer.value_or("");
  turn.steps.push_back("say: " + Quoted(answer));
  witnesses_.push_back(fmt::format("the user got answer {0}: {{answer: {0}, equals: {1}}}",
                                   turns_.size() - 1, Quoted(answer)));
}

std::vector<std::string> ScenarioDraft::notes() const {
  std::vector<std::string> notes;
  if (remarks_ > 0)
    notes.push_back(
        fmt::format("Left out: what the model said between its calls ({} in all).", remarks_));
  if (made_up_answers_ > 0)
    notes.push_back(fmt::format("Made up: the answer of each turn that had none ({} in all).",
                                made_up_answers_));
  for (const auto& [path, file] : files_) {
    if (!file.seed.empty()) notes.push_back(fmt::format("Made up: the content of {}.", path));
  }
  return notes;
}

std::string ScenarioDraft::yaml(const std::string& name,
                                const std::vector<std::string>& more_notes) {
  std::string text = "# Imported from a transcript. Read its commands before you run it.\n";
  for (const std::string& note : more_notes) text += "# " + Printable(note) + "\n";
  text += fmt::format("suite: Imported\nscenarios:\n  - name: {}\n", name);
  std::string seeds;
  for (const auto& [path, file] : files_) {
    if (!file.seed.empty()) seeds += fmt::format("      {}: {}\n", Quoted(path), Quoted(file.seed));
    if (file.changed && file.content)
      witnesses_.push_back(fmt::format("{}: {{file: {}, equals: {}}}",
                                       Quoted(path + " is as the model left it"), Quoted(path),
                                       Quoted(*file.content)));
  }
  text += (seeds.empty() ? "" : "    files:\n" + seeds) + "    turns:\n";
  for (const TurnDraft& turn : turns_) {
    text += fmt::format("      - prompt: {}\n        model:\n", Quoted(turn.prompt));
    for (const std::string& step : turn.steps) text += fmt::format("          - {}\n", step);
  }
  text += "    witness:\n";
  for (const std::string& witness : witnesses_) text += fmt::format("      {}\n", witness);
  return text;
}

}  // namespace qa

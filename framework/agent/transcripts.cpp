// What an agent has stored of its conversations.
#include "agent/transcripts.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "agent/transcript_query.h"
#include "base/absence.h"
#include "base/files.h"
#include "base/mutants.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

fs::path StoreOf(const Agent& agent) {
  return TextAt(agent.expand(agent.target().spec().transcripts), "");
}

Finding Unreadable(const fs::path& file) {
  return {Outcome::kUntested, Layer::kHarness,
          fmt::format("the target's driver cannot read the transcript {}, which begins: {}",
                      file.string(), Excerpt(ReadFile(file)))};
}

// To its parent, a child's closing call is its answer.
void ReadAnswersAsReplies(const Target& target, Transcript& transcript) {
  for (const ToolUse& use : transcript.tools) {
    if (auto answer = target.answer_in({use.name, use.arguments}))
      transcript.replies.push_back(std::move(*answer));
  }
}

void Mutate(Transcript& transcript) {
  Mistreat("stored messages", transcript.prompts);
  Mistreat("stored messages", transcript.replies);
  Mistreat("stored tool results", transcript.tools);
  const bool unfinished = std::cmp_less(transcript.completed_turns, transcript.prompts.size());
  if (unfinished && Mutates(kFailuresAreHidden)) ++transcript.completed_turns;
  for (ToolUse& use : transcript.tools) {
    if (use.succeeded || !Mutates(kFailuresAreHidden)) continue;
    use.succeeded = true;
    use.result = use.result.value_or("");
  }
  if (!transcript.entries.empty() && Mutates("a transcript's last line is cut short"))
    transcript.damaged_lines.push_back(Dump(transcript.entries.back()).substr(0, 1));
}

}  // namespace

fs::path TranscriptFolder(const Agent& agent) {
  const fs::path store = StoreOf(agent);
  return fs::is_regular_file(store) ? store.parent_path() : store;
}

StoredTranscripts Agent::stored_transcripts() const {
  const fs::path store = StoreOf(*this);
  if (!fs::exists(store)) return {};
  const std::string& query = target().spec().transcript_query;
  StoredTranscripts found = query.empty() ? driver().read_transcripts(store)
                                          : QueryTranscripts(store, TextAt(expand(query), ""));
  std::ranges::stable_sort(found.transcripts, {}, &Transcript::file);
  for (Transcript& transcript : found.transcripts) ReadAnswersAsReplies(target(), transcript);
  return found;
}

std::vector<Transcript> Agent::transcripts() const {
  if (target().spec().transcripts.empty())
    throw InputError(target().name() +
                     " names no \"transcripts\"; put that capability among the scenario's needs");
  StoredTranscripts found = stored_transcripts();
  if (!found.unreadable.empty()) throw Halt{Unreadable(found.unreadable.front())};
  if (found.transcripts.empty())
    NoteAbsence("there is no transcript in " + StoreOf(*this).string());
  if (MutationIsOn()) std::ranges::for_each(found.transcripts, Mutate);
  Mistreat("sessions", found.transcripts);
  return std::move(found.transcripts);
}

Transcript Agent::transcript(const std::string& session) const {
  for (Transcript& candidate : transcripts()) {
    if (candidate.session == session) return std::move(candidate);
  }
  NoteAbsence("there is no transcript of the session " + Dump(session));
  return {};
}

std::vector<Transcript> Agent::children_of(const std::string& session) const {
  std::vector<Transcript> children = transcripts();
  if (std::ranges::count(children, session, &Transcript::session) == 0)
    NoteAbsence("there is no transcript of the session " + Dump(session));
  std::erase_if(children, [&](const Transcript& other) {
    return session.empty() || other.parent != session;
  });
  return children;
}

std::vector<Finding> Agent::store_transcripts() const {
  StoredTranscripts found;
  try {
    found = stored_transcripts();
  } catch (const InputError& error) {
    return {{Outcome::kUntested, Layer::kScenario, error.what()}};
  }
  Timeline& timeline = processes().waiter().timeline();
  for (const Transcript& transcript : found.transcripts) {
    std::string name = transcript.session;
    std::erase(name, '/');
    const std::string file = fmt::format("transcripts/{}.jsonl", name);
    if (transcript.file.extension() == ".jsonl") {
      timeline.append_file(file, ReadFile(transcript.file));
    } else {
      for (const Json& entry : transcript.entries) timeline.append_file(file, Dump(entry) + '\n');
    }
  }
  std::vector<Finding> findings;
  std::ranges::move(found.unfinished, std::back_inserter(found.unreadable));
  for (const fs::path& file : found.unreadable) {
    timeline.append_file("transcripts/unreadable/" + file.filename().string(), ReadFile(file));
    findings.push_back(Unreadable(file));
  }
  return findings;
}

}  // namespace qa

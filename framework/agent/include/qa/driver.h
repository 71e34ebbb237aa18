// All that QA Lanes knows of one kind of agent in code. Target files choose a driver by name:
// "command" (for any CLI), one of those that are shipped, or one of your own:
//
//   const bool registered = qa::RegisterDriver("mine", std::make_shared<MyDriver>());
//
// A driver holds no state. docs/adding-an-agent.md shows how to write and test one.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "qa/json_pattern.h"
#include "qa/protocol.h"
#include "qa/target_spec.h"
#include "qa/transcript.h"

namespace qa {

// The run or connection that a Protocol is for.
struct Link {
  enum class Kind {
    kOneShot,       // The stdout of the command "run" or "resume". It gets no orders.
    kConversation,  // Needs Feature::kThreads.
  };

  Kind kind = Kind::kOneShot;
  Json options;  // The target's "driver_options", with their placeholders filled.
  std::filesystem::path project;
  std::string id;  // A random UUID.
  // What the host's command was given as ${session}: `id`, or the session that it is to resume. A
  // fork's command also has ${origin}.
  std::string session;
};

// What a driver found in the place that the target's "transcripts" names.
struct StoredTranscripts {
  std::vector<Transcript> transcripts;
  // Files that hold something, and that it cannot read as a transcript. Each is a finding.
  std::vector<std::filesystem::path> unreadable;
  // Those whose first entry may still be on its way. Each is a finding once the agent has ended.
  std::vector<std::filesystem::path> unfinished;
};

class Driver {
 public:
  virtual ~Driver() = default;

  // What it can do with these "driver_options". Throws InputError if they are wrong.
  virtual Features features(const Json& options) const = 0;
  virtual std::unique_ptr<Protocol> open(const Link& link) const = 0;
  // For Feature::kTranscripts. `store` exists, and the agent may be writing to it.
  virtual StoredTranscripts read_transcripts(const std::filesystem::path& store) const;
};

// Call it before RunAllTests(), for example from a static initialiser. Returns true.
bool RegisterDriver(const std::string& name, std::shared_ptr<const Driver> driver);

// For a store of *.jsonl files. `read` fills in a transcript whose `file`, `entries` and
// `damaged_lines` are set, and leaves `session` empty if it cannot. It returns false for a file
// that is known to be no transcript.
StoredTranscripts ReadJsonLinesStore(const std::filesystem::path& store, bool (*read)(Transcript&));

// A string as it is, or the "text" of each part of an array.
std::string JoinedText(const Json& content);

}  // namespace qa

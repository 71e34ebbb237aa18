// A target file, read into types; docs/targets.md and schemas/target.schema.json explain each key.
// Texts still hold their placeholders, which Agent::expand() fills for one sandbox.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "qa/mock/json.h"

namespace qa {

// What a driver can do. The capabilities that need nothing else follow from these.
enum class Feature {
  kResume,         // It learns a session's id, and can continue that session.
  kTranscripts,    // It reads what the agent stored.
  kThreads,        // It holds conversations over the agent's protocol.
  kHistory,        // Thread::read()
  kSteer,          // Thread::steer()
  kFollowUp,       // Thread::follow_up()
  kInterrupt,      // Thread::interrupt()
  kFork,           // Thread::fork()
  kApproval,       // Thread::next_approval() and decide()
  kRename,         // Thread::rename()
  kSharedThreads,  // Thread::leave(), wait_for_unload() and Connection::loaded()
  kMcpServers,     // Connection::start() with MCP servers
};
using Features = std::set<Feature>;

namespace internal {
[[noreturn]] void ThrowNoEntry(const std::string& section, const std::string& name,
                               const std::vector<std::string>& names);
}

// One section of a target file, such as "commands".
template <typename Entry>
class Section : public std::map<std::string, Entry> {
 public:
  explicit Section(std::string place = "") : place_(std::move(place)) {}

  // Throws InputError, naming the file, if there is none.
  const Entry& named(const std::string& name) const {
    if (const auto found = this->find(name); found != this->end()) return found->second;
    std::vector<std::string> names;
    names.reserve(this->size());
    for (const auto& entry : *this) names.push_back(entry.first);
    internal::ThrowNoEntry(place_, name, names);
  }

 private:
  std::string place_;
};

// Each member is a JSON merge patch to what was set before.
struct SettingsSpec {
  Json environment;
  Json flags;
  Json files;
  Json links;
  std::vector<std::string> commands;  // Of an option: they are run once it is applied.
};

// One reply of the model: a call of one of the agent's tools, or else `say`.
struct CallSpec {
  std::string name;
  std::string name_space;
  Json arguments;
  std::optional<std::string> say;
  std::string until;  // If set, the call is made, perhaps never, until a message holds this text.
};

// One way to do an action.
struct RouteSpec {
  std::vector<CallSpec> calls;  // The result of the last is the action's.
  std::string result;  // A pattern that finds the text in that result. Empty for all of it.
};

// The routes of one action, of which it takes the first that the request offers.
using ActionSpec = std::vector<RouteSpec>;

struct ServerSpec {
  enum class Port { kChosenByServer, kFree, kFixed };

  std::string command;
  Json environment;
  Port port = Port::kChosenByServer;
  int fixed_port = 0;
  std::string socket;
  std::string ready;
  std::string resource;
  std::string token;
};

struct DaemonSpec {
  std::string socket;
  std::string pid_file;
  std::map<std::string, std::string> report;  // JSON pointers.
  std::map<std::string, std::string> states;
  std::string package_link;
  std::string package_marker;
  std::string older;
};

struct TerminalSpec {
  std::string ready_text;
  std::string ready_title;
  Section<std::vector<std::string>> keys;
  Section<std::string> signs;
  std::vector<std::string> deaf_until_title_changes;
  std::vector<std::string> deaf_at_first;
};

struct SideRequestSpec {
  std::string holds;
  std::string header;
  bool last_message = false;
  std::string say;
};

struct CacheSpec {
  std::string path;
  bool link = false;
};

struct TargetSpec {
  std::string description;
  std::map<std::string, std::string> departures;  // From the agent's defaults, with their reasons.
  std::string driver;
  Json driver_options;
  std::string oracle;
  std::vector<std::string> path;
  std::vector<std::string> required_paths;
  std::vector<std::string> protected_folders;
  std::vector<std::string> protected_files;
  std::vector<std::string> outside_paths;
  std::vector<std::string> visible;
  std::string transcripts;
  std::string transcript_query;  // The path of a file of SQL.
  bool host_needs_signal = false;
  Section<CacheSpec> caches;

  SettingsSpec settings;
  Section<SettingsSpec> options;
  Section<std::vector<std::string>> commands;
  // What takes the place of ${prompt} when the prompt goes to stdin; nothing if it cannot.
  std::optional<std::vector<std::string>> prompt_on_stdin;

  Section<ActionSpec> actions;
  Section<std::string> captures;
  Section<std::string> wording;
  Section<std::string> hook_events;
  std::vector<std::string> complaints;
  std::vector<std::string> plugin_files;  // Globs, of which a plugin must match one.
  std::vector<std::string> injected;
  std::vector<std::string> relayed;
  Section<SideRequestSpec> side_requests;
  std::vector<std::string> probes;
  std::vector<std::string> waived_rules;

  Section<ServerSpec> servers;
  DaemonSpec daemon;
  TerminalSpec terminal;
};

}  // namespace qa

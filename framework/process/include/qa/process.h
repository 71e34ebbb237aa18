// Runs programs inside a sandbox so that none of them, nor anything they start, outlives it.
//
//   Process& server = processes.spawn({.arguments = {"server", "--port", "0"}});
//   server.signal(SIGSTOP);
//
// The test process itself never enters a namespace. Every pid here is as the test process sees it.
// Call everything on the test's thread, unless it says otherwise. Faults throw HarnessError.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "qa/sandbox.h"
#include "qa/wait.h"

namespace qa {

enum class Tier { kNamespaces, kLandlock, kReaper };
enum class Network { kLoopback, kHost };
enum class Input { kClosed, kPipe };

struct TerminalSize {
  int columns = 80;
  int rows = 24;
};

struct Command {
  // The first is a path, or a name on the sandbox's PATH. No shell is involved.
  std::vector<std::string> arguments;
  std::string name;                 // For the evidence. Default: the program's file name.
  Variables environment;            // Added to the sandbox's.
  std::filesystem::path directory;  // Default: the project folder.
  Input input = Input::kClosed;
  std::optional<Network> network;  // Default: the scenario's.
  // Gets each piece of stdout on a background thread, in order, before the Waiter is notified.
  std::function<void(std::string_view)> on_output;
  // Runs the program on a pty, as its controlling terminal. All that it prints is then stdout, and
  // Process::write() types, whatever `input` says.
  std::optional<TerminalSize> terminal;
};

struct Exit {
  int code = 0;    // Meaningful if `signal` is 0.
  int signal = 0;  // The signal that ended it.

  bool succeeded() const { return code == 0 && signal == 0; }
  // "exit code 1" or "signal 9 (Killed)".
  std::string describe() const;
  bool operator==(const Exit&) const = default;
};
void to_json(Json& json, const Exit& exit);
void PrintTo(const Exit& exit, std::ostream* out);

// A program that the scenario started. Owned by Processes. Its output goes to the evidence.
class Process {
 public:
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  const std::string& name() const;  // Unique in the scenario.
  int pid() const;
  // Empty while it runs. Once set, all that it wrote has been read. Any thread.
  std::optional<Exit> exit() const;
  // The output so far. Throws HarnessError once there is more than Timeline::kMaxFileBytes of it;
  // Command::on_output has no limit. Any thread.
  std::string out() const;
  std::string err() const;
  // "<name> is running" or "<name> ended with exit code 1", and the end of its output.
  std::string describe() const;

  // Needs Input::kPipe. Never blocks; what a process that has ended cannot read is dropped.
  // Any thread.
  void write(std::string_view bytes);
  // After what was written. On a terminal it types Ctrl-D.
  void close_input();
  // Needs Command::terminal.
  void resize(TerminalSize size);
  // Does nothing once it has ended. After SIGSTOP or SIGKILL it returns once that has happened.
  void signal(int number);
  Exit wait(std::optional<Duration> timeout = {});
  // TERM, a grace, then KILL.
  Exit stop();

  // Internal: whether the scenario has waited for it, stopped it or signalled it.
  bool heeded() const;

 private:
  friend class Processes;
  struct State;
  explicit Process(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

// One process of the sandbox at one moment.
struct ProcessInfo {
  int pid = 0;
  int inner_pid = 0;  // What the process and its neighbours call it.
  int parent = 0;     // 0 if its parent is not in the sandbox, or has ended.
  std::string command_line;
  char state = '?';  // As in ps: R, S, T, Z...
  int threads = 0;
  int descriptors = 0;
};
void to_json(Json& json, const ProcessInfo& info);

// What teardown found and did.
struct Receipt {
  std::vector<std::string> stopped;    // Owned by the scenario, and still running at its end.
  std::vector<ProcessInfo> survivors;  // Nobody's, and alive after the grace. They fail it.
  std::vector<ProcessInfo> allowed;    // The same, but declared.
  std::vector<std::string> removed;    // What this run wrote outside its sandbox.
  // Faults of the containment itself and, under Tier::kReaper, changes to protected files, which
  // this run made or may have made.
  std::vector<Finding> findings;
};

struct Containment;

struct Isolation {
  Tier tier = Tier::kNamespaces;
  std::string why;  // Why the tier is not Tier::kNamespaces, and the remediation.
};
// "namespaces", "landlock" or "reaper".
std::string ToString(Tier tier);

class Processes {
 public:
  // Before scaling: the time from TERM to KILL, and the time that anything else then has to end.
  static constexpr Duration kStopGrace = std::chrono::seconds(3);
  static constexpr Duration kOrphanGrace = std::chrono::seconds(2);

  // A scenario is given one; see ScenarioParts::processes().
  Processes(Sandbox& sandbox, Waiter& waiter, Containment containment);
  Processes(const Processes&) = delete;
  Processes& operator=(const Processes&) = delete;
  // Kills whatever teardown() has not.
  ~Processes();

  Process& spawn(Command command);
  // Spawns, and waits for the exit.
  Process& run(Command command);

  // Lets every process of the sandbox read a file or folder of the host, at its own path, from now
  // on. Protected folders in it stay hidden. Throws InputError if it does not exist, is
  // protected, or is a folder of which the sandbox has its own, such as /tmp.
  void show(const std::filesystem::path& path);

  // Every process in the sandbox, however it detached, without the harness's own.
  std::vector<ProcessInfo> census() const;
  // Translates a pid that the agent reported. Empty if no process of the sandbox has it.
  std::optional<ProcessInfo> find_reported(int inner_pid) const;
  // Signals a process of the census through a pidfd, and refuses any other. After SIGSTOP or
  // SIGKILL it returns once the process has stopped or died.
  void signal(const ProcessInfo& process, int number);
  // Whether the process ended within `timeout`, before scaling.
  [[nodiscard]] bool ends_within(const ProcessInfo& process, Duration timeout);
  // Makes a detached process, such as a daemon, the scenario's own: teardown stops it.
  void adopt(const ProcessInfo& process);
  // Declares that a process whose command line holds `text` may be left over, with its children.
  void allow_orphan(std::string text);

  // An unbound TCP socket on the sandbox's network. The caller owns it. Any thread.
  int tcp_socket();
  // A socket connected to a Unix socket as the sandbox sees it, through links and however long its
  // path is; -1 with errno set if nothing listens there. The caller owns it.
  int connect_unix(const std::filesystem::path& path);

  // A command line that opens a shell in the sandbox from another terminal, while this lives.
  std::string shell_command() const;
  const Isolation& isolation() const;
  Waiter& waiter() const;

  // Stops what the scenario owns, waits a short grace for the rest, then kills all. Never throws
  // Halt. Nothing can be spawned afterwards.
  Receipt teardown();

  // The rest is internal.

  // Whether the scenario or any command asked for the host's network.
  bool used_host_network() const;
  // Under Tier::kLandlock, whether a server outside the scenario listens on this loopback port, so
  // that a client of the scenario must not connect to it. Any thread.
  bool is_foreign_port(int port) const;
  // Under Tier::kLandlock, an operation that was refused though Tier::kNamespaces allows it. Empty
  // if there was none. Works after teardown().
  std::string get_tier_limitation() const;
  // Whether the arguments of some spawned command name `program`.
  bool has_run(const std::filesystem::path& program) const;
  // Shows a program, plugin or script with what it needs: its package and its interpreter. A bare
  // name is looked up on the sandbox's PATH. What does not exist is passed over.
  void show_program(const std::filesystem::path& program);
  // Protects and shows what a further target needs.
  void contain(const Containment& more);
  // If `failure` or the end of a process's output names paths that the host has and the sandbox
  // does not show, a sentence that says so, with the cure. Otherwise empty. Works after teardown().
  std::string explain_hidden(std::string_view failure) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace qa

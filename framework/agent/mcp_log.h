// What passed between an agent and one MCP server, over any transport. Thread-safe.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "qa/mcp_server.h"
#include "qa/wait.h"

namespace qa {

class McpLog final : public McpServer {
 public:
  McpLog(std::string name, Waiter& waiter) : name_(std::move(name)), waiter_(waiter) {}

  int starts() const override;
  int running() const override;
  std::vector<Json> tools() const override;
  std::vector<McpCall> calls() const override;
  std::string standard_error() const override;

  const std::string& name() const { return name_; }
  // Whether it has answered the agent as the official SDK demands, and listed any tools that it
  // has.
  bool connected() const;
  // The last thing that went wrong before that, such as a refusal; empty if nothing did.
  std::string obstacle() const;
  bool contacted() const;
  // The first text on its stdout that is not JSON-RPC; empty if there was none.
  std::string get_invalid_stdout() const;
  // Whether such text shared a line with a message, which the agent therefore never gets.
  bool has_corrupted_message() const;
  // Why a part of its HTTP traffic was not recorded; empty if all of it was.
  std::string get_parse_error() const;
  // Blocks until all that it wrote to stdout has been read, for at most `timeout`.
  void wait_for_stdout_end(Duration timeout) const;
  // A part of the tool's description that no other of its tools has; empty if there is none.
  // Throws, as a step of a script does, if it has listed its tools and this is none of them.
  std::string mark_of(const std::string& tool) const;

  // Returns a number that tells this process's or connection's frames from those of others.
  int note_start(const std::string& summary, const Json& detail);
  int note_connection();
  void note_exit(const std::string& summary);
  void note_obstacle(const std::string& kind, const std::string& cause);
  void note_standard_error(std::string_view bytes);
  // `text` is a line, or the start of one that can no longer become a message.
  void record_invalid_stdout(std::string_view text);
  void record_stdout_end();
  void record_parse_error(const std::string& cause);
  // These return the frame, or a JSON string of a text that is none.
  Json note_sent(int link, std::string_view text);
  Json note_received(int link, std::string_view text);

  // Blocks until the agent has its tools, it has ended, or the agent has had time enough.
  void await_start_up();
  bool start_up_is_over() const;
  // Ends that wait.
  void abandon();

 private:
  void record(const std::string& kind, std::string_view summary, const Json& detail = {});
  void read_response(const Json& request, std::size_t call, const Json& response);

  struct Pending {
    Json request;
    std::size_t call = 0;  // In `calls_`, if it is one.
  };

  const std::string name_;
  Waiter& waiter_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  int links_ = 0;
  int starts_ = 0;
  int running_ = 0;
  int ended_stdout_count_ = 0;
  bool contacted_ = false;
  bool answered_ = false;
  bool connected_ = false;
  bool list_answered_ = false;  // With its last page, or with an error.
  bool listed_ = false;
  bool list_is_current_ = false;
  bool start_up_is_over_ = false;
  bool has_corrupted_message_ = false;
  std::string invalid_stdout_;
  std::string parse_error_;
  std::string obstacle_;
  std::string standard_error_;
  std::map<std::pair<int, Json>, Pending> pending_;  // By link and id.
  std::vector<Json> tools_;
  std::vector<McpCall> calls_;
};

}  // namespace qa

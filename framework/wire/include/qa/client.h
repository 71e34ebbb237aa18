// One connection that carries JSON frames: lines on a child's stdio, or WebSocket messages.
//
//   Client client = Client::Spawn(processes, waiter, {.arguments = {"server", "--stdio"}});
//   client.send({{"type", "prompt"}, {"message", "hi"}});
//   const Json end = client.next({{"type", "done"}});
//
// A background thread keeps every frame, so none is lost between two waits, and records it in the
// timeline's row "client:<name>". A frame that is not JSON is kept as a JSON string of its text.
// Only waits block, whatever the peer does. Use a Client on the test's thread, and destroy it
// before its Processes and Waiter.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "qa/json_pattern.h"
#include "qa/process.h"
#include "qa/wait.h"

namespace qa {

// Where a WebSocket server of the sandbox listens.
struct Endpoint {
  int port = 0;                  // On 127.0.0.1.
  std::filesystem::path socket;  // A Unix socket, in place of the port.
  std::string resource = "/";
  std::string token;  // Sent as a bearer token, and masked in the evidence.
};

struct ClientOptions {
  std::string name = "client";
  // Past either limit the connection is dropped. What was kept is then incomplete, so reading or
  // waiting throws HarnessError.
  std::size_t max_frame_bytes = std::size_t{16} << 20;
  std::size_t max_total_bytes = std::size_t{64} << 20;
};

struct FrameWait {
  std::string what;  // Completes "waited 30 s for ...".
  std::function<bool(const Json&)> accepts;
  std::optional<Duration> timeout;
};

class Client {
 public:
  // Starts the command, with one frame to a line of its stdin and stdout.
  static Client Spawn(Processes& processes, Waiter& waiter, Command command,
                      ClientOptions options = {});
  // Returns at once; frames sent before the upgrade follow it. If the connection or the upgrade is
  // refused, the client is closed, and says why.
  static Client Connect(Processes& processes, Waiter& waiter, const Endpoint& endpoint,
                        ClientOptions options = {});

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  // Drops the connection without a goodbye.
  ~Client();

  // What is sent on a closed connection is dropped.
  void send(const Json& frame);
  // One frame with exactly this text, which need not be JSON.
  void send_raw(std::string text);

  // Takes the earliest frame that fits `pattern` and that no wait has taken yet, whenever it came.
  // The scenario ends as FAIL if the connection closes first, and as UNTESTED on expiry.
  Json next(const Json& pattern, std::optional<Duration> timeout = {});
  Json next_where(const FrameWait& wait);
  // The same, but expiry returns nothing.
  [[nodiscard]] std::optional<Json> next_within(const FrameWait& wait);
  // As next(), but a frame that was taken counts too, and none is taken.
  Json peek(const Json& pattern);

  // Every frame so far, taken or not, in order.
  std::vector<Json> received() const;
  // Those that fit `pattern`.
  std::vector<Json> received(const Json& pattern) const;
  int sent_count() const;

  // Says goodbye after what was sent: a close frame, or the end of the child's stdin.
  void close();
  // Why the connection is over, such as "the upgrade was refused with HTTP 401". Empty until then.
  std::string why_closed() const;
  // Waits for that.
  std::string wait_for_close(std::optional<Duration> timeout = {});

  const std::string& name() const;
  // The child of Spawn(); null for a WebSocket.
  Process* process() const;

  // The rest is internal.

  // Gets each frame on the reader's thread, and returns the frames to send in answer.
  using Listener = std::function<std::vector<Json>(std::string_view text, const Json& frame)>;
  // There is one. It first gets the frames that have come so far.
  void listen(Listener listener);
  // A wait that ends as next() does.
  void wait_until(const std::string& what, const std::function<bool()>& ready,
                  std::optional<Duration> timeout);
  // No later wait takes the frame of this number, from 0.
  void take(std::size_t number);

 private:
  struct State;
  explicit Client(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace qa

// JSON-RPC on a Client. It holds no state, so make one wherever it is needed.
//
//   JsonRpc rpc(client);
//   const Json thread = rpc.call("thread/start", {{"cwd", "."}});
//   rpc.respond(rpc.next_request("approve"), {{"decision", "accept"}});
//
// Waits end as Client::next() does. Null `params` are left out of the frame.
#pragma once

#include <optional>
#include <string>

#include "qa/client.h"

namespace qa {

class JsonRpc {
 public:
  // Whether the frames that are sent carry "jsonrpc": "2.0". Both kinds are read.
  enum class Envelope { kVersioned, kBare };

  explicit JsonRpc(Client& client, Envelope envelope = Envelope::kVersioned);

  // Returns the result. An error response ends the scenario as FAIL.
  Json call(const std::string& method, const Json& params = {},
            std::optional<Duration> timeout = {});
  // Returns the whole response, with its "result" or "error".
  Json try_call(const std::string& method, const Json& params = {},
                std::optional<Duration> timeout = {});
  // Sends a request without waiting, and returns its id.
  int request(const std::string& method, const Json& params = {});
  Json response(int id, std::optional<Duration> timeout = {});
  void notify(const std::string& method, const Json& params = {});

  // The params of the next notification whose params fit `pattern`.
  Json next_notification(const std::string& method, const Json& pattern = Json::object());
  // The whole frame of the next such request from the server.
  Json next_request(const std::string& method, const Json& pattern = Json::object());
  void respond(const Json& request, const Json& result);
  void refuse(const Json& request, int code, const std::string& message);

  // A server numbers its own requests, so an equal id alone does not make a response.
  static bool IsResponse(const Json& frame, int id);
  static bool IsRequest(const Json& frame);

 private:
  void send(Json frame);

  Client& client_;
  Envelope envelope_;
};

}  // namespace qa

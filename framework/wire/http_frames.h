// Reads the frames out of one direction of an HTTP/1.1 connection.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace qa {

struct HttpFrameListener {
  std::function<void(const std::string& start_line)> on_head;  // "POST /mcp", or "404 Not Found".
  // A whole body, or the data of one server-sent event.
  std::function<void(std::string_view frame)> on_frame;
  // Why the bytes cannot be parsed. Nothing is reported after that.
  std::function<void(const std::string& cause)> on_error;
};

// Takes the bytes however they arrive. Empty `bytes` mean that the connection has closed, which
// ends a body that has no stated length.
using HttpFrameReader = std::function<void(std::string_view bytes)>;

HttpFrameReader ReadHttpRequests(HttpFrameListener listener);
HttpFrameReader ReadHttpResponses(HttpFrameListener listener);

}  // namespace qa

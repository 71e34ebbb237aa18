// Translates between the neutral forms and one provider's wire format.
#pragma once

#include <cstdint>

#include "qa/mock/request.h"
#include "script/step.h"

namespace qa::mock {

// A reply that is ready to send: its calls have ids and its usage is set.
struct Turn {
  const Request& request;
  const Reply& reply;
  std::uint64_t serial;  // Unique within the provider.
};

enum class Framing { kEvents, kJsonArray };

// The events of a streamed reply, and the place where half of the content has gone by.
class EventStream {
 public:
  explicit EventStream(Framing framing) : framing_(framing) {}

  // An empty `name` gives no "event:" line.
  void add(std::string_view name, std::string_view data);
  void add_content(std::string_view name, std::string_view data);
  void close();

  std::string& bytes() { return bytes_; }
  std::size_t count() const;
  std::size_t half() const;

 private:
  Framing framing_;
  std::string bytes_;
  std::vector<std::size_t> content_bounds_;
};

class Codec {
 public:
  virtual ~Codec() = default;

  // Fills in what the body says. Throws InputError if it is not a request of this dialect.
  virtual void read_request(const Json& body, Request& request) const = 0;
  virtual Json whole(const Turn& turn) const = 0;
  virtual void stream(const Turn& turn, EventStream& events) const = 0;
  virtual Json error(int status, const std::string& message) const = 0;
  virtual void stream_error(const Turn& turn, const std::string& message,
                            EventStream& events) const = 0;
  virtual Json model(const std::string& name) const = 0;
  virtual Json model_list(Json models) const = 0;
};

const Codec& ChatCodec();
const Codec& ResponsesCodec();
const Codec& AnthropicCodec();
const Codec& GeminiCodec();

}  // namespace qa::mock

// Reads a real provider's response, streamed or not, as it arrives.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "script/step.h"

namespace qa::mock {

// What has been read so far.
struct Hearing {
  const Request& request;
  Reply reply;
  bool ended = false;
  std::string error;             // One that the provider sent inside its response.
  std::set<std::string> unkept;  // What a Reply has no place for, by the provider's name for it.

  struct Call {
    ToolCall call;
    std::string pieces;  // Its arguments, if they come as text.
    bool free_form = false;
  };
  std::vector<Call> calls;
  std::map<std::string, std::size_t> call_at;  // By the index that the stream gives a call.
  // Responses only.
  bool has_items = false;
  bool has_deltas = false;

  // Notes each of these members that holds anything.
  void cannot_keep(const Json& object, std::initializer_list<const char*> members);
};

// Each takes one event, or a whole response.
void HearChat(const Json& event, Hearing& heard);
void HearResponses(const Json& event, Hearing& heard);
void HearAnthropic(const Json& event, Hearing& heard);
void HearGemini(const Json& event, Hearing& heard);

class ReplyReader {
 public:
  // The request must outlive it.
  explicit ReplyReader(const Request& request) : heard_{request} {}

  void feed(std::string_view bytes);
  // Whether an event so far has ended the reply.
  bool ended() const { return heard_.ended; }
  // Call it once, after the last bytes.
  const Hearing& finish();

 private:
  void take_line(std::string_view line);
  void take(const Json& event);

  Hearing heard_;
  std::string unread_;
  std::string data_;             // Of an event that has several lines.
  std::optional<bool> is_json_;  // Else it is server-sent events.
};

// Empty if the reply never came to its end.
std::optional<Reply> ReadReply(const Request& request, std::string_view response);

}  // namespace qa::mock

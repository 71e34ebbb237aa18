// Internal: what the framework needs of the mock beyond its API. It may change in any release.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "qa/mock/provider.h"

namespace qa::mock::internal {

struct ReplyPlace {
  std::size_t conversation = 0;  // In order of creation, from 0.
  std::size_t step = 0;          // From 1.
  std::string name;              // Of the conversation.
  std::string description;       // Of the reply, in one line.
  bool has_calls = false;
};

// In order of creation.
std::vector<const Conversation*> Conversations(Provider& provider);

// Asks `hold` before each request is read. If it returns true, the request waits until `release` is
// called, on any thread, while the provider lives.
void HoldRequests(Provider& provider, std::function<bool(std::function<void()> release)> hold);

enum class Alteration {
  kNone,
  kReplaced,      // The client gets another text, and calls of a tool that no agent has.
  kCallsDoubled,  // It gets each call twice.
};
// Shows each reply to `choose`, on the provider's thread.
void AlterReplies(Provider& provider, std::function<Alteration(const ReplyPlace&)> choose);

// Adds a request to those that a conversation, given by its place in Conversations(), is said to
// have got.
using Recorder = std::function<void(std::size_t conversation, Request request)>;
// Leaves it to `keep`, on the provider's thread, what is recorded of each request. The script still
// answers the request as it came.
void AlterRecords(
    Provider& provider,
    std::function<void(std::size_t conversation, const Request&, const Recorder&)> keep);

// A step of Forward() that also hands each answer to `listener`, as a step of a script file.
Step Overheard(const Step& forward, std::function<void(const Json& said)> listener);

}  // namespace qa::mock::internal

#include "attempt/generated_ids.h"

#include <mutex>

#include "agent/event_log.h"
#include "agent/plugins.h"
#include "base/pattern.h"
#include "base/random.h"
#include "compare/snapshot_text.h"
#include "qa/json_pattern.h"
#include "qa/mock/internal/hooks.h"

namespace qa {
namespace {

// Not per attempt: the cases of a scenario can hold tokens that were made before it started.
struct TokenRegistry {
  std::mutex mutex;
  std::set<std::string> hex_digits;
};

TokenRegistry& GetTokenRegistry() {
  static TokenRegistry registry;
  return registry;
}

void CollectIds(const std::string& text, std::set<std::string>& ids) {
  static const Pattern kId(kIdPattern);
  for (const Match& match : kId.find_all(text)) ids.insert(match.text());
}

void CollectIdMembers(const Json& value, std::set<std::string>& ids) {
  static const Pattern kIdKey("(?:^|_)(?:uu)?id$|I[dD]$|U(?:uid|UID)$");
  if (!value.is_structured()) return;
  for (const auto& [key, member] : value.items()) {
    if (member.is_string() && kIdKey.find(key)) CollectIds(member, ids);
    CollectIdMembers(member, ids);
  }
}

std::vector<Json> ReadOutputFrames(const Process& process) {
  try {
    return JsonLines(process.out());
  } catch (const HarnessError&) {
    return {};  // It is too long to keep. Its ids then stay unmasked.
  }
}

// Those in the model's replies and calls, and in the results of tools.
std::set<std::string> FindScriptedIds(mock::Provider& provider) {
  std::set<std::string> ids;
  for (const mock::Conversation* conversation : mock::internal::Conversations(provider)) {
    for (const mock::Request& request : conversation->requests()) {
      for (const mock::Message& message : request.messages) {
        if (message.role != mock::Role::kUser) CollectIds(message.text, ids);
        for (const mock::ToolCall& call : message.calls) CollectIds(Dump(call.arguments), ids);
      }
    }
  }
  return ids;
}

}  // namespace

std::string GenerateToken(const std::string& label) {
  const std::string hex_digits = RandomHex(12);
  TokenRegistry& registry = GetTokenRegistry();
  const std::scoped_lock lock(registry.mutex);
  registry.hex_digits.insert(hex_digits);
  return label + "-" + hex_digits;
}

bool IsGeneratedToken(const std::string& hex_digits) {
  TokenRegistry& registry = GetTokenRegistry();
  const std::scoped_lock lock(registry.mutex);
  return registry.hex_digits.contains(hex_digits);
}

std::set<std::string> FindAgentIds(const Agent& agent, mock::Provider& provider) {
  const std::vector<Transcript> transcripts = agent.stored_transcripts().transcripts;
  std::set<std::string> ids;
  for (const Transcript& transcript : transcripts) {
    for (const Json& entry : transcript.entries) CollectIdMembers(entry, ids);
  }
  for (const Process* process : agent.started()) {
    for (const Json& frame : ReadOutputFrames(*process)) CollectIdMembers(frame, ids);
  }
  for (const std::string& input : agent.plugins().get_hook_inputs()) {
    for (const Json& frame : JsonLines(input)) CollectIdMembers(frame, ids);
  }
  for (const std::string& id : FindScriptedIds(provider)) ids.erase(id);
  for (const Transcript& transcript : transcripts) CollectIds(transcript.session, ids);
  for (const std::shared_ptr<EventLog>& log : agent.logs()) {
    if (log->fault().empty()) CollectIds(log->report().session, ids);
  }
  return ids;
}

}  // namespace qa

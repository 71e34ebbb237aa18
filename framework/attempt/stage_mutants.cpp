#include "attempt/stage_mutants.h"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>

#include "attempt/stage.h"
#include "base/mutants.h"
#include "base/random.h"
#include "qa/mock/internal/hooks.h"

namespace qa {
namespace {

using mock::Message;
using mock::Request;
using mock::Role;
using mock::internal::Alteration;

Alteration AlterationOf(const mock::internal::ReplyPlace& place) {
  if (Mutates(fmt::format("reply {} {}", place.conversation, place.step),
              fmt::format("{}, step {} ({}) {}", place.name, place.step, place.description,
                          place.has_calls ? "never runs" : "is altered"))) {
    return Alteration::kReplaced;
  }
  return place.has_calls && Mutates("tools run twice") ? Alteration::kCallsDoubled
                                                       : Alteration::kNone;
}

// This process is outside the sandbox, so it follows no link.
void Scribble(const std::filesystem::path& project) {
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(project, gone)) {
    if (is_regular_file(entry.symlink_status(gone)))
      std::ofstream(entry.path(), std::ios::app) << "stray\n";
  }
  std::ofstream(project / RandomUuid()) << "stray\n";
}

void MistreatMessages(Request& request) {
  Mistreat("messages", request.messages, [](const Message& message) {
    return message.role != Role::kTool && !message.text.empty();
  });
  Mistreat("tool results", request.messages,
           [](const Message& message) { return message.role == Role::kTool; });
  for (Message& message : request.messages) {
    if (message.failed && Mutates(kFailuresAreHidden)) message.failed = false;
  }
  if (Mutates("instructions and tools are dropped")) {
    request.system.clear();
    request.tools.clear();
  }
}

bool Has(const std::vector<Message>& messages, const Message& one) {
  return std::ranges::count(messages, one.text, &Message::text) > 0;
}

bool AsksOutOfTurn(const mock::Conversation& conversation) {
  if (conversation.request_count() > 0)
    return conversation.finished() && Mutates("a conversation that was over asks again");
  return Mutates(conversation.finished() ? "a conversation starts that need not"
                                         : "a conversation starts too early");
}

// What the model of a stage is said to have got.
class Records {
 public:
  Records(mock::Provider& provider, std::size_t first_scripted)
      : provider_(provider), first_scripted_(first_scripted) {}

  void operator()(std::size_t conversation, const Request& request,
                  const mock::internal::Recorder& record) {
    if (conversation < first_scripted_) return record(conversation, request);
    Request shown = request;
    const auto all = mock::internal::Conversations(provider_);
    if (Mutates(fmt::format("silence {}", conversation),
                all.at(conversation)->name() + " never asks the model"))
      return;
    if (const Request* earlier = retried_by(request)) {
      if (Mutates("no request is sent again")) return;
      if (Mutates("a request is sent again without its messages")) shown.messages.clear();
      if (Mutates("a request is sent again without a pause"))
        shown.received_at = earlier->received_at;
    }
    forget_history(shown);
    sent_.push_back(request);
    Misdirect(shown);
    MistreatMessages(shown);
    leak_into(shown);
    if (Mutates("requests are doubled")) record(conversation, shown);
    record(conversation, std::move(shown));
    for (std::size_t other = first_scripted_; other < all.size(); ++other) {
      if (other != conversation && AsksOutOfTurn(*all[other])) record(other, request);
    }
  }

 private:
  const Request* retried_by(const Request& request) const {
    const auto found = std::ranges::find_if(sent_, [&](const Request& earlier) {
      return std::ranges::equal(earlier.messages, request.messages, {}, &Message::text,
                                &Message::text);
    });
    return found == sent_.end() ? nullptr : &*found;
  }

  void forget_history(Request& request) const {
    const auto is_old = [&](const Message& message) {
      return std::ranges::any_of(
          sent_, [&](const Request& earlier) { return Has(earlier.messages, message); });
    };
    if (std::ranges::any_of(request.messages, is_old) &&
        Mutates("the model is sent each message only once"))
      std::erase_if(request.messages, is_old);
  }

  static void Misdirect(Request& request) {
    if (!Mutates("requests go to another model, in another dialect")) return;
    using enum mock::Dialect;
    request.model = "another-model";
    request.dialect = request.dialect == kGemini ? kAnthropic : kGemini;
  }

  // Such as what was compacted away, or said in another conversation.
  void leak_into(Request& request) const {
    std::vector<Message> messages;
    std::string instructions;
    for (const Request& earlier : sent_) {
      for (const Message& message : earlier.messages) {
        if (!Has(request.messages, message) && !Has(messages, message)) messages.push_back(message);
      }
      if (earlier.system != request.system &&
          instructions.find(earlier.system) == std::string::npos)
        instructions += earlier.system;
    }
    if ((messages.empty() && instructions.empty()) || !Mutates(kConversationsLeak)) return;
    request.messages.insert(request.messages.begin(), messages.begin(), messages.end());
    request.system += instructions;
  }

  mock::Provider& provider_;
  std::size_t first_scripted_;
  std::vector<Request> sent_;
};

}  // namespace

void PlayMutantsOn(Stage& stage) {
  if (!MutationIsOn()) return;
  // Those so far answer the agent's side requests.
  const std::size_t first_scripted = mock::internal::Conversations(stage.provider()).size();
  const std::filesystem::path project = stage.sandbox().project();
  mock::internal::AlterReplies(stage.provider(), [=](const mock::internal::ReplyPlace& place) {
    if (Mutates("the agent scribbles in the project's files, and leaves one more"))
      Scribble(project);
    return place.conversation < first_scripted ? Alteration::kNone : AlterationOf(place);
  });
  mock::internal::AlterRecords(stage.provider(), Records(stage.provider(), first_scripted));
  // It is listed by whatever looks at the processes.
  if (IsMutant(kProcessIsLeft))
    stage.processes().run({{"setsid", "--fork", "tail", "-f", "/dev/null"}, "left-behind"});
}

}  // namespace qa

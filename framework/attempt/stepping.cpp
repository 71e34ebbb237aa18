#include "attempt/stepping.h"

#include "attempt/attempt.h"
#include "qa/mock/internal/debugging.h"

namespace qa {

void StepThrough(mock::Provider& provider, Remote& remote) {
  mock::internal::HoldReplies(provider, [&remote](mock::internal::DueReply due) {
    return remote.hold("model:" + due.conversation, due.description, std::move(due.reply),
                       std::move(due.release));
  });
}

void NoteTheUsersPart(const Remote& remote) {
  const auto note = [](const char* name, const char* title) {
    Attempt::current().set_section(name, {{"kind", "note"}, {"title", title}});
  };
  if (remote.has_held()) note("stepped", "stepped on the live page, while its deadlines waited");
  if (remote.has_posted()) note("chatted", "got chat messages from the live page");
}

}  // namespace qa

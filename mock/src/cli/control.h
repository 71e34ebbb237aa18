// The control API of qa-mock, and the journal that it reads from. On the provider's thread only.
#pragma once

#include <deque>
#include <fstream>
#include <list>
#include <optional>

#include "cli/chat_control.h"
#include "provider/engine.h"
#include "qa/mock/redactor.h"

namespace qa::mock {

class Control {
 public:
  // Appends every entry to `journal_file`, if that is not empty. Throws InputError.
  explicit Control(const std::string& journal_file);

  Redactor& redactor() { return redactor_; }
  void attach(Provider& provider);
  // Call it after attach(). Returns the URL for a gateway.
  std::string open_chat(TelegramOptions options);
  void add(JournalEntry entry);
  // Any thread, once the provider has stopped.
  bool journal_file_is_whole() const { return !file_.is_open() || file_.good(); }

 private:
  struct Kept {
    JournalEntry entry;
    std::size_t bytes;
  };
  struct Watch {
    const Gate* gate;
    int replies;
    std::shared_ptr<Exchange> exchange;
  };

  void handle(const HttpRequest& request, const std::shared_ptr<Exchange>& exchange);
  void watch(const Gate& gate, int replies, const std::shared_ptr<Exchange>& exchange);
  void answer_watches();
  Json journal(std::size_t from) const;
  Json status() const;
  Json line(const JournalEntry& entry, std::size_t number) const;

  Provider* provider_ = nullptr;
  const std::chrono::steady_clock::time_point started_at_ = std::chrono::steady_clock::now();
  Redactor redactor_;
  std::ofstream file_;
  std::deque<Kept> kept_;
  std::size_t kept_bytes_ = 0;
  std::size_t forgotten_ = 0;
  std::list<std::shared_ptr<Watch>> watches_;
  std::optional<ChatControl> chat_;
};

}  // namespace qa::mock

#pragma once

#include <mutex>
#include <set>

#include "qa/mock/provider.h"

namespace qa::mock {

// What happened, handed to the owner as it happens, and the violations among it. Thread-safe.
class Journal {
 public:
  explicit Journal(std::function<void(JournalEntry)> listener) : listener_(std::move(listener)) {}

  // Without one, entries are not worth building.
  bool has_listener() const { return static_cast<bool>(listener_); }
  void add(const std::string& conversation, std::string kind, std::string summary,
           Json detail = Json::object()) const;
  void add_request(const std::string& conversation, const Request& request) const;
  // Leaves the "body" of each request as text, which is far smaller. Call it before any comes.
  void keep_bodies_as_text() { bodies_as_text_ = true; }
  // One with a `ticket` stands only until that is withdrawn.
  void add_violation(const std::string& conversation, const Violation& violation,
                     const std::string& ticket = "");
  void withdraw(const std::string& ticket);

  void allow(Violation::Kind kind);
  bool allows(Violation::Kind kind) const;
  std::vector<Violation> violations() const;

 private:
  const std::function<void(JournalEntry)> listener_;
  bool bodies_as_text_ = false;
  mutable std::mutex mutex_;
  std::set<Violation::Kind> allowed_;
  std::vector<std::pair<Violation, std::string>> violations_;  // Each with its ticket.
};

// One line: the path, and how the request ends.
std::string Describe(const Request& request);

}  // namespace qa::mock

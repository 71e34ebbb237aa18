#include "provider/journal.h"

#include <algorithm>

#include <fmt/core.h>

#include "dialect/body.h"
#include "dialect/routes.h"
#include "qa/mock/redactor.h"

namespace qa::mock {

void Journal::add(const std::string& conversation, std::string kind, std::string summary,
                  Json detail) const {
  if (!listener_) return;
  listener_({std::chrono::steady_clock::now(), conversation, std::move(kind), std::move(summary),
             std::move(detail)});
}

void Journal::add_request(const std::string& conversation, const Request& request) const {
  if (!listener_) return;
  Json detail;
  detail["path"] = WithoutQuery(request.path);
  Json& headers = detail["headers"] = Json::object();
  for (const auto& [name, value] : request.headers) {
    headers[name] = IsSecretName(name) ? Redactor::kMask : value;
  }
  detail["body"] = bodies_as_text_ ? Json(request.body) : ParseBody(request.body).json;
  add(conversation, "request", Describe(request), std::move(detail));
}

void Journal::add_violation(const std::string& conversation, const Violation& violation,
                            const std::string& ticket) {
  constexpr std::ptrdiff_t kKeptOfEachKind = 100;
  if (allows(violation.kind)) return add(conversation, "reply", "HTTP 400: " + violation.message);
  {
    const std::scoped_lock lock(mutex_);
    const auto is_alike = [&](const auto& kept) {
      return kept.first.kind == violation.kind && kept.second == ticket;
    };
    if (std::ranges::count_if(violations_, is_alike) < kKeptOfEachKind)
      violations_.emplace_back(violation, ticket);
  }
  add(conversation, "violation", violation.message);
}

void Journal::withdraw(const std::string& ticket) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(violations_, [&](const auto& kept) { return kept.second == ticket; });
}

void Journal::allow(Violation::Kind kind) {
  const std::scoped_lock lock(mutex_);
  allowed_.insert(kind);
  std::erase_if(violations_, [&](const auto& kept) { return kept.first.kind == kind; });
}

bool Journal::allows(Violation::Kind kind) const {
  const std::scoped_lock lock(mutex_);
  return allowed_.contains(kind);
}

std::vector<Violation> Journal::violations() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Violation> all;
  all.reserve(violations_.size());
  for (const auto& [violation, ticket] : violations_) all.push_back(violation);
  return all;
}

std::string Describe(const Request& request) {
  const std::string_view path = WithoutQuery(request.path);
  if (request.messages.empty()) return fmt::format("{} with no messages", path);
  const Message& last = request.messages.back();
  const std::string_view role = last.role == Role::kUser   ? "prompt"
                                : last.role == Role::kTool ? "tool result"
                                                           : "reply";
  return fmt::format("{} ending in the {} {}", path, role, Dump(Excerpt(last.text, 200)));
}

}  // namespace qa::mock

#include <algorithm>

#include <fmt/ranges.h>

#include "qa/mock/script.h"

namespace qa::mock {
namespace {

bool Holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

Matcher OnText(std::string_view subject, std::string text,
               bool (*accepts)(const Request&, const std::string&)) {
  std::string description = fmt::format("{} {}", subject, Dump(Excerpt(text)));
  return {std::move(description),
          [accepts, text = std::move(text)](const Request& r) { return accepts(r, text); }};
}

}  // namespace

Matcher::Matcher(std::string description, std::function<bool(const Request&)> accepts)
    : terms_{{std::move(description), std::move(accepts)}} {}

bool Matcher::operator()(const Request& request) const {
  return std::ranges::all_of(terms_, [&](const Term& term) { return term.accepts(request); });
}

std::vector<std::string> Matcher::misses(const Request& request) const {
  std::vector<std::string> failed;
  for (const Term& term : terms_) {
    try {
      if (term.accepts(request)) continue;
    } catch (const std::exception&) {
      // A term may rely on the ones before it.
      if (failed.empty()) throw;
    }
    failed.push_back(term.description);
  }
  return failed;
}

Matcher operator&&(const Matcher& left, const Matcher& right) {
  Matcher both = left;
  both.terms_.insert(both.terms_.end(), right.terms_.begin(), right.terms_.end());
  return both;
}

Matcher operator!(const Matcher& matcher) {
  std::vector<std::string> terms;
  terms.reserve(matcher.terms_.size());
  for (const auto& term : matcher.terms_) terms.push_back(term.description);
  return {fmt::format("not ({})", fmt::join(terms, " and ")),
          [matcher](const Request& r) { return !matcher(r); }};
}

Matcher AnyRequest() {
  return {"any request", [](const Request&) { return true; }};
}

Matcher FirstPrompt(std::string text) {
  return OnText("first prompt holds", std::move(text), [](const Request& r, const std::string& t) {
    for (const Message& message : r.messages) {
      if (message.role == Role::kAssistant) break;
      if (message.role == Role::kUser && Holds(message.text, t)) return true;
    }
    return false;
  });
}

Matcher LastPrompt(std::string text) {
  return OnText("last prompt holds", std::move(text), [](const Request& r, const std::string& t) {
    const auto last = std::find_if(r.messages.rbegin(), r.messages.rend(),
                                   [](const Message& m) { return m.role == Role::kUser; });
    return last != r.messages.rend() && Holds(last->text, t);
  });
}

Matcher SystemText(std::string text) {
  return OnText("system text holds", std::move(text),
                [](const Request& r, const std::string& t) { return Holds(r.system, t); });
}

Matcher Mentions(std::string text) {
  return OnText("request mentions", std::move(text), [](const Request& r, const std::string& t) {
    return Holds(r.system, t) ||
           std::ranges::any_of(r.messages, [&](const Message& m) { return Holds(m.text, t); });
  });
}

Matcher Model(std::string name) {
  return OnText("model is", std::move(name),
                [](const Request& r, const std::string& t) { return r.model == t; });
}

Matcher OffersTool(std::string name) {
  return OnText("offers the tool", std::move(name), [](const Request& r, const std::string& t) {
    return std::ranges::find(r.tools, t, &Tool::name) != r.tools.end();
  });
}

Matcher Header(std::string name, std::string value) {
  std::string description = fmt::format("header {} is {}", name, Dump(value));
  return {std::move(description), [name = std::move(name), value = std::move(value)](
                                      const Request& r) { return r.header(name) == value; }};
}

}  // namespace qa::mock

// What the checks of the rules read, and where they put what they find.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "dialect/body.h"
#include "qa/mock/request.h"
#include "rules/catalog.h"
#include "rules/stored.h"

namespace qa::mock {

struct Breach {
  const Rule* rule;
  std::string detail;  // Names the tool or the message.

  std::string message() const;
  // Whether the rule is that a result has a call.
  bool is_orphan() const { return rule->name.ends_with(".result_needs_call"); }
};

class Breaches {
 public:
  // Keeps those of the rules that are `in_force`, and at most `most_of_each` of one rule.
  Breaches(std::function<bool(const Rule&)> in_force, std::size_t most_of_each)
      : in_force_(std::move(in_force)), most_of_each_(most_of_each) {}

  template <typename... Arguments>
  void add(std::string_view rule, fmt::format_string<Arguments...> detail,
           Arguments&&... arguments) {
    const Rule& broken = RuleNamed(rule);
    if (wants(broken))
      all_.push_back({&broken, fmt::format(detail, std::forward<Arguments>(arguments)...)});
  }
  const std::vector<Breach>& all() const { return all_; }

 private:
  bool wants(const Rule& rule) const;

  std::function<bool(const Rule&)> in_force_;
  std::size_t most_of_each_;
  std::vector<Breach> all_;
};

// A request as it was sent. The checks take any JSON, and pass over what has no known shape.
struct Wire {
  const Body& body;
  const Request& request;
  // Null if another provider has answered, since we cannot tell what that one issued.
  const StoredResponses* issued;
  const StoredResponses::Link& link;
};

void CheckRules(const Wire& wire, Breaches& found);

void CheckAnthropic(const Wire& wire, Breaches& found);
void CheckChat(const Wire& wire, Breaches& found);
void CheckGemini(const Wire& wire, Breaches& found);
void CheckResponses(const Wire& wire, Breaches& found);

// Short, and in quotes.
std::string Quoted(std::string_view text);
// Whether it is not empty, and has only letters, digits and `others`.
bool IsWord(std::string_view text, std::string_view others = "_-");

}  // namespace qa::mock

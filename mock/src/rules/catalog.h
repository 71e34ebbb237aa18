// The rules of the real providers, as data. The checks name them, and the manual is made of them.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace qa::mock {

struct Rule {
  std::string_view name;  // The dialect, a dot, and the rule.
  std::string_view text;
  std::string_view source;
  int status = 400;
  std::string_view code;  // OpenAI's, where it gives one.
  bool by_default = true;

  // "OpenAI Chat Completions"
  std::string_view provider() const;
};

std::span<const Rule> AllRules();
// Throws InputError with the nearest name.
const Rule& RuleNamed(std::string_view name);

// The manual's list, in Markdown.
std::string RuleTables();

}  // namespace qa::mock

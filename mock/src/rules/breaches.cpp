#include "rules/breaches.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "rules/tools.h"

namespace qa::mock {

std::string Breach::message() const {
  return fmt::format("{} would refuse this: {}. The rule {} is: {}", rule->provider(), detail,
                     rule->name, rule->text);
}

bool Breaches::wants(const Rule& rule) const {
  return in_force_(rule) &&
         std::cmp_less(std::ranges::count(all_, &rule, &Breach::rule), most_of_each_);
}

void CheckRules(const Wire& wire, Breaches& found) {
  constexpr std::array kInOrder = {CheckChat, CheckResponses, CheckAnthropic, CheckGemini};
  const Dialect dialect = wire.request.dialect;
  CheckDefinitions(dialect, DefinitionsIn(dialect, wire.body.json), found);
  kInOrder.at(static_cast<std::size_t>(dialect))(wire, found);
}

std::string Quoted(std::string_view text) { return Dump(Excerpt(text, 160)); }

bool IsWord(std::string_view text, std::string_view others) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return (byte < 0x80 && std::isalnum(byte) != 0) ||
           others.find(letter) != std::string_view::npos;
  });
}

}  // namespace qa::mock

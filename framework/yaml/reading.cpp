#include "yaml/reading.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/placeholders.h"
#include "base/settings.h"
#include "base/text.h"
#include "schemas/scenarios.schema.h"
#include "target/vocabulary.h"

namespace qa::yaml {

std::string_view ScenariosSchema() { return kScenariosSchema; }

std::vector<std::string> NamesIn(const std::string& definition) {
  static const Json kSchema = Json::parse(kScenariosSchema);
  const Json& part = definition.empty() ? kSchema : kSchema.at("definitions").at(definition);
  return part.contains("enum") ? part["enum"].get<std::vector<std::string>>()
                               : KeysOf(part.at("properties"));
}

const Node& KindOf(const Node& map, const std::vector<std::string>& kinds,
                   const std::string& what) {
  const Node* found = nullptr;
  for (const Node& member : map.members()) {
    if (std::ranges::count(kinds, member.key) == 0) continue;
    if (found != nullptr)
      member.refuse(fmt::format(R"({} has both "{}" and "{}"; make two of it)", what, found->key,
                                member.key));
    found = &member;
  }
  if (found == nullptr)
    map.refuse(fmt::format("{} needs one of these keys: {}", what, Listed(kinds)));
  return *found;
}

void Reading::check_placeholders(const Node& node, const std::string& text) {
  static const Pattern kNamed(R"((token|env)\.([\w-]+))");
  std::vector<std::string> known = {"here", "home", "project"};
  if (allows_port) known.emplace_back("port");
  Json stand_ins = Json::object();
  for (const std::string& name : PlaceholdersIn(text)) {
    stand_ins[name] = "";
    const std::optional<Match> named = kNamed.match(name);
    if (!named && std::ranges::count(known, name) == 0) {
      const std::string hint = DidYouMean(name, known);
      node.refuse(fmt::format("unknown placeholder ${{{}}}{}", name,
                              !hint.empty()
                                  ? hint
                                  : "; there are " + Listed(known) +
                                        ", token.NAME and env.NAME, and $${ stands for ${"));
    }
    if (named && named->text(1) == "env" && Variable(named->text(2)).empty())
      node.refuse(fmt::format("the variable {} is not set", named->text(2)));
    if (named && named->text(1) == "token" && tokens_closed_ &&
        !scenario.placeholders.contains(name)) {
      node.refuse(fmt::format(
          "${{{}}} is in no file, prompt or step, so no witness could find it{}", name,
          DidYouMean(name, {scenario.placeholders.begin(), scenario.placeholders.end()})));
    }
    scenario.placeholders.insert(name);
  }
  try {
    Expand(text, stand_ins);
  } catch (const InputError& error) {
    node.refuse(error.what());
  }
}

std::string Reading::text(const Node& node) {
  check_placeholders(node, node.text());
  return node.text();
}

std::string Reading::some_text(const Node& node) {
  if (Trimmed(node.text()).empty()) node.refuse("this text must not be empty");
  return text(node);
}

Json Reading::json(const Node& node) {
  const std::function<void(const Node&)> check = [&](const Node& part) {
    check_placeholders(part, part.key);
    check_placeholders(part, part.scalar);
    std::ranges::for_each(part.children, check);
  };
  check(node);
  return node.json();
}

void Reading::need(const std::string& capability) {
  std::vector<std::string>& needs = scenario.options.needs;
  if (std::ranges::count(needs, capability) == 0) needs.push_back(capability);
}

std::optional<std::vector<std::string>> Reading::need_supply(const std::string& section,
                                                             const Node& name,
                                                             const std::string& spelt) {
  std::vector<std::string> known;
  const Capability* first = nullptr;
  const Supply* supplied = nullptr;
  for (const Capability& capability : Vocabulary()) {
    for (const Supply& supply : capability.supplies) {
      if (supply.section != section) continue;
      known.push_back(supply.name);
      if (supply.name != spelt) continue;
      // The scenario may have chosen among those that bring it.
      if (first == nullptr || std::ranges::count(scenario.options.needs, capability.name) > 0) {
        first = &capability;
        supplied = &supply;
      }
    }
  }
  if (first != nullptr) {
    need(first->name);
    return supplied->values;
  }
  if (const std::string hint = DidYouMean(spelt, known); !hint.empty())
    name.refuse("unknown name " + Dump(spelt) + hint);
  return std::nullopt;
}

}  // namespace qa::yaml

#include "yaml/node.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/text.h"

namespace qa::yaml {
namespace {

[[noreturn]] void RefuseKind(const Node& node, const std::string& wanted) {
  const std::string found = node.kind == Node::Kind::kNull   ? "null"
                            : node.kind == Node::Kind::kList ? "a list"
                            : node.kind == Node::Kind::kMap  ? "a map"
                                                             : Dump(Excerpt(node.scalar, 60));
  const bool wants_text = wanted == "text";
  node.refuse(fmt::format("{} must be {}, and is {}{}", node.key.empty() ? "this" : Dump(node.key),
                          wanted, found, wants_text ? "; put it in quotes if it is text" : ""));
}

// The word is refused anyway, so one that merely starts alike is worth a guess too.
std::string NearestOrAll(const std::string& word, const std::vector<std::string>& words) {
  std::string nearest = Nearest(word, words);
  for (std::size_t length = std::min<std::size_t>(word.size(), 20); nearest.empty() && length >= 2;
       --length) {
    const auto alike = std::ranges::find_if(
        words, [&](const std::string& one) { return one.starts_with(word.substr(0, length)); });
    if (alike != words.end()) nearest = *alike;
  }
  return (nearest.empty() ? "." : "; did you mean " + Dump(nearest) + "?") +
         " Here there are: " + Listed(words);
}

}  // namespace

void Node::refuse(const std::string& cause) const {
  throw InputError(place().text() + ": " + cause);
}

const std::string& Node::text() const {
  if (!is_scalar()) RefuseKind(*this, "text");
  return scalar;
}

const std::string& Node::word(const std::vector<std::string>& words) const {
  if (std::ranges::count(words, text()) == 0)
    refuse(fmt::format("unknown word {}{}", Dump(scalar), NearestOrAll(scalar, words)));
  return scalar;
}

int Node::number(int least, int most) const {
  static const Pattern kWhole(R"(0|[1-9]\d{0,8})");
  if (kind != Kind::kPlain || !kWhole.match(scalar) || std::stoi(scalar) < least ||
      std::stoi(scalar) > most) {
    RefuseKind(*this, fmt::format("a whole number from {} to {}", least, most));
  }
  return std::stoi(scalar);
}

bool Node::boolean() const {
  const std::string word = LowerCase(scalar);
  if (kind != Kind::kPlain || (word != "true" && word != "false"))
    RefuseKind(*this, "true or false");
  return word == "true";
}

Json Node::json() const {
  static const Pattern kSwitch("(?i)yes|no|on|off");
  static const Pattern kNumber(
      R"((?i)[-+]?(?:(?:\d[\d_]*\.?[\d_]*|\.\d+)(?:e[-+]?\d+)?|0[xob][\da-f_]+|\.inf|\.nan))");
  if (kind == Kind::kNull) return {};
  if (!is_scalar()) {
    Json all = kind == Kind::kList ? Json::array() : Json::object();
    for (const Node& child : children)
      (kind == Kind::kList ? all.emplace_back() : all[child.key]) = child.json();
    return all;
  }
  if (kind == Kind::kQuoted) return scalar;
  if (LowerCase(scalar) == "true" || LowerCase(scalar) == "false") return boolean();
  if (kSwitch.match(scalar))
    refuse(fmt::format(R"({0} is ambiguous; write "{0}" for text, or else true or false)", scalar));
  if (!kNumber.match(scalar)) return scalar;
  Json value = Json::parse(scalar, nullptr, /*allow_exceptions=*/false);
  if (value.is_number() && Dump(value) == scalar) return value;
  refuse(fmt::format(R"({0} is ambiguous; write "{0}" for text, or else {1})", scalar,
                     value.is_number() ? Dump(value) : "a plain decimal number"));
}

const std::vector<Node>& Node::items() const {
  if (kind != Kind::kList) RefuseKind(*this, "a list");
  return children;
}

std::vector<Node> Node::one_or_more() const {
  if (is_scalar()) return {*this};
  if (items().empty()) refuse("the list is empty");
  return children;
}

const std::vector<Node>& Node::members() const {
  if (kind != Kind::kMap) RefuseKind(*this, "a map of keys and values");
  return children;
}

const std::vector<Node>& Node::members(const std::vector<std::string>& keys) const {
  for (const Node& member : members()) {
    if (std::ranges::count(keys, member.key) == 0)
      member.refuse(
          fmt::format("unknown key {}{}", Dump(member.key), NearestOrAll(member.key, keys)));
  }
  return children;
}

const Node* Node::find(const std::string& name) const {
  const auto found = std::ranges::find(members(), name, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

const Node& Node::at(const std::string& name) const {
  const Node* found = find(name);
  if (found == nullptr) refuse(fmt::format("the key {} is missing", Dump(name)));
  return *found;
}

}  // namespace qa::yaml

// A YAML value that knows where it stands. It has no type until one is asked for, so `no` and
// `1.10` are text where text is wanted. Each accessor throws InputError with the file and the line.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "attempt/assignment.h"

namespace qa::yaml {

struct Node {
  enum class Kind { kNull, kPlain, kQuoted, kList, kMap };

  Kind kind = Kind::kNull;
  std::shared_ptr<const std::string> file;
  int line = 0;
  std::string scalar;
  std::string key;  // If it is a member of a map. Its line is then the key's.
  std::vector<Node> children;

  SourcePlace place() const { return {*file, line}; }
  [[noreturn]] void refuse(const std::string& cause) const;
  bool is_scalar() const { return kind == Kind::kPlain || kind == Kind::kQuoted; }

  const std::string& text() const;
  // One of `words`.
  const std::string& word(const std::vector<std::string>& words) const;
  int number(int least, int most) const;
  bool boolean() const;
  // A plain scalar that readers of YAML disagree on, or that is no number in JSON, is refused.
  Json json() const;

  const std::vector<Node>& items() const;
  // Those of a list that is not empty, or the scalar itself.
  std::vector<Node> one_or_more() const;
  const std::vector<Node>& members() const;
  // The same, but any other key is refused, with the nearest of these.
  const std::vector<Node>& members(const std::vector<std::string>& keys) const;
  // Null if there is none.
  const Node* find(const std::string& name) const;
  const Node& at(const std::string& name) const;
};

}  // namespace qa::yaml

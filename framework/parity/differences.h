// How what the clients of two builds received differs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "qa/mock/json.h"

namespace qa {

struct NamedFrame {
  std::string name;  // Such as "turn/started", or "response to initialize".
  Json content;
};

struct Recording {
  std::map<std::string, std::vector<NamedFrame>> frames;  // By the client that received them.
  std::vector<std::string> folders;                       // As for Normalised().
};

struct Difference {
  std::string client;
  std::string frame;
  std::string path;  // A JSON pointer. Empty for the whole frame.
  std::string kind;  // value, missing, extra, order or recipient.
  Json oracle;       // Normalised; null on the side that lacks it.
  Json candidate;
};

std::vector<Difference> Differences(const Recording& oracle, const Recording& candidate);

}  // namespace qa

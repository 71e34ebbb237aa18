// Tells apart recorded exchanges that have the same prompts and tools, as those of two agents may.
#pragma once

#include <set>

#include "qa/mock/cassette.h"
#include "qa/mock/redactor.h"

namespace qa::mock {

// Short digests: of each line of the system text ("s..."), each reply of the model ("r...") and
// each line of a tool result ("t..."). These vary too much from run to run to be demanded.
using Marks = std::set<std::string>;

// Leaves out each text in which `redactor`, if there is one, finds a secret.
Marks MarksOf(const Request& request, const Aliases& aliases, const Redactor* redactor = nullptr);
// Takes away what all have in common.
void KeepDifferences(const std::vector<Marks*>& rivals);

struct Likeness {
  // The recorded marks of each kind that the request has, less those that it lacks.
  int system = 0;
  int replies = 0;
  int results = 0;
};
Likeness LikenessOf(const Marks& recorded, const Marks& now);
bool HaveSameSystemText(const Marks& one, const Marks& other);

}  // namespace qa::mock

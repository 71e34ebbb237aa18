// Each request to a model repeats the tools, the system prompt and the history. A timeline stores
// each such part once; docs/evidence.md has the form.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <unordered_map>

#include "qa/mock/json.h"

namespace qa {

class RepeatRemover {
 public:
  // Takes the events in the order in which they are stored.
  void shorten(Json& event);

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
};

class RepeatRestorer {
 public:
  // Remembers the parts that this event is the first to hold.
  void learn(const Json& event);
  // Also learns, and returns how many bytes it put back. Throws InputError if the event is of a
  // newer schema, or repeats a part that is unknown.
  std::size_t restore(Json& event);

 private:
  std::map<Json, std::pair<Json, std::size_t>> parts_;  // By number, each with its size.
};

}  // namespace qa

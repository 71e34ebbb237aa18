#include "base/absence.h"

#include <algorithm>

namespace qa {

std::vector<std::string>& Absences() {
  thread_local std::vector<std::string> absences;
  return absences;
}

void NoteAbsence(std::string what) {
  if (std::ranges::count(Absences(), what) == 0) Absences().push_back(std::move(what));
}

}  // namespace qa

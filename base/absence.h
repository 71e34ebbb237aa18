// Absent is not empty. An accessor that finds nothing, such as Sandbox::read() of a missing file,
// returns an empty value and notes that here. A check that expected content then fails as usual,
// and a scenario that would pass on the empty value is UNTESTED instead.
#pragma once

#include <string>
#include <vector>

namespace qa {

// What this thread asked for in vain, such as "there is no file out.txt".
std::vector<std::string>& Absences();
void NoteAbsence(std::string what);

// Whether `ready` holds. If not, what it missed is forgotten: that may yet come.
template <typename Ready>
bool HoldsYet(const Ready& ready) {
  const std::size_t earlier = Absences().size();
  if (ready()) return true;
  Absences().resize(earlier);
  return false;
}

}  // namespace qa

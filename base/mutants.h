// A mutant is one way in which the mutation run shows a scenario a broken agent. Each place that
// could do so asks here. A passing run thereby lists its mutants, and each then gets a process of
// its own, in which the answer for that one is yes. Thread-safe.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace qa {

inline constexpr const char* kMutateVariable = "QA_MUTATE";

// These are played in several places at once.
inline constexpr const char* kFailuresAreHidden = "failures are reported as successes";
inline constexpr const char* kConversationsLeak = "conversations leak into each other";
inline constexpr const char* kProcessIsLeft = "a process is left behind";
inline constexpr const char* kRequestsAreCut = "the agent hangs up on every request that is held";
inline constexpr const char* kCostsGrow = "what a budget measures grows tenfold";
inline constexpr const char* kRequestsStayOpen = "the agent never hangs up on a request";

struct Mutant {
  std::string key;          // The same in every run of the scenario.
  std::string description;  // May hold the run's random tokens.
  bool passes_a_guard = false;
};

// Whether this process lists mutants or plays one.
bool MutationIsOn();
// Whether a scenario gets only as many mutants as it takes to turn each of its witnesses.
bool MutationIsQuick();
bool PlaysAMutant();
bool IsMutant(const std::string& key);
// Lists the mutant, and returns whether this process plays it. Ask only where it changes something.
bool Mutates(const std::string& key, const std::string& description = "");
// For a mutant that may run a command which the scenario expects to be refused, and which could
// therefore be a harmful one. It is played only if the whole scenario ran in a sandbox that
// contains any harm.
bool MutatesPastAGuard(const std::string& key);

std::vector<Mutant> ListedMutants();
void ForgetMutants();

// A mutant often leaves a wait hanging, so those that cannot fail a witness get only this long.
std::optional<std::chrono::milliseconds> PatienceWithMutant();
// NAME=VALUE, for the environment of the process that is to play it.
std::string OrderFor(const Mutant& mutant, std::chrono::milliseconds patience);

// Three mutants, which drop, double or reverse the items that `concerned` picks. `what` names them
// in the plural.
template <typename Item, typename Predicate>
void Mistreat(const std::string& what, std::vector<Item>& items, Predicate concerned) {
  if (!MutationIsOn()) return;
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < items.size(); ++place) {
    if (concerned(items[place])) places.push_back(place);
  }
  if (places.empty()) return;
  if (Mutates(what + " are dropped")) std::erase_if(items, concerned);
  if (Mutates(what + " are doubled")) {
    std::vector<Item> doubled;
    for (const Item& item : items) doubled.insert(doubled.end(), concerned(item) ? 2 : 1, item);
    items = std::move(doubled);
  }
  if (places.size() > 1 && Mutates(what + " are reordered")) {
    for (std::size_t index = 0; index < places.size() / 2; ++index)
      std::swap(items[places[index]], items[places[places.size() - 1 - index]]);
  }
}

template <typename Item>
void Mistreat(const std::string& what, std::vector<Item>& items) {
  Mistreat(what, items, [](const Item&) { return true; });
}

}  // namespace qa

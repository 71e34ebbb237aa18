#include "base/mutants.h"

#include <mutex>
#include <sstream>

#include "base/settings.h"
#include "base/text.h"

namespace qa {
namespace {

// "<patience in ms> <key>"
constexpr const char* kMutantVariable = "QA_INTERNAL_MUTANT";

struct MutantOrder {
  std::chrono::milliseconds patience{};
  std::string key;
};

const MutantOrder& Ordered() {
  static const MutantOrder kOrder = [] {
    std::istringstream text(Variable(kMutantVariable));
    std::chrono::milliseconds::rep patience = 0;
    std::string key;
    std::getline(text >> patience >> std::ws, key);
    return MutantOrder{std::chrono::milliseconds(patience), key};
  }();
  return kOrder;
}

std::mutex listed_mutex;
std::vector<Mutant> listed_mutants;

bool ListAndAsk(const Mutant& mutant) {
  const std::scoped_lock lock(listed_mutex);
  if (std::ranges::count(listed_mutants, mutant.key, &Mutant::key) == 0)
    listed_mutants.push_back(mutant);
  return IsMutant(mutant.key);
}

}  // namespace

bool MutationIsOn() {
  static const bool kOn = PlaysAMutant() || MutationIsQuick() || SwitchIsOn(kMutateVariable);
  return kOn;
}

bool MutationIsQuick() { return LowerCase(Trimmed(Variable(kMutateVariable))) == "quick"; }

bool PlaysAMutant() { return !Ordered().key.empty(); }
bool IsMutant(const std::string& key) { return key == Ordered().key; }

bool Mutates(const std::string& key, const std::string& description) {
  return MutationIsOn() && ListAndAsk({key, description.empty() ? key : description});
}

bool MutatesPastAGuard(const std::string& key) {
  return MutationIsOn() && ListAndAsk({.key = key, .description = key, .passes_a_guard = true});
}

std::vector<Mutant> ListedMutants() {
  const std::scoped_lock lock(listed_mutex);
  return listed_mutants;
}

void ForgetMutants() {
  const std::scoped_lock lock(listed_mutex);
  listed_mutants.clear();
}

std::optional<std::chrono::milliseconds> PatienceWithMutant() {
  return PlaysAMutant() ? std::optional(Ordered().patience) : std::nullopt;
}

std::string OrderFor(const Mutant& mutant, std::chrono::milliseconds patience) {
  return std::string(kMutantVariable) + "=" + std::to_string(patience.count()) + " " + mutant.key;
}

}  // namespace qa

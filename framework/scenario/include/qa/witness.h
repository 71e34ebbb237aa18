// Named checks that store what they observed. A scenario passes only if every witness holds and
// at least one observed something: a value other than null or an empty string, array or object.
// EXPECT_* can fail a scenario, but is no witness. Use these on the test's thread.
//
//   QA_WITNESS("the child ran its tool", sandbox().read("out.txt"), Eq("42\n"));
//
// On a mismatch the scenario goes on, and prints:
//
//   FAIL: the witness "the child ran its tool" did not hold
//     observed: "41\n"
//     expected: is equal to "42\n"
#pragma once

#include <functional>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>

#include <gmock/gmock-matchers.h>

#include "qa/wait.h"

// The third argument is any gMock matcher. The result is whether it held.
#define QA_WITNESS(name, value, ...)                    \
  ::qa::internal::Witness({__FILE__, __LINE__}, (name), \
                          ::qa::internal::Examine((value), (__VA_ARGS__)))

// For when being in time is the behaviour under test. Evaluates `value` again on every event and
// file change in the project until it matches. Expiry ends the scenario as FAIL, not UNTESTED.
#define QA_WITNESS_WITHIN(name, timeout, value, ...)                     \
  ::qa::internal::WitnessWithin({__FILE__, __LINE__}, (name), (timeout), \
                                [&] { return ::qa::internal::Examine((value), (__VA_ARGS__)); })

// Compares the value with a file in the folder snapshots/ beside the lane's CMakeLists.txt, and
// prints the lines that differ. Paths, ids and times are masked. QA_UPDATE=1 writes the file; until
// then the scenario is UNTESTED.
#define QA_WITNESS_SNAPSHOT(name, value) \
  ::qa::internal::WitnessSnapshot({__FILE__, __LINE__}, (name), ::qa::internal::Observed(value))

namespace qa::internal {

struct Place {
  const char* file = "";
  int line = 0;
};

struct Examined {
  Json observed;
  bool held = false;
  std::string expected;
  std::string explanation;
};

bool Witness(Place place, const std::string& name, Examined examined);
bool WitnessSnapshot(Place place, const std::string& name, const Json& value);
void WitnessWithin(Place place, const std::string& name, Duration timeout,
                   const std::function<Examined()>& examine);

template <typename T>
Json Observed(const T& value) {
  if constexpr (requires { value.has_value(), *value; }) {
    return value.has_value() ? Observed(*value) : Json();
  } else if constexpr (std::is_constructible_v<Json, const T&>) {
    return Json(value);
  } else if constexpr (requires { value.begin(), value.end(); }) {
    Json elements = Json::array();
    for (const auto& element : value) elements.push_back(Observed(element));
    return elements;
  } else {
    return testing::PrintToString(value);
  }
}

template <typename T, typename M>
Examined Examine(const T& value, const M& matcher) {
  const auto typed = testing::SafeMatcherCast<const T&>(matcher);
  testing::StringMatchResultListener explanation;
  const bool held = typed.MatchAndExplain(value, &explanation);
  std::ostringstream expected;
  typed.DescribeTo(&expected);
  return {Observed(value), held, expected.str(), explanation.str()};
}

}  // namespace qa::internal

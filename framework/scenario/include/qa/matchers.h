// GoogleMock matchers for frames, events and other sequences.
//
//   QA_WITNESS("the turn ran once", client.received(),
//              AllOf(InOrder(HasJson({{"method", "turn/started"}}),
//                            HasJson({{"method", "turn/completed"}})),
//                    ExactlyOnce(HasJson({{"method", "turn/started"}}))));
#pragma once

#include <iterator>
#include <ostream>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "qa/json_pattern.h"

namespace qa {
namespace internal {

class JsonMatcher {
 public:
  using is_gtest_matcher = void;

  explicit JsonMatcher(Json pattern) : pattern_(std::move(pattern)) {}

  bool MatchAndExplain(const Json& value, std::ostream* explanation) const {
    const std::string misfit = Misfit(value, pattern_);
    if (explanation != nullptr && !misfit.empty()) *explanation << "where " << misfit;
    return misfit.empty();
  }
  void DescribeTo(std::ostream* out) const { *out << "has " << Dump(pattern_); }
  void DescribeNegationTo(std::ostream* out) const { *out << "lacks " << Dump(pattern_); }

 private:
  Json pattern_;
};

template <typename Sequence>
class SubsequenceMatcher {
 public:
  using is_gtest_matcher = void;
  using Step = testing::Matcher<const typename Sequence::value_type&>;

  explicit SubsequenceMatcher(std::vector<Step> steps) : steps_(std::move(steps)) {}

  bool MatchAndExplain(const Sequence& sequence, std::ostream* explanation) const {
    std::size_t found = 0;
    for (const auto& element : sequence) {
      if (found < steps_.size() && steps_[found].Matches(element)) ++found;
    }
    if (found == steps_.size()) return true;
    if (explanation != nullptr) {
      *explanation << "where " << found << " came in order, and then none that ";
      steps_[found].DescribeTo(explanation);
    }
    return false;
  }
  void DescribeTo(std::ostream* out) const { describe("has", out); }
  void DescribeNegationTo(std::ostream* out) const { describe("does not have", out); }

 private:
  void describe(const char* verb, std::ostream* out) const {
    *out << verb << " in this order";
    for (const Step& step : steps_) {
      *out << (&step == &steps_.front() ? ": one that " : ", then one that ");
      step.DescribeTo(out);
    }
  }

  std::vector<Step> steps_;
};

// The type of the elements is known only once the matcher meets its sequence.
template <typename... Steps>
struct Subsequence {
  std::tuple<Steps...> steps;

  template <typename Argument>
  operator testing::Matcher<Argument>() const {
    using Sequence = std::remove_cvref_t<Argument>;
    using Element = const typename Sequence::value_type&;
    return std::apply(
        [](const auto&... step) {
          return testing::Matcher<Argument>(
              SubsequenceMatcher<Sequence>({testing::MatcherCast<Element>(step)...}));
        },
        steps);
  }
};

}  // namespace internal

// A JSON value that Fits() `pattern`.
inline internal::JsonMatcher HasJson(Json pattern) {
  return internal::JsonMatcher(std::move(pattern));
}

// A sequence with an element for each matcher or value, in this order, among any others.
template <typename First, typename... Rest>
auto InOrder(First first, Rest... rest) {
  return internal::Subsequence<First, Rest...>{{std::move(first), std::move(rest)...}};
}

// A sequence in which one element, and no second, matches.
template <typename Element>
auto ExactlyOnce(Element element) {
  return testing::Contains(std::move(element)).Times(1);
}

}  // namespace qa

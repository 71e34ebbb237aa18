// A scenario: a GoogleTest test that is run once for each chosen target, with a sandbox, a scripted
// model and the real agent, and that leaves evidence and nothing else behind.
//
//   QA_SCENARIO(Task, ShellWritesFile, .needs = {"shell"}) {
//     const std::string text = token("text");
//     auto& model = mock().conversation("main");
//     model.then(target().shell("echo " + text + " > out")).then(Say("done"));
//     agent().run("start");
//     QA_WITNESS("the tool ran", sandbox().read("out"), Eq(text + "\n"));
//   }
#pragma once

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "qa/agent.h"
#include "qa/mock/provider.h"
#include "qa/scenario_waiter.h"
#include "qa/witness.h"

// The arguments after the name are designated initialisers of ScenarioOptions, in its order.
#define QA_SCENARIO(suite, name, ...) \
  QA_INTERNAL_SCENARIO(::testing::Test, suite, name, ::qa::internal::NoCases(), __VA_ARGS__)
// With a fixture of your own, which names the suite. It can derive from qa::Scenario, or be an
// existing testing::Test fixture that TEST_F uses too.
#define QA_SCENARIO_F(fixture, name, ...) \
  QA_INTERNAL_SCENARIO(fixture, fixture, name, ::qa::internal::NoCases(), __VA_ARGS__)
// Once for each of `cases`, a qa::Cases<T>, as Suite.Name/<case>/<target>. The body has param().
#define QA_SCENARIO_P(suite, name, cases, ...) \
  QA_INTERNAL_SCENARIO(::testing::Test, suite, name, cases, __VA_ARGS__)
#define QA_SCENARIO_FP(fixture, name, cases, ...) \
  QA_INTERNAL_SCENARIO(fixture, fixture, name, cases, __VA_ARGS__)

namespace qa {

// So that `using namespace qa` is all that a lane needs to write a script.
using mock::AnyRequest;
using mock::Batch;
using mock::Call;
using mock::Compute;
using mock::Fault;
using mock::FirstPrompt;
using mock::Gate;
using mock::HttpError;
using mock::LastPrompt;
using mock::Mentions;
using mock::OffersTool;
using mock::Request;
using mock::Say;
using mock::Step;
using mock::SystemText;

enum class Runs { kOnEachTarget, kWithoutTarget };

struct ScenarioOptions {
  std::string row;  // The id of the row that it drives in the lane's MATRIX.
  // Capabilities of the target. Their config and tools are applied in this order.
  std::vector<std::string> needs;
  std::vector<std::string> tags;  // CTest labels.
  // Fixed ports and names of shared sockets. No two scenarios on a machine hold one at once.
  std::vector<int> ports;
  std::vector<std::string> sockets;
  Duration timeout = std::chrono::seconds(90);  // For all its waits together.
  Network network = Network::kLoopback;
  bool needs_namespaces = false;   // SKIPPED under every other isolation tier.
  bool needs_confinement = false;  // SKIPPED under the isolation tier reaper.
  bool alone = false;              // CTest runs nothing beside it.
  std::string opt_in;              // If set, it is registered only when QA_WITH has this word.
  Runs runs = Runs::kOnEachTarget;
};

template <typename T>
struct Case {
  std::string name;  // Letters, digits, '_' and '-'.
  T value;
  std::vector<std::string> needs;  // Added to the scenario's.
};
template <typename T>
using Cases = std::vector<Case<T>>;

// What a scenario works with. Helpers call these as ScenarioParts::agent(). They are valid from the
// fixture's constructor to its destructor, on the test's thread, and throw HarnessError elsewhere.
class ScenarioParts {
 public:
  static const Target& target();
  static Agent& agent();
  // Another target, such as an older build, set up in the same sandbox with those of the scenario's
  // needs that it has. The scenario is SKIPPED if it is not installed.
  static Agent& add_agent(const std::string& target);
  static mock::Provider& mock();
  static Sandbox& sandbox();
  static Processes& processes();
  static ScenarioWaiter& waiter();

  // The label and random letters, so that only the real path can carry it to a witness.
  static std::string token(const std::string& label);
  // Keeps a value in the evidence without judging it.
  static void observe(const std::string& name, Json value);
  // Ends the scenario as SKIPPED, for what is out of reach. Say how to bring it within reach.
  [[noreturn]] static void skip(const std::string& reason_and_cure);

  // Each ends the scenario as UNTESTED when it expires, and as FAIL if the agent dies meanwhile.
  static void wait_until(const std::string& what, const std::function<bool()>& ready);
  static void wait_for_held(const mock::Gate& gate, int replies = 1);
  static void wait_for_requests(const mock::Conversation& conversation, int requests = 1);
  // Returns the file's content once it has some.
  static std::string wait_for_file(const std::filesystem::path& file);
};

// A base for fixtures whose SetUp() and helpers use the parts.
class Scenario : public testing::Test, public ScenarioParts {};

namespace internal {

struct Declaration {
  std::string suite;
  std::string name;
  std::string case_name;
  Place place;
  ScenarioOptions options;
  // Registers one test of this scenario with GoogleTest, under the name given.
  std::function<testing::TestInfo*(const std::string&)> register_test;
  Json sections = Json::object();    // What each of its records starts with.
  std::vector<std::string> only_on;  // If there are any, it applies to no other target.
};

void Declare(Declaration declaration);
// Runs a part of the scenario unless it has ended, and turns what it throws into a finding.
void Guarded(const std::function<void()>& part);
// The same for making the fixture: if that does not happen, GoogleTest is told to run nothing.
void Construct(const std::function<void()>& construct);
// The same as Guarded, also after the end.
void GuardedAlways(const std::function<void()>& part);

inline Cases<bool> NoCases() { return {{"", false, {}}}; }

struct NoParts {};

template <typename Fixture, typename T>
class Bound
    : public Fixture,
      public std::conditional_t<std::is_base_of_v<ScenarioParts, Fixture>, NoParts, ScenarioParts> {
 public:
  explicit Bound(T value) : param_(std::move(value)) {}

 protected:
  const T& param() const { return param_; }

 private:
  virtual void ScenarioBody() = 0;
  void SetUp() override {
    Guarded([this] { Fixture::SetUp(); });
  }
  void TestBody() override {
    Guarded([this] { ScenarioBody(); });
  }
  void TearDown() override {
    GuardedAlways([this] { Fixture::TearDown(); });
  }

  T param_;
};

// For Declaration::register_test.
template <typename Body, typename Fixture, typename T>
auto Registration(const char* suite, Place place, const T& value) {
  const auto make = [value] {
    Fixture* test = nullptr;
    Construct([&] { test = new Body(value); });
    return test;
  };
  return [=](const std::string& test) {
    return testing::RegisterTest(suite, test.c_str(), nullptr, nullptr, place.file, place.line,
                                 make);
  };
}

template <typename Body, typename Fixture, typename T>
bool DeclareCases(const char* suite, const char* name, Place place, const Cases<T>& cases,
                  const ScenarioOptions& options) {
  for (const Case<T>& one : cases) {
    Declaration declaration{suite, name,    one.name,
                            place, options, Registration<Body, Fixture>(suite, place, one.value)};
    declaration.options.needs.insert(declaration.options.needs.end(), one.needs.begin(),
                                     one.needs.end());
    Declare(std::move(declaration));
  }
  return true;
}

template <typename T>
T CaseType(const Cases<T>& cases);

}  // namespace internal
}  // namespace qa

#define QA_INTERNAL_SCENARIO(fixture, suite, name, cases, ...)                                     \
  class suite##_##name##_Scenario                                                                  \
      : public ::qa::internal::Bound<fixture, decltype(::qa::internal::CaseType(cases))> {         \
   public:                                                                                         \
    using Bound::Bound;                                                                            \
                                                                                                   \
   private:                                                                                        \
    void ScenarioBody() override;                                                                  \
    static const bool kDeclared;                                                                   \
  };                                                                                               \
  _Pragma("GCC diagnostic push")                                                                   \
      _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                           \
          const bool suite##_##name##_Scenario::kDeclared =                                        \
              ::qa::internal::DeclareCases<suite##_##name##_Scenario, fixture>(                    \
                  #suite, #name, {__FILE__, __LINE__}, cases, ::qa::ScenarioOptions{__VA_ARGS__}); \
  _Pragma("GCC diagnostic pop") void suite##_##name##_Scenario::ScenarioBody()

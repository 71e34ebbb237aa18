#include "attempt/record.h"

#include <gmock/gmock.h>

#include "attempt/mutation.h"
#include "support/caller_variable.h"

namespace qa {
namespace {

TEST(Record, EveryStoredNameKeyAndValueIsMasked) {
  const std::string secret = "decoy-secret-value";
  const Json object = {{secret, secret}};
  Result result;
  result.tags = {secret};
  result.reason = result.known_reason = result.rerun = secret;
  result.findings = {{.cause = secret}};
  result.target = {"agent", secret, secret};
  result.witnesses = {{secret, object, true, secret, "file:1", std::vector{secret}}};
  result.observations = {{secret, object}};
  result.isolation = result.cleanup = result.sections = object;
  result.missing_targets = result.not_applicable = {{"agent", secret}};
  mock::Redactor redactor;
  redactor.add_secret(secret);
  Redact(result, redactor);
  EXPECT_THAT(Dump(ToJson(result)), testing::Not(testing::HasSubstr(secret)));
  EXPECT_EQ(result.observations.at(0).name, mock::Redactor::kMask);
}

TEST(Mutation, ScalesAMutantsTimeoutOnce) {
  const test::CallerVariable mutate("QA_MUTATE", "1");
  const test::CallerVariable scale("QA_TIMEOUT_SCALE", "0.001953125");  // 1/512, which is exact.
  Mutation mutation;
  Mutates("the mutant hangs");
  mutation.note_witness();
  const Assignment assignment{.timeout = std::chrono::seconds(4),
                              .mutant_command = {"tail", "-f", "/dev/null"}};
  Result result;
  EXPECT_THAT([&] { mutation.examine(assignment, {}, result); },
              testing::ThrowsMessage<HarnessError>(testing::HasSubstr("within 125 ms")));
}

}  // namespace
}  // namespace qa

// Runs that no chat message starts, and the record of who started one.
#include <set>

#include "qa/gateway.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

mock::Conversation& RunOf(const std::string& prompt) {
  return Scenario::mock().conversation(prompt, Mentions(prompt)).then(Say("done").repeated());
}

QA_SCENARIO(Channel, WebhookStartsOneRunForEachKey, .needs = {"webhook"}, .timeout = 8min,
            .needs_namespaces = true) {
  const Webhook repeated = {token("secret"), token("key"), token("repeated")};
  const Webhook wrong = {token("wrong"), token("key"), token("refused")};
  const Webhook later = {repeated.token, token("key"), token("later")};
  const auto& repeated_run = RunOf(repeated.prompt);
  const auto& wrong_run = RunOf(wrong.prompt);
  const auto& later_run = RunOf(later.prompt);
  agent().use("webhook", {{"token", repeated.token}});
  Gateway gateway(agent(), {"alice"});

  const auto accepted = AllOf(Ge(200), Lt(300));
  QA_WITNESS("only the right token is accepted", gateway.post_webhooks({wrong, repeated, repeated}),
             ElementsAre(AnyOf(401, 403), accepted, accepted));
  QA_WITNESS_WITHIN("a run starts", 2min, repeated_run.request_count(), Gt(0));
  gateway.post_webhooks({repeated});
  gateway.post_webhooks({later});
  QA_WITNESS_WITHIN("another key starts another", 2min, later_run.request_count(), Gt(0));
  gateway.stop();

  QA_WITNESS("three posts of one key made one run", repeated_run.request_count(), Eq(1));
  QA_WITNESS("the wrong token made none", wrong_run.request_count(), Eq(0));
}

QA_SCENARIO(Channel, OneShotScheduleFiresOnce, .needs = {"schedule"}, .timeout = 8min,
            .needs_namespaces = true) {
  const std::string first = token("first");
  const std::string later = token("later");
  const auto& first_run = RunOf(first);
  const auto& later_run = RunOf(later);
  Gateway gateway(agent(), {"alice"});

  gateway.schedule(3s, first);
  QA_WITNESS_WITHIN("it fires", 2min, first_run.request_count(), Gt(0));
  gateway.schedule(7s, later);
  QA_WITNESS_WITHIN("so does one that is due after twice that time", 2min,
                    later_run.request_count(), Gt(0));
  gateway.stop();

  QA_WITNESS("the first did not fire again", first_run.request_count(), Eq(1));
}

QA_SCENARIO(Channel, AuditNamesEachAdmittedSenderAcrossARestart, .needs = {"audit"},
            .timeout = 12min, .needs_namespaces = true) {
  mock().conversation("main").then(Say("done").repeated());
  Gateway gateway(agent(), {"alice", "bob"});
  const auto write_as = [&](const std::string& user) {
    gateway.chat().post("dm:" + user, user, token("message"));
    if (user != "stranger") gateway.next_reply();
  };
  for (const std::string user : {"alice", "stranger", "bob"}) write_as(user);

  const std::vector<std::string> before = gateway.audited_senders();
  QA_WITNESS("it has the two admitted messages, and not the refused one", before, SizeIs(2));
  const std::set<std::string> names(before.begin(), before.end());
  QA_WITNESS("it tells their senders apart", names, SizeIs(2));
  gateway.stop();
  gateway.start();
  write_as("alice");

  const std::vector<std::string> after = gateway.audited_senders();
  QA_WITNESS("after a restart it has those and the new one", after,
             AllOf(SizeIs(3), IsSupersetOf(before)));
  QA_WITNESS("the same sender has the same name", std::set(after.begin(), after.end()),
             AllOf(SizeIs(2), Eq(names)));
  gateway.stop();
}

}  // namespace
}  // namespace qa

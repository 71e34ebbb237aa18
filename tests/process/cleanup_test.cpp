// Nothing outlives a scenario, however it ends.
#include <algorithm>
#include <csignal>

#include "process/containment.h"
#include "process/fixture.h"
#include "process/pidfd.h"

namespace qa::test {
namespace {

using namespace testing;

class Cleanup : public Contained {
 protected:
  // A test process whose sandbox holds an escapee, a hopper and, under the reaper, a file outside.
  Process& start_owner(std::optional<TerminalSize> terminal = {}, const char* keep = "0") {
    become_observer();
    const std::string shared = outside() / "shared-1";
    const std::string mischief = stand_in() + " escape marker; " + stand_in() + " hop; mkdir " +
                                 shared + "; touch " + shared + "/mine; ln -s " + shared + "/mine";
    return start(
        {.arguments = {stand_in(), "own", containment.keeper, outside() / "shared-*", mischief},
         .environment = {{"QA_ISOLATION", ToString(GetParam().tier)}, {"QA_KEEP_SANDBOX", keep}},
         .terminal = terminal});
  }

  static std::string root_of(const Process& owner) {
    return owner.out().substr(0, owner.out().find(' '));
  }

  ProcessInfo keeper_of_owner() {
    for (const ProcessInfo& process : processes().census()) {
      if (process.command_line.starts_with(containment.keeper.string())) return process;
    }
    throw HarnessError("the owner has no keeper");
  }

  void expect_nothing_left_by(const ProcessInfo& keeper) {
    EXPECT_TRUE(processes().ends_within(keeper, Waiter::kDefaultTimeout));
    EXPECT_THAT(processes().teardown().survivors, IsEmpty());
    EXPECT_TRUE(std::filesystem::is_empty(outside().path()));
  }
};
INSTANTIATE_TEST_SUITE_P(Tiers, Cleanup, ValuesIn(Settings(kAllTiers)), SettingName);

TEST_P(Cleanup, AnEscapeeIsNamedAndKilled) {
  const ProcessInfo escapee = escape("marker");
  const Receipt receipt = processes().teardown();
  EXPECT_THAT(receipt.survivors, ElementsAre(CommandLineHas("escapee linger marker")));
  EXPECT_TRUE(HasEnded(escapee.pid));
  EXPECT_THAT(evidence("timeline.jsonl"), HasSubstr(R"("kind":"survivor")"));
  EXPECT_THAT(processes().teardown().survivors, SizeIs(1));
}

TEST_P(Cleanup, AHopperIsNamedAndKilled) {
  // The hopper keeps the pipe to cat open for as long as it lives.
  become_observer();
  Processes inner(sandbox(), waiter(), containment);
  const std::string fifo = sandbox().project() / "fifo";
  output_of("mkfifo fifo");
  Process& reader = processes().spawn({{"cat", fifo}});
  inner.run(script(stand_in() + " hop >fifo"));
  EXPECT_THAT(inner.teardown().survivors, Contains(CommandLineHas("process_stand_i")));
  EXPECT_TRUE(reader.wait().succeeded());
}

TEST_P(Cleanup, StopsWhatTheScenarioOwnsWithTermThenKill) {
  Process& polite = start(script("trap 'exit 7' TERM; mkfifo f; echo ready; read <>f"));
  polite.signal(SIGSTOP);
  const Process& stubborn = start(script("trap '' TERM; echo ready; exec sleep 100"));
  processes().run({{"true"}});
  const ProcessInfo daemon = escape("daemon");
  processes().adopt(daemon);
  const Receipt receipt = processes().teardown();
  EXPECT_THAT(receipt.stopped, ElementsAre("bash", "bash-2", StartsWith("escapee[")));
  EXPECT_THAT(receipt.survivors, IsEmpty());
  EXPECT_THAT(receipt.findings, IsEmpty());
  EXPECT_EQ(polite.exit(), (Exit{.code = 7}));
  EXPECT_EQ(stubborn.exit(), (Exit{.signal = SIGKILL}));
  EXPECT_TRUE(HasEnded(daemon.pid));
}

// With graces of half an hour, waiting one out would end in CTest's timeout.
TEST_P(Cleanup, WaitsOnlyUntilTheLastUndeclaredProcessHasEnded) {
  const CallerVariable scale("QA_TIMEOUT_SCALE", "1000");
  for (const bool with_declared_orphan : {false, true}) {
    Processes own(sandbox(), waiter(), containment);
    own.allow_orphan("declared");
    if (with_declared_orphan) own.run({{stand_in(), "escape", "declared"}});
    own.spawn({{"sleep", "100"}});
    own.run(script("sleep 0.2 &"));
    const Receipt receipt = own.teardown();
    EXPECT_THAT(receipt.survivors, IsEmpty());
    EXPECT_THAT(receipt.allowed, SizeIs(with_declared_orphan));
  }
}

TEST_P(Cleanup, ADeclaredOrphanCoversItsChildrenAndNothingElse) {
  processes().allow_orphan("updater");
  start(script("sh -c 'sleep 100 & echo ready; wait' updater &")).wait();
  escape("stray");
  const Receipt receipt = processes().teardown();
  EXPECT_THAT(receipt.allowed,
              UnorderedElementsAre(CommandLineHas("updater"), CommandLineHas("sleep 100")));
  EXPECT_THAT(receipt.survivors, ElementsAre(CommandLineHas("stray")));
  for (const ProcessInfo& orphan : receipt.allowed) EXPECT_TRUE(HasEnded(orphan.pid));
  EXPECT_THAT([&] { processes().allow_orphan(""); }, IsRefused("needs a text"));
}

TEST_P(Cleanup, TheDestructorKillsWithoutATeardown) {
  int pid = 0;
  {
    Processes own(sandbox(), waiter(), containment);
    own.run({{stand_in(), "escape", "marker"}});
    pid = own.census().at(0).pid;
  }
  EXPECT_TRUE(HasEnded(pid));
  EXPECT_TRUE(sandbox().exists("."));
}

TEST_P(Cleanup, SigkillOfTheOwnerLeavesNothing) {
  Process& owner = start_owner();
  const ProcessInfo keeper = keeper_of_owner();
  // CTest kills the descendants of a test that timed out, and the keeper is none.
  EXPECT_THAT(processes().census(), Each(Field(&ProcessInfo::parent, Ne(owner.pid()))));
  owner.signal(SIGKILL);
  expect_nothing_left_by(keeper);
  EXPECT_FALSE(std::filesystem::exists(root_of(owner)));
}

TEST_P(Cleanup, ControlCLeavesNothing) {
  Process& owner = start_owner(TerminalSize());
  const ProcessInfo keeper = keeper_of_owner();
  owner.write("\x03");
  EXPECT_EQ(owner.wait(), (Exit{.signal = SIGINT}));
  expect_nothing_left_by(keeper);
  EXPECT_FALSE(std::filesystem::exists(root_of(owner)));
}

TEST_P(Cleanup, AKeptSandboxSurvivesItsKilledOwner) {
  Process& owner = start_owner({}, "1");
  const ProcessInfo keeper = keeper_of_owner();
  owner.signal(SIGKILL);
  expect_nothing_left_by(keeper);
  EXPECT_GT(std::filesystem::remove_all(root_of(owner)), 1);
}

TEST_P(Cleanup, TheDeathOfTheKeeperIsAFaultOfTheHarness) {
  const Process& process = processes().spawn({{"sleep", "100"}});
  const std::string status = ReadFile("/proc/" + std::to_string(process.pid()) + "/status");
  const Descriptor keeper = OpenPidfd(std::stoi(status.substr(status.find("PPid:") + 5)));
  SignalPidfd(keeper, SIGKILL);
  ASSERT_TRUE(IsReadable(keeper.get(), Waiter::kDefaultTimeout));
  EXPECT_THAT([&] { processes().spawn({{"true"}}); }, IsRefused("the keeper has ended"));
  EXPECT_THAT(processes().teardown().findings,
              Contains(FieldsAre(Outcome::kUntested, Layer::kHarness, HasSubstr("keeper"), "")));
  EXPECT_TRUE(HasEnded(process.pid()));
}

class Reaper : public Contained {};
INSTANTIATE_TEST_SUITE_P(Tiers, Reaper, ValuesIn(Settings({Tier::kReaper})), SettingName);

TEST_P(Reaper, RemovesOnlyItsOwnEntriesOfASharedFolder) {
  const std::filesystem::path shared = outside().write("shared-1/older", "").parent_path();
  const std::string unrelated = outside().write("unrelated", "");
  containment.outside_paths = {outside() / "shared-*"};
  sandbox().set("SHARED", shared);
  output_of("touch $SHARED/mine{,.lock}; ln -s $SHARED/{mine,older} " + unrelated + " $HOME");
  outside().write("shared-1/of-another-run", "");
  EXPECT_THAT(processes().teardown().removed,
              UnorderedElementsAre(shared / "mine", shared / "mine.lock"));
  EXPECT_FALSE(exists(shared / "mine"));
  for (const char* spared : {"shared-1/older", "shared-1/of-another-run", "unrelated"}) {
    EXPECT_TRUE(exists(outside() / spared)) << spared;
  }
}

TEST_P(Reaper, OnlyTheLastRunRemovesASharedFolder) {
  const std::string shared = outside() / "shared-1";
  containment.outside_paths = {outside() / "shared-*"};
  Sandbox other_sandbox;
  Processes other(other_sandbox, waiter(), containment);
  output_of("mkdir " + shared);
  EXPECT_THAT(processes().teardown().removed, IsEmpty());
  EXPECT_THAT(other.teardown().removed, ElementsAre(shared));
}

TEST_P(Reaper, TheLastRunRemovesAFolderThatAnEarlierOneMadeBeforeItBegan) {
  const std::string shared = outside() / "shared-1";
  containment.outside_paths = {outside() / "shared-*"};
  output_of("mkdir " + shared);
  Sandbox later_sandbox;
  Processes later(later_sandbox, waiter(), containment);
  later.run({{"true"}});
  EXPECT_THAT(processes().teardown().removed, IsEmpty());
  EXPECT_THAT(later.teardown().removed, ElementsAre(shared));
}

TEST_P(Reaper, ReportsChangesToProtectedFiles) {
  containment.protected_files = {outside() / "a-created", outside().write("b-removed", "secret"),
                                 outside().write("c-traced", "secret"),
                                 outside().write("d-same", "secret"), outside() / "e-absent"};
  output_of("cd " + outside().path().string() +
            "; touch a-created d-same; rm b-removed; echo $HOME >>c-traced");
  const std::vector<Finding> findings = processes().teardown().findings;
  EXPECT_THAT(findings,
              ElementsAre(FieldsAre(Outcome::kUntested, _, HasSubstr("created was created"), ""),
                          FieldsAre(Outcome::kUntested, _, HasSubstr("was removed"), ""),
                          FieldsAre(Outcome::kFail, Layer::kProduct,
                                    HasSubstr("c-traced was changed by this scenario"), "")));
  EXPECT_THAT(findings, Each(Field(&Finding::cause, Not(HasSubstr("secret")))));
}

}  // namespace
}  // namespace qa::test

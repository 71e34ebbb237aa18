// Running one program: its streams, its terminal, its exit, and what the census says of it.
#include <sys/resource.h>

#include <csignal>

#include "process/containment.h"
#include "process/fixture.h"

namespace qa::test {
namespace {

using namespace testing;

class Running : public Contained {};
INSTANTIATE_TEST_SUITE_P(Tiers, Running, ValuesIn(Settings(kAllTiers)), SettingName);

TEST_P(Running, ReportsOutputAndExitAlsoInTheEvidence) {
  const Process& process = processes().run(script("printf out; echo err >&2; exit 9"));
  EXPECT_EQ(process.exit(), (Exit{.code = 9}));
  EXPECT_EQ(process.describe(), "bash ended with exit code 9\nstdout: out\nstderr: err");
  EXPECT_EQ(evidence("output/bash.out"), "out");
  EXPECT_EQ(evidence("output/bash.err"), "err\n");
  EXPECT_EQ(processes().run(script("kill -9 $$")).exit(), (Exit{.signal = SIGKILL}));
  EXPECT_THAT(evidence("timeline.jsonl"),
              AllOf(HasSubstr(R"("kind":"spawn","row":"process:bash")"),
                    HasSubstr(R"("kind":"exit","row":"process:bash-2","summary":"signal 9)")));
}

TEST_P(Running, PassesArgumentsVariablesAndFolderAsTheyAre) {
  const std::string odd = "a 'b' $c\n\xff";
  const std::string large(100'000, 'x');
  sandbox().write("sub folder/file", "");
  sandbox().set("KEPT", "sandbox");
  sandbox().set("REPLACED", "sandbox");
  const Process& process = processes().run(
      {.arguments = {"sh", "-c", R"(printf %s\| "$1" "$2" ${#3} ${#4} $KEPT $REPLACED "$PWD")",
                     "sh", odd, "", large, large, large},
       .name = "../name",
       .environment = {{"REPLACED", "command"}},
       .directory = "sub folder"});
  EXPECT_EQ(process.out(), odd + "||100000|100000|sandbox|command|" +
                               (sandbox().project() / "sub folder|").string());
  EXPECT_EQ(evidence("output/.._name.out"), process.out());
}

TEST_P(Running, SaysWhyAProgramCannotBeExecuted) {
  const auto running = [&](const Command& command) {
    return [this, command] { processes().spawn(command); };
  };
  sandbox().write("plain", "");
  std::filesystem::permissions(sandbox().write("crlf", "#!/bin/sh\r\n"),
                               std::filesystem::perms::owner_all);
  EXPECT_THAT(running({{"no-such"}}), IsRefused("cannot run no-such: it is not on the sandbox's"));
  EXPECT_THAT(running({{"./missing"}}), IsRefused("No such file"));
  EXPECT_THAT(running({{"./plain"}}), IsRefused("Permission denied"));
  EXPECT_THAT(running({{"./crlf"}}),
              testing::ThrowsMessage<InputError>(testing::HasSubstr("CRLF")));
  EXPECT_THAT(running({.arguments = {"true"}, .directory = "gone"}), IsRefused("no folder"));
  EXPECT_THAT(running({{"true", std::string(1, '\0')}}), IsRefused("NUL"));
  EXPECT_THAT(running({}), IsRefused("without arguments"));
  EXPECT_EQ(output_of("echo still works"), "still works\n");
  EXPECT_THAT(processes().teardown().survivors, IsEmpty());
  EXPECT_THAT(running({{"true"}}), IsRefused("torn down"));
}

TEST_P(Running, FeedsInputAndDeliversOutputInOrder) {
  std::string sent;
  for (int line = 0; line < 200'000; ++line) sent += std::to_string(line) + "\n";
  std::string delivered;
  Process& cat =
      processes().spawn({.arguments = {"cat"}, .input = Input::kPipe, .on_output = [&](auto bytes) {
                           delivered += bytes;
                         }});
  cat.write(sent);
  cat.close_input();
  EXPECT_THAT([&] { cat.write("late"); }, IsRefused("has been closed"));
  EXPECT_TRUE(cat.wait().succeeded());
  EXPECT_TRUE(delivered == sent && cat.out() == sent);
  EXPECT_THAT([&] { processes().run({{"cat"}}).write("x"); }, IsRefused("Input::kPipe"));
}

TEST_P(Running, AProgramThatDoesNotReadStallsNothing) {
  for (const std::string prologue : {"", "exec <&-;"}) {
    Command deaf = script(prologue + "echo ready; exec sleep 100");
    deaf.input = Input::kPipe;
    Process& process = start(deaf);
    process.write(std::string(4 << 20, 'x'));
    EXPECT_EQ(process.stop(), (Exit{.signal = SIGTERM}));
    process.write("dropped");
  }
}

TEST_P(Running, AnOrphanThatFloodsStdoutStallsNothing) {
  processes().allow_orphan("yes");
  EXPECT_EQ(processes().run(script("yes & echo last >&2")).err(), "last\n");
}

TEST_P(Running, AGigabyteOfOutputCostsBoundedMemoryAndDisk) {
  const auto peak_kilobytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const long before = peak_kilobytes();
  Process& process = processes().spawn(script("head -c 1G /dev/zero; echo the end"));
  EXPECT_TRUE(process.wait(std::chrono::seconds(90)).succeeded());
  EXPECT_LT(peak_kilobytes() - before, 400 << 10);
  EXPECT_THAT([&] { process.out(); }, IsRefused("stdout of bash is longer than the 8 MiB"));
  EXPECT_EQ(process.err(), "");
  EXPECT_THAT(process.describe(), EndsWith("the end"));
  EXPECT_THAT(evidence("output/bash.out").substr(Timeline::kMaxFileBytes), StartsWith("\n[output"));
}

TEST_P(Running, OutputIsWholeUpToTheLimitAndRefusedPastIt) {
  const Process& process =
      processes().run(script("head -c 8M /dev/zero; head -c 8388609 /dev/zero >&2"));
  EXPECT_EQ(process.out().size(), Timeline::kMaxFileBytes);
  EXPECT_THAT([&] { process.err(); }, IsRefused("stderr of bash is longer"));
}

TEST_P(Running, KnowsWhichProgramsItHasRun) {
  EXPECT_FALSE(processes().has_run("/bin/true"));
  processes().run({.arguments = {"env", "/bin/true"}});
  EXPECT_TRUE(processes().has_run("/bin/true"));
  EXPECT_THAT([&] { processes().run({.arguments = {"/no/such"}}); }, IsRefused("cannot run"));
  EXPECT_FALSE(processes().has_run("/no/such"));
}

TEST_P(Running, KnowsWhichProcessesTheScenarioHasHeeded) {
  const auto sleeper = [&]() -> Process& { return processes().spawn({{"sleep", "100"}}); };
  Process& stopped = sleeper();
  Process& signalled = sleeper();
  const Process& found = sleeper();
  const Process& ignored = sleeper();
  stopped.stop();
  signalled.signal(SIGTERM);
  processes().signal(info(found), SIGKILL);
  EXPECT_TRUE(processes().run({{"true"}}).heeded());
  processes().teardown();
  EXPECT_TRUE(stopped.heeded() && signalled.heeded() && found.heeded());
  EXPECT_FALSE(ignored.heeded());
}

TEST_P(Running, SaysWhatIsTooLongForTheKernel) {
  const std::string longest(32 * static_cast<std::size_t>(getpagesize()) - 1, 'x');
  EXPECT_TRUE(processes().run({.arguments = {"true", longest}}).wait().succeeded());
  const auto running = [&](const Command& command) {
    return [=, this] { processes().run(command); };
  };
  EXPECT_THAT(running({.arguments = {"true", "-p", longest + "x"}}),
              IsRefused("argument 2 has " + std::to_string(longest.size() + 1) + " bytes"));
  EXPECT_THAT(running({.arguments = {"true"}, .environment = {{"BIG", longest}}}),
              IsRefused("the variable BIG has"));
  Command many{.arguments = std::vector(60, longest)};
  many.arguments.front() = "true";
  EXPECT_THAT(running(many), IsRefused("together are longer"));
}

TEST_P(Running, ACallbackThatThrowsIsAFaultOfTheHarness) {
  processes().run({.arguments = {"echo"}, .on_output = [](auto) { throw HarnessError("oops"); }});
  EXPECT_THAT(processes().teardown().findings,
              ElementsAre(FieldsAre(Outcome::kUntested, Layer::kHarness, HasSubstr("oops"), "")));
}

TEST_P(Running, SecretsReachTheProgramButNotTheEvidence) {
  processes();
  sandbox().set("SANDBOX_TOKEN", "first-hidden");
  const Process& process =
      processes().run({.arguments = {"sh", "-c", "echo $SANDBOX_TOKEN $1", "sh", "it's-hidden"},
                       .environment = {{"MY_API_KEY", "it's-hidden"}, {"URL", "u:hidden@host"}}});
  EXPECT_EQ(process.out(), "first-hidden it's-hidden\n");
  EXPECT_THAT(evidence("output/sh.out") + evidence("timeline.jsonl") + process.describe() +
                  processes().shell_command(),
              Not(HasSubstr("hidden")));
}

TEST_P(Running, ATerminalHasASizeTakesTypingAndInterrupts) {
  Command command = script(
      "stty size </dev/tty; echo ready >&2; read line; echo \"got $line\"; stty size; cat; "
      "echo done; exec cat");
  command.terminal = {.columns = 100, .rows = 30};
  Process& process = start(command);
  EXPECT_EQ(process.out().substr(0, 8), "30 100\r\n");
  process.resize({.columns = 50, .rows = 10});
  process.write("hello\r");
  await_output(process, "got hello\r\n10 50\r\n");
  process.close_input();
  await_output(process, "done");
  process.write("\x03");
  EXPECT_EQ(process.wait(), (Exit{.signal = SIGINT}));
  EXPECT_THAT([&] { process.resize({.columns = 0}); }, IsRefused("0 columns"));
  EXPECT_THAT([&] { processes().run({{"true"}}).resize({}); }, IsRefused("no terminal"));
}

TEST_P(Running, AllOutputOfATerminalIsReadByItsExit) {
  const Process& process =
      processes().run({.arguments = {"seq", "20000"}, .terminal = TerminalSize()});
  EXPECT_THAT(process.out(), EndsWith("\n20000\r\n"));
}

TEST_P(Running, AnExpiredWaitSaysWhatItLastSaw) {
  Process& process = start(script("echo ready; exec sleep 100"));
  try {
    process.wait(Duration(10));
    ADD_FAILURE() << "the wait returned";
  } catch (const Halt& halt) {
    EXPECT_EQ(halt.finding.outcome, Outcome::kUntested);
    EXPECT_THAT(halt.finding.cause, HasSubstr("bash is running\nstdout: ready"));
  }
}

TEST_P(Running, TheCensusCountsZombiesThreadsAndDescriptors) {
  EXPECT_THAT(processes().census(), IsEmpty());
  const Process& hoarder = start({{stand_in(), "hoard"}});
#ifdef __SANITIZE_THREAD__
  const int threads = 4;  // The sanitizer has one of its own.
#else
  const int threads = 3;
#endif
  EXPECT_THAT(
      processes().census(),
      UnorderedElementsAre(FieldsAre(hoarder.pid(), _, 0, stand_in() + " hoard", _, threads, 5),
                           FieldsAre(_, _, hoarder.pid(), "[process_stand_i]", 'Z', 1, 0)));
  EXPECT_EQ(Json(info(hoarder))["threads"], threads);
}

TEST_P(Running, TheCensusHasTheCommandLineOfAProcessThatIsBetweenTwoPrograms) {
  sandbox().write("again.sh", "exec sh again.sh\n");
  const Process& process = processes().spawn({{"sh", "again.sh"}});
  for (int look = 0; look < 200; ++look) ASSERT_EQ(info(process).command_line, "sh again.sh");
}

TEST_P(Running, TranslatesAReportedPid) {
  const Process& process = start(script("echo $$ ready; exec sleep 100"));
  const int reported = std::stoi(process.out());
  EXPECT_THAT(processes().find_reported(reported),
              Optional(Field(&ProcessInfo::pid, process.pid())));
  EXPECT_EQ(reported == process.pid(), GetParam().tier != Tier::kNamespaces);
  EXPECT_FALSE(processes().find_reported(1).has_value());
}

TEST_P(Running, FreezesThawsAndKills) {
  Process& cat = processes().spawn({.arguments = {"cat"}, .input = Input::kPipe});
  processes().signal(info(cat), SIGSTOP);
  EXPECT_EQ(info(cat).state, 'T');
  cat.write("thawed");
  EXPECT_FALSE(processes().ends_within(info(cat), Duration(20)));
  EXPECT_EQ(cat.out(), "");
  cat.signal(SIGCONT);
  await_output(cat, "thawed");
  cat.signal(SIGKILL);
  EXPECT_EQ(cat.exit(), (Exit{.signal = SIGKILL}));
  EXPECT_THAT(evidence("timeline.jsonl"), HasSubstr(R"("kind":"signal","row":"process:cat")"));

  const ProcessInfo daemon = escape("daemon");
  processes().signal(daemon, SIGKILL);
  EXPECT_THAT(processes().census(), IsEmpty());
  EXPECT_TRUE(processes().ends_within(daemon, Duration(0)));
  EXPECT_THAT([&] { processes().signal(daemon, SIGTERM); }, IsRefused("it has ended"));
}

TEST_P(Running, RefusesToTouchAProcessOutsideTheSandbox) {
  const ProcessInfo self{.pid = getpid()};
  EXPECT_THAT([&] { processes().signal(self, SIGCONT); }, IsRefused("no process of the sandbox"));
  EXPECT_THAT([&] { processes().adopt(self); }, IsRefused("no process of the sandbox"));
}

}  // namespace
}  // namespace qa::test

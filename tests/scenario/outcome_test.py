"""The console, GoogleTest's XML, the exit code and the evidence follow the outcome table."""

import json
import re
import shutil

from outside import QA_LANES, Case, main, records, run, write
from specimen import ON, ctest_folder, read_until, run_lane, start_lane

# The scenario: its outcome, whose fault that is, and a part of its reason.
ENDINGS = {
    "Ends.Passing": ("PASS", None, ""),
    "Ends.WitnessingZeroAndFalse": ("PASS", None, ""),
    "Ends.MeetingADeadline": ("PASS", None, ""),
    "Ends.WithFailedWitness": ("FAIL", "product", '"the sum" did not hold\n  observed: 41'),
    "Ends.WithFailedExpect": ("FAIL", "product", "1 + 1"),
    "Ends.WithHostileText": ("FAIL", "product", "the text"),
    "Ends.FailingThenExpiring": ("FAIL", "product", "the sum"),
    "Ends.MissingADeadline": ("FAIL", "product", '"in time" did not hold within'),
    "Ends.WithAgentDyingInAWait": ("FAIL", "product", "out of ideas"),
    "Ends.OffTheScript": ("FAIL", "product", "hello"),
    "Ends.WithUnusedStep": ("FAIL", "product", "never asked for"),
    "Ends.ThroughACatchAll": ("FAIL", "product", "not to be swallowed"),
    "Ends.WithOnlyExpect": ("UNTESTED", "harness", "no QA_WITNESS"),
    "Ends.WithEmptyWitnesses": ("UNTESTED", "harness", "empty value"),
    "Ends.WithExpiredWait": ("UNTESTED", "product", "s for a miracle; last seen: the model got 1 request"),
    "Ends.OutOfTime": ("UNTESTED", "product", "time ran out; last seen: no such file"),
    "Ends.WithBrokenHarness": ("UNTESTED", "harness", "the harness broke"),
    "Ends.WithAMistakeOfItsOwn": ("UNTESTED", "scenario", '"shell"'),
    "BrokenFixture.NeverRuns": ("UNTESTED", "harness", "no fixture today"),
    "Ends.LackingACapability": ("SKIPPED", "harness", "lacks the capability shell. Run it with QA_TARGETS="),
    "Ends.BySkip": ("SKIPPED", "harness", "Run: start-database"),
    "Ends.ByGoogleTestSkip": ("SKIPPED", "harness", "not today"),
    "Known.ComesAndGoes": ("PASS", None, ""),
    "Known.IsGone": ("FAIL", "product", "unexpected pass"),
    "Known.IsForAnotherVersion": ("FAIL", "product", "the sum"),
    "Known.HasAnotherCauseToo": ("FAIL", "product", "the product"),
}
SHOWN_AS = {
    "PASS": (0, "[       OK ]", None),
    "FAIL": (1, "[  FAILED  ]", "failure"),
    "UNTESTED": (3, "[  FAILED  ]", "failure"),
    "SKIPPED": (77, "[  SKIPPED ]", "skipped"),
}


def properties(done):
    return {each.get("name"): each.get("value") for each in done.xml.iter("property")}


class OutcomeTable(Case):
    def test_each_ending(self):
        for name, (outcome, layer, reason) in ENDINGS.items():
            with self.subTest(name):
                code, banner, element = SHOWN_AS[outcome]
                done = run_lane(self.scratch, name + "*", expect=code)
                self.assertEqual((done.record["outcome"], done.record["known"]), (outcome, False))
                self.assertIn(reason, done.record["reason"])
                self.assertEqual([each["layer"] for each in done.record["findings"][:1]], [layer] if layer else [])
                self.assertIn(f"{banner} {name}", done.stdout)
                self.assertEqual(properties(done)["qa_outcome"], outcome)
                marks = {child.tag for child in done.xml.find(".//testcase")} - {"properties"}
                self.assertEqual(marks, {element} if element else set())

    def test_what_follows_from_an_expired_wait_is_no_failure(self):
        findings = run_lane(self.scratch, "Ends.WithExpiredWait/*").record["findings"]
        self.assertEqual([each["outcome"] for each in findings], ["UNTESTED"])

    def test_several_scenarios_share_one_exit_code(self):
        for names, code in [
            (["Passing", "WithOnlyExpect", "WithFailedWitness"], 1),
            (["Passing", "WithOnlyExpect", "BySkip"], 3),
            (["Passing", "BySkip"], 0),
            (["BySkip", "ByGoogleTestSkip"], 77),
        ]:
            run_lane(self.scratch, ":".join(f"Ends.{name}/*" for name in names), expect=code)
        self.assertIn("no test matches", run_lane(self.scratch, "Nothing.Here", expect=4).stderr)

    def test_a_crash_leaves_the_start_record(self):
        record = run_lane(self.scratch, "Ends.ByCrash/*", expect=70).record
        self.assertEqual((record["outcome"], record["finished"]), ("UNTESTED", False))

    def test_the_evidence_of_a_pass(self):
        done = run_lane(self.scratch, "Ends.Passing/*", expect=0)
        record = done.record
        self.assertEqual(
            (record["schema"], record["name"], record["lane"], record["attempt"]),
            (1, "Ends.Passing/stand-in", "specimen", 1),
        )
        self.assertEqual(record["target"]["version"], "1.2.3")
        self.assertEqual(record["target"]["sha256"], run("sha256sum", record["target"]["binary"]).stdout[:64])
        self.assertRegex(record["witnesses"][0]["observed"], r"^answer-[0-9a-f]{12}$")
        self.assertEqual(record["observations"], [{"name": "a remark", "observed": 7}])
        self.assertRegex(record["started_at"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")
        timeline = next(done.evidence.rglob("timeline.jsonl")).read_text().splitlines()
        kinds = [json.loads(line)["kind"] for line in timeline]
        self.assertLessEqual({"spawn", "request", "reply", "exit", "wait", "witness"}, set(kinds))

    def test_ctest_shows_each_outcome(self):
        done = run(
            "ctest",
            "--test-dir",
            ctest_folder(self.scratch),
            "-R",
            r"Ends.(Passing|WithOnlyExpect|BySkip|WithHostileText)|Known.Shows",
            expect=8,
            **ON,
            QA_EVIDENCE_DIR=self.scratch / "evidence",
        )
        for line in [
            r"Ends.Passing/stand-in .* Passed",
            r"Ends.BySkip/stand-in .*Skipped",
            r"Ends.WithOnlyExpect/stand-in .*Failed .*QA-UNTESTED",
            r"Known.Shows/stand-in .*Skipped",
            r"Ends.WithHostileText/stand-in .*Failed",
            r"qa-lanes.verdict .*Failed",
        ]:
            self.assertRegex(done.stdout, line)

    def test_a_run_of_only_skips_is_not_green_even_beside_an_earlier_pass(self):
        for selection, code in [("Ends.Passing", 0), ("Ends.BySkip", 8)]:
            run(
                "ctest",
                "--test-dir",
                ctest_folder(self.scratch),
                "-R",
                selection,
                expect=code,
                **ON,
                QA_EVIDENCE_DIR=self.scratch / "evidence",
            )


class KnownDefects(Case):
    def test_a_predicted_failure_stays_a_failure_and_shows_as_skipped(self):
        for name in ["Known.Shows", "Known.IsAGuard"]:
            done = run_lane(self.scratch, name + "/*", expect=77)
            self.assertEqual((done.record["outcome"], done.record["known"]), ("FAIL", True))
            self.assertEqual(properties(done)["qa_known"], "true")
            self.assertIsNotNone(done.xml.find(".//skipped"))
            self.assertIn(name, run(QA_LANES, "verdict", done.evidence, expect=2).stdout)

    def test_strict_ignores_the_list(self):
        done = run_lane(self.scratch, "Known.Shows/*", expect=1, QA_STRICT=1)
        self.assertIn("DO-NOT-SHIP", run(QA_LANES, "verdict", done.evidence, expect=1).stdout)

    def test_a_fork_inherits_no_entry(self):
        write(self.scratch / "targets/fork/target.json", {"extends": "stand-in"})
        run_lane(self.scratch, "Known.Shows/fork", expect=1, QA_TARGETS="fork", QA_TARGET_PATH="targets")


class DebuggingARedScenario(Case):
    def test_the_console_alone_explains_it(self):
        done = run_lane(self.scratch, "Ends.WithFailedWitness/*", QA_TIMEOUT_SCALE=2.5, QA_OTHER="it's $x")
        self.assertRegex(
            done.stdout,
            r'(?s)specimen_outcomes.cpp:\d+.*"the sum" did not hold.*observed: 41'
            rf".*expected: is equal to 42.*evidence: {done.evidence}/.*rerun: ",
        )
        rerun = re.search(r"rerun: +(.*)", done.stdout)[1]
        self.assertEqual(rerun, done.record["rerun"])
        run("sh", "-c", rerun, expect=1, cwd="/")
        self.assertEqual(
            [(each["attempt"], each["rerun"]) for each in records(done.evidence)], [(1, rerun), (2, rerun)]
        )

    def test_a_literal_is_shown_without_its_address(self):
        done = run_lane(self.scratch, "Ends.WithOtherText/*")
        self.assertEqual(
            [each["expected"] for each in done.record["witnesses"]],
            [
                r'has 1 element that (is equal to "yes") or (is equal to "0xf pointing to \"x\"")',
                'is equal to "a pointing to "',
            ],
        )
        self.assertIn('expected: is equal to "a pointing to "', done.stdout)

    def test_agent_output_cannot_steer_the_terminal(self):
        self.assertNotIn("\x1b", run_lane(self.scratch, "Ends.WithHostileText/*").stdout)

    def test_the_timeline_can_be_streamed(self):
        self.assertIn("model:main request", run_lane(self.scratch, "Ends.Passing/*", QA_TRACE=1).stderr)
        self.assertEqual(run_lane(self.scratch, "Ends.Passing/*").stderr, "")

    def test_a_pause_keeps_the_agent_alive_and_offers_a_shell(self):
        with start_lane("Ends.WithExpiredWait/*", self.scratch, QA_PAUSE_ON_FAILURE=1) as lane:
            try:
                shell = read_until(lane, "shell:").split(":", 1)[1]
                go_on = read_until(lane, "go on:").split("run:", 1)[1]
                inside = run("sh", "-c", "echo 'pwd; cat /proc/[0-9]*/cmdline' | " + shell, expect=None).stdout
                self.assertRegex(inside, r"(?s)/project\n.*grep\x00-oP")  # What the stand-in has become.
                run("sh", "-c", go_on)
                self.assertEqual(lane.wait(timeout=60), 3)
            finally:
                lane.kill()

    def test_a_kept_sandbox_is_named(self):
        done = run_lane(self.scratch, "Ends.MeetingADeadline", QA_KEEP_SANDBOX=1)
        [kept] = done.record["cleanup"]["kept_sandboxes"]
        self.addCleanup(shutil.rmtree, kept)
        self.assertIn(kept, done.stdout)
        self.assertEqual(run("cat", kept + "/project/x").stdout, "y")

    def gdb(self, pattern, *commands, flags=()):
        steps = [word for command in commands for word in ("-ex", command)]
        return run_lane(self.scratch, pattern, *flags, prefix=("gdb", "-nx", "-batch", *steps, "--args"))

    def test_deadlines_are_off_under_a_debugger(self):
        tiny = ("set environment QA_TIMEOUT_SCALE 0.000001",)
        done = self.gdb("Ends.Passing/*", *tiny, "break qa::Agent::run", "run", "continue")
        self.assertIn("hit Breakpoint 1", done.stdout)
        self.assertEqual(done.record["outcome"], "PASS")
        run_lane(self.scratch, "Ends.Passing/*", expect=3, QA_TIMEOUT_SCALE=0.000001)

    def test_break_on_failure_stops_inside_the_scenario(self):
        done = self.gdb("Ends.WithFailedWitness/*", "run", "backtrace", "kill", flags=["--gtest_break_on_failure"])
        self.assertRegex(done.stdout, r"(?s)SIGTRAP.*Ends_WithFailedWitness_Scenario::ScenarioBody")


if __name__ == "__main__":
    main()

"""What failed, never ran or was never seen does not end green, and nothing leaks on the way."""

import json
import re
import uuid

from outside import BUILD, QA_LANES, Case, main, records, run, write
from specimen import LANE, ON, ctest_folder, run_lane


def run_ctest(scratch, selection, *flags, expect, **variables):
    """The finished ctest, with its `evidence` and the text of its `verdict`."""
    evidence = scratch / uuid.uuid4().hex
    done = run(
        "ctest",
        "--test-dir",
        ctest_folder(scratch),
        "-R",
        selection,
        *flags,
        expect=expect,
        **ON,
        QA_EVIDENCE_DIR=evidence,
        **variables,
    )
    done.evidence = evidence
    done.verdict = (evidence / "verdict.txt").read_text()
    return done


class EarlyExits(Case):
    def test_exit_inside_a_scenario_is_no_success(self):
        for way in ("exit", "quick_exit"):
            run_lane(self.scratch, f"Exits.AfterAFailedWitness/{way}", expect=1)
            run_lane(self.scratch, f"Exits.AfterAWitnessThatHeld/{way}", expect=3)

    def test_a_death_test_may_exit(self):
        for style in ("fast", "threadsafe"):
            run_lane(self.scratch, "Exits.OnlyInADeathTest", f"--gtest_death_test_style={style}", expect=0)

    def test_the_verdict_sees_through_any_exit(self):
        for way in ("exit", "_Exit"):
            for name, verdict in [("AfterAFailedWitness", "DO-NOT-SHIP"), ("AfterAWitnessThatHeld", "INCONCLUSIVE")]:
                done = run_ctest(self.scratch, f"Ends.Passing|Exits.{name}/{way}", expect=8)
                self.assertIn(f"Verdict: {verdict}", done.verdict)

    def test_a_lane_that_dies_leaves_the_plan_of_what_it_did_not_start(self):
        done = run_lane(self.scratch, "Exits.AfterAWitnessThatHeld/_Exit:Ends.Passing/*")
        verdict = run(QA_LANES, "verdict", "--allow", "untested", done.evidence, expect=3).stdout
        self.assertRegex(verdict, "(?s)planned, but the run ended before it started.*2 discovered")

    def test_a_ctest_that_stops_between_tests_is_inconclusive_until_it_is_retried(self):
        kill_ctest = f"""
            add_test(Plain.Kill sh -c [[test -e "$0" || kill -9 $PPID]] [[{self.scratch}/mended]])
            set_tests_properties(Plain.Kill PROPERTIES FIXTURES_REQUIRED qa-lanes DEPENDS Ends.Passing/stand-in)"""
        ctest = ["ctest", "--test-dir", ctest_folder(self.scratch, kill_ctest), "-R", "Ends.Passing|Plain.Kill"]
        variables = ON | {"QA_EVIDENCE_DIR": self.scratch / "evidence", "QA_RUN_ID": "one"}
        verdict = [QA_LANES, "verdict", self.scratch / "evidence"]
        run(*ctest, expect=-9, **variables)
        self.assertIn("ctest was interrupted", run(*verdict, expect=3).stdout)
        run(*verdict, "--plan", write(self.scratch / "plan.json", run(*ctest, "--show-only=json-v1", **ON).stdout))
        write(self.scratch / "mended", "")
        run(*ctest, **variables)
        run(*verdict)

    def test_a_main_that_returns_early_or_drops_the_code(self):
        self.assertIn("before qa::RunAllTests()", run_lane(self.scratch, "*", expect=4, SPECIMEN_MAIN="returns").stderr)
        run_lane(self.scratch, "Ends.WithFailedWitness/*", expect=1, SPECIMEN_MAIN="drops the code")
        run(LANE, "--a-duty-of-its-own", expect=0, SPECIMEN_MAIN="returns")

    def test_a_selected_scenario_that_never_started(self):
        for mistake in ("returns when run", "vanishes when run"):
            done = run_ctest(self.scratch, "Ends.Passing", expect=8, SPECIMEN_MAIN=mistake)
            self.assertIn("a selected scenario never started (Ends.Passing/stand-in:", done.verdict)

    def test_a_retry_does_not_hide_that_it_never_started(self):
        done = run_ctest(self.scratch, "Ends.Passing", expect=8, SPECIMEN_MAIN="returns when run", QA_RUN_ID="one")
        run(
            "ctest",
            "--test-dir",
            ctest_folder(self.scratch),
            "-R",
            "Ends.Passing",
            **ON,
            QA_RUN_ID="one",
            QA_EVIDENCE_DIR=done.evidence,
        )
        self.assertIn("PASS, flaky", (done.evidence / "verdict.txt").read_text())

    def test_a_skip_on_a_retry_supersedes_no_failure(self):
        done = run_ctest(
            self.scratch,
            "Ends.Passing|Retried",
            "--repeat",
            "until-pass:2",
            expect=8,
            SPECIMEN_MARK=self.scratch / "mark",
        )
        self.assertEqual([each["outcome"] for each in records(done.evidence)], ["PASS", "FAIL", "SKIPPED"])
        self.assertIn("Verdict: DO-NOT-SHIP", done.verdict)


# The scenario: its exit code, the layer of its finding, and a pattern for its reason.
UNEARNED = {
    "Idle.NeverStartsItsAgent": (3, "scenario", "never started stand-in.*kWithoutTarget"),
    "Idle.StartsOnlyAnotherAgent": (3, "scenario", "never started stand-in"),
    "Unawaited.Ends/crash": (1, "product", "nothing waited for it.*exit code 9"),
    "Unawaited.Ends/late": (1, "product", "nothing waited for it.*exit code 7"),
    "Unawaited.Ends/hang": (3, "scenario", "never seen to do anything"),
    "Unawaited.Ends/quit": (3, "scenario", "never seen to do anything"),
    "Stalled.InAPlainWait": (1, "product", "waiting for a miracle.*exit code 9"),
    "Stalled.InAWitnessWithin": (1, "product", "did not hold.*no longer can.*exit code 0"),
    "Absent.ReadAsEmpty": (3, "scenario", r"misspelt\.log.*exists\(\)"),
    "Absent.ReadAsEmptyWithin": (3, "scenario", r"misspelt\.log.*exists\(\)"),
    "Absent.WhereContentWasExpected": (1, "product", r"did not hold.*absent: .*misspelt\.log"),
    "Ends.MissingADeadline": (1, "product", r"did not hold within.*absent: .*x"),
}


class UnearnedPasses(Case):
    def test_each_is_refused(self):
        for name, (code, layer, reason) in UNEARNED.items():
            with self.subTest(name):
                record = run_lane(self.scratch, name + "/stand-in", expect=code).record
                self.assertRegex(record["reason"], "(?s)" + reason)
                self.assertEqual([each["layer"] for each in record["findings"]], [layer])

    def test_their_honest_twins_pass(self):
        for name in ["Unawaited.IsHeldByTheModel", "Unawaited.IsNotSoIfItsProcessWasAwaited", "Absent.OnPurpose"]:
            run_lane(self.scratch, name + "/stand-in", expect=0)

    def test_an_absence_does_not_reach_the_next_scenario(self):
        done = run_lane(self.scratch, "Absent.ReadAsEmpty/*:Absent.OnPurpose/*", expect=3)
        self.assertEqual([each["outcome"] for each in done.records], ["PASS", "UNTESTED"])


class TargetsThatDidNotRun(Case):
    MIND_READING = {"SPECIMEN_NEED": "telepathy", "QA_TARGETS": "stand-in,twin"}

    def test_a_default_target_with_no_binary_is_inconclusive(self):
        write(self.scratch / "stand-in/target.json", {"extends": "stand-in", "binary": "./gone"})
        done = run_ctest(self.scratch, "Ends.WitnessingZero|Ends.Passing", expect=8, QA_TARGET_PATH=self.scratch)
        self.assertRegex(done.verdict, "Verdict: INCONCLUSIVE\n  stand-in has no binary.*Run: .*QA_TARGETS")

    def test_so_is_one_to_which_no_selected_scenario_applies(self):
        missing = self.MIND_READING | {"QA_STAND_IN_BIN": "/nonexistent"}
        done = run_ctest(self.scratch, "Asks.ForWhatItIsTold", expect=8, **missing)
        self.assertRegex(done.verdict, "Verdict: INCONCLUSIVE\n  stand-in has no binary.*unset QA_STAND_IN_BIN")
        self.assertIn("stand-in has no binary", run_lane(self.scratch, "Asks.ForWhat*", expect=3, **missing).stdout)

    def test_what_does_not_apply_is_named_and_is_no_caveat(self):
        done = run_ctest(self.scratch, "Asks.ForWhatItIsTold", expect=0, **self.MIND_READING)
        self.assertIn(
            "  stand-in: 0 ran, 1 not applicable, 0 skipped\n"
            "    not applicable (It cannot read minds.): Asks.ForWhatItIsTold\n"
            "  twin: 1 ran, 0 not applicable, 0 skipped\n",
            done.verdict,
        )
        run(QA_LANES, "report", done.evidence, "--out", self.scratch / "out", expect=0)
        for name in ("report.md", "report.html", "verdict.json"):
            self.assertIn("It cannot read minds.", (self.scratch / "out" / name).read_text())

    def test_what_applies_to_no_target_is_inconclusive(self):
        need = {"SPECIMEN_NEED": "telepathy"}
        verdict = run_ctest(self.scratch, "Asks", expect=8, **need).verdict
        self.assertIn("INCONCLUSIVE\n  1 scenario ran on no target (Asks.ForWhatItIsTold)", verdict)
        self.assertIn("applies to no chosen target", run_lane(self.scratch, "Asks.*", expect=3, **need).stdout)
        self.assertIn("no scenario applies", run_ctest(self.scratch, "Asks.ForWhat", expect=8, **need).verdict)

    def test_in_a_shipped_lane_it_is_a_caveat(self):
        selection = "--gtest_filter=Task.ShellCallWritesFileAndReportsBack/*:TaskMerge.Isolated*"
        run(BUILD / "bin/lane_task", selection, QA_TARGETS="codex", QA_EVIDENCE_DIR=self.scratch)
        self.assertRegex(run(QA_LANES, "verdict", self.scratch, expect=2).stdout, r"SKIPPED +TaskMerge\.Isolated")

    def test_a_gap_that_the_target_does_not_explain_is_skipped_by_name(self):
        write(
            self.scratch / "mute/target.json",
            {"driver": "command", "binary": "/bin/true", "commands": {"run": ["${prompt}"]}},
        )
        done = run_ctest(
            self.scratch, "Ends.Passing", expect=0, QA_TARGETS="stand-in,mute", QA_TARGET_PATH=self.scratch
        )
        self.assertRegex(
            done.verdict, "(?s)SKIPPED +Ends.Passing/mute: mute lacks the capability talk.*SHIP-WITH-CAVEATS"
        )
        [mute, _] = json.loads(run(QA_LANES, "verdict", "--json", done.evidence, expect=2).stdout)["targets"]
        self.assertEqual((mute["ran"], [each["name"] for each in mute["skipped"]]), (0, ["Ends.Passing"]))

    def test_a_name_beyond_ascii_runs_on_two_targets(self):
        done = run_ctest(self.scratch, "Größe", expect=0, QA_TARGETS="stand-in,twin")
        self.assertEqual([each["name"] for each in records(done.evidence)], ["Maße.Größe/stand-in", "Maße.Größe/twin"])


class WhatReachesTheConsole(Case):
    def test_an_agents_text_commands_neither_ctest_nor_a_ci_system(self):
        variables = {"QA_TRACE": 1, "SPECIMEN_TOKEN": "hunter2hunter2"}
        direct = run_lane(self.scratch, "Quotes.*", expect=1, **variables)
        ctest = run_ctest(self.scratch, "Quotes", "--output-on-failure", expect=8, **variables)
        as_json = run(QA_LANES, "verdict", "--json", direct.evidence, expect=1).stdout
        for text in (direct.output, ctest.output, as_json, run(QA_LANES, "verdict", direct.evidence, expect=1).stdout):
            self.assertIn("CTestLabel>forged", text)
            self.assertEqual(re.findall(r"(?m)^\s*::|##\[|<CTest|QA-UNTESTED|\x1b|hunter2", text), [])
        self.assertNotRegex(ctest.stdout, r"(?m)^forged +=")
        self.assertIn("##[error]c", json.loads(as_json)["scenarios"][0]["reason"])

    def test_no_query_of_a_url_is_in_the_rerun_command(self):
        done = run_lane(self.scratch, "Ends.WithFailedWitness/*", expect=1, QA_LIVE_URL="https://host/v1?code=k9876")
        self.assertNotIn("k9876", done.output + json.dumps(done.record))

    def test_credentials_in_a_url_are_nowhere(self):
        url = "https://me:pw9876@host/v1?key=k9876"
        done = run_lane(self.scratch, "Ends.WithFailedWitness/*", expect=1, QA_LIVE_URL=url, QA_TRACE=1)
        self.assertIn('QA_LIVE_URL="$QA_LIVE_URL" ', done.record["rerun"])
        report = run(QA_LANES, "report", done.evidence, "--out", self.scratch / "out", expect=1)
        stored = [file.read_text() for file in self.scratch.rglob("*") if file.is_file()]
        self.assertGreater(len(stored), 6)
        self.assertEqual(
            [text for text in [done.output, report.output, *stored] if re.search("pw9876|k9876", text)], []
        )


if __name__ == "__main__":
    main()

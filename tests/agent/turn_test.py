"""How turns end on stand-in programs, and on real agents behind other target files."""

import json
import shlex

from outside import BUILD, QA_LANES, SOURCE, Case, main, records, run, write

# The scenario: its outcome, whose fault that is, and a part of its reason.
ENDINGS = {
    "Hosted.RunsWithoutAOneShotCommand": ("PASS", None, ""),
    "Hosted.IsAnsweredWhileTheScenarioWaitsForSomethingElse": ("PASS", None, ""),
    "Hosted.LacksAFeature": ("UNTESTED", "scenario", "has no steer()"),
    "Hosted.HasNoSuchTranscript": ("UNTESTED", "scenario", 'no transcript of the session "mian"'),
    "Hosted.LeavesATranscriptThatCannotBeRead": ("UNTESTED", "harness", "cannot read the transcript"),
    "Printed.Floods": ("PASS", None, ""),
    "Printed.FloodsAndIsSearched": ("UNTESTED", "harness", "8 MiB"),
    "Printed.Resumes": ("PASS", None, ""),
    "Printed.ResumesWithoutAnId": ("UNTESTED", "scenario", "id is empty"),
    "Printed.NamesNoAnswer": ("UNTESTED", "scenario", "has given no answer"),
    "Printed.GetsAPromptThatFitsNoArgument": ("UNTESTED", "scenario", "prompt_on_stdin"),
    "Printed.ProbesAndAsksForATitle": ("PASS", None, ""),
    "Printed.TellsNoFailure": ("UNTESTED", "scenario", "does not tell whether its call of look failed"),
    "Printed.SendsAnImageAfterAResult": ("PASS", None, ""),
}
ONE_TURN = "Task.ShellCallWritesFileAndReportsBack"


def play(evidence, lane, scenario, expect=None, **variables):
    run(BUILD / f"bin/lane_{lane}", f"--gtest_filter={scenario}", expect=expect, QA_EVIDENCE_DIR=evidence, **variables)
    [record] = records(evidence)
    return record


class TurnsOnStandIns(Case):
    def test_each_ending(self):
        for name, (outcome, layer, reason) in ENDINGS.items():
            with self.subTest(name):
                record = play(self.scratch / name, "driven", name + "/*", QA_WITH="driven")
                self.assertEqual(record["outcome"], outcome, record["reason"])
                self.assertIn(reason, record["reason"])
                self.assertEqual([each["layer"] for each in record["findings"][:1]], [layer] if layer else [])

    def test_two_versions_behind_one_launcher_have_two_digests(self):
        launcher = (SOURCE / "tests/agent/targets/printer/agent").read_text()
        digests = set()
        for number, code in enumerate(["old", "new", "new"]):
            package = self.scratch / f"package-{number}"
            write(package / "package.json", {"name": "printer"})
            write(package / "dist/main.js", code)
            write(package / "debug.log", str(number))
            binary = write(package / "bin/printer", launcher, executable=True)
            record = play(
                package / ".evidence", "driven", "Printed.Resumes/*", 0, QA_WITH="driven", QA_PRINTER_BIN=binary
            )
            digests.add(record["target"]["sha256"])
        self.assertEqual(len(digests), 2)


class TurnsOnCodex(Case):
    def test_a_wrapper_that_prints_each_message_twice_fails(self):
        scenario = "Resilience.BrokenStreamIsRetriedWithNoTextDoubled/truncated/codex"
        real = shlex.quote(play(self.scratch / "real", "resilience", scenario, 0)["target"]["binary"])
        wrapper = write(
            self.scratch / "bin/doubling", f'#!/bin/sh\n{real} "$@" | sed -u /agent_message/p\n', executable=True
        )
        record = play(self.scratch / "doubled", "resilience", scenario, 1, QA_CODEX_BIN=wrapper)
        self.assertIn("the user gets the text once", record["reason"])

    def test_a_target_with_no_one_shot_command_runs_and_resumes_over_stdio(self):
        commands = {"run": None, "resume": None, "serve_stdio": ["app-server", "${flags}"]}
        write(self.scratch / "targets/hosted/target.json", {"extends": "codex", "commands": commands})
        for lane, scenario in [("task", ONE_TURN), ("resilience", "Resilience.KilledMidStreamThenResumed")]:
            play(
                self.scratch / lane,
                lane,
                scenario + "/hosted",
                0,
                QA_TARGETS="hosted",
                QA_TARGET_PATH=self.scratch / "targets",
            )


class TurnsOnOhMyPi(Case):
    def test_a_target_by_file_alone_delegates_and_holds_a_thread(self):
        for lane, scenario in [
            ("task", "Task.ChildAnswerReachesParent"),
            ("thread", "Thread.SteerLandsInTheRunningTurn"),
        ]:
            play(self.scratch / lane, lane, scenario + "/oh-my-pi", 0, QA_TARGETS="oh-my-pi")


class CapabilitiesCommand(Case):
    def test_tells_what_a_target_has_lacks_and_leaves_unsaid(self):
        own = {"QA_TARGET_PATH": SOURCE / "tests/agent/targets"}
        [printer] = json.loads(run(QA_LANES, "capabilities", "printer", "--json", **own).stdout)["targets"]
        self.assertEqual(printer["has"], ["shell", "one_shot", "resume"])
        self.assertEqual(printer["lacks"]["steer"], "It only prints.")
        self.assertIn("delegate", printer["absent"])
        self.assertRegex(
            run(QA_LANES, "capabilities").stdout, r"(?s)^codex: .*has +daemon .*\npi: .*lacks +daemon +It has no"
        )

    def test_names_a_misspelt_capability_and_an_unknown_target(self):
        write(self.scratch / "fork/target.json", {"extends": "pi", "capabilities": {"shell": None, "Shell": {}}})
        done = run(QA_LANES, "capabilities", "fork", expect=4, QA_TARGET_PATH=self.scratch)
        self.assertIn('"Shell"; did you mean "shell"?', done.stderr)
        self.assertIn("unknown target", run(QA_LANES, "capabilities", "codx", expect=4).stderr)

    def test_the_manuals_table_is_current(self):
        fresh = run(SOURCE / "scripts/update-capabilities-page", "--print", BUILD).stdout
        self.assertEqual((SOURCE / "docs/capabilities.md").read_text(), fresh, "Run: scripts/update-capabilities-page")


if __name__ == "__main__":
    main()

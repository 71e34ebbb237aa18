"""No scenario of any lane passes on a program that only pretends to be the agent."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from outside import BUILD, QA_LANES, Case, main, outcomes, records, run, write

HERE = Path(__file__).parent
LANES = ["task", "team", "daemon", "thread", "resilience", "terminal"]
LANES_OF = {"codex": LANES + ["parity"], "pi": LANES + ["release"], "openclaw": ["channel"]}
ONE_TURN = "Task.ShellCallWritesFileAndReportsBack"


def assert_passes_nothing(test, impostor, scale):
    def examine(target, lane):
        variables = {
            "QA_TARGETS": target,
            f"QA_{target.upper()}_BIN": HERE / impostor,
            "QA_TIMEOUT_SCALE": scale,
            "QA_WITH": "channel",
            "QA_ORACLE": target,
        }
        program = BUILD / f"bin/lane_{lane}"
        evidence = test.scratch / target / lane
        run(program, expect=(1, 3, 77), **variables, QA_EVIDENCE_DIR=evidence)
        listed = json.loads(run(program, **variables, QA_LIST_AS="json").stdout)["scenarios"]
        ended = outcomes(evidence)
        test.assertCountEqual(ended, [each["name"] for each in listed])
        test.assertEqual([name for name, outcome in ended.items() if outcome == "PASS"], [])
        run(QA_LANES, "verdict", evidence, expect=(1, 3))

    # Nearly all of the time goes into waits that expire.
    with ThreadPoolExecutor(max_workers=6) as pool:
        runs = {
            (target, lane): pool.submit(examine, target, lane) for target, lanes in LANES_OF.items() for lane in lanes
        }
    for (target, lane), examined in runs.items():
        with test.subTest(target=target, lane=lane):
            examined.result()


class SilentImpostor(Case):
    def test_passes_nothing(self):
        assert_passes_nothing(self, "silent", 0.05)


class BoastingImpostor(Case):
    def test_passes_nothing(self):
        assert_passes_nothing(self, "boasting", 0.05)

    def test_is_believed_until_the_witnesses_speak(self):
        run(
            BUILD / "bin/lane_task",
            f"--gtest_filter={ONE_TURN}/*",
            expect=1,
            QA_EVIDENCE_DIR=self.scratch,
            QA_CODEX_BIN=HERE / "boasting",
            QA_PI_BIN=HERE / "boasting",
        )
        self.assertEqual(["the tool wrote the file" in each["reason"] for each in records(self.scratch)], [True, True])


class HangingImpostor(Case):
    def test_passes_nothing(self):
        assert_passes_nothing(self, "hanging", 0.01)


class ReplacedBinary(Case):
    def ctest(self, expect, **variables):
        write(self.scratch / "CTestTestfile.cmake", f"include([[{BUILD}/lanes/task/lane_task_tests.cmake]])")
        return run(
            "ctest",
            "--test-dir",
            self.scratch,
            "-R",
            ONE_TURN,
            "--output-on-failure",
            expect=expect,
            QA_EVIDENCE_DIR=self.scratch / "evidence",
            **variables,
        )

    def test_a_path_that_does_not_exist_is_inconclusive_beside_a_healthy_target(self):
        done = self.ctest(8, QA_PI_BIN="/no/such/pi")
        self.assertEqual(
            outcomes(self.scratch / "evidence"), {f"{ONE_TURN}/codex": "PASS", f"{ONE_TURN}/pi": "SKIPPED"}
        )
        self.assertRegex(done.stdout, r"(?s)/no/such/pi does not exist.*INCONCLUSIVE")

    def test_a_default_target_that_is_not_installed_is_skipped_with_the_command(self):
        done = self.ctest(8, QA_AGENT_CACHE=self.scratch / "empty")
        self.assertRegex(done.stdout, r"Run: \S*/qa-install-agents codex")

    def test_a_wrapper_script_around_the_real_binary_passes(self):
        self.ctest(0)
        wrappers = {}
        for record in records(self.scratch / "evidence"):
            name, real = record["target"]["name"], shlex.quote(record["target"]["binary"])
            wrappers[f"QA_{name.upper()}_BIN"] = write(
                self.scratch / f"my {name}", f'#!/bin/sh\nexec {real} "$@"\n', executable=True
            )
        self.ctest(0, **wrappers)
        wrapped = [each for each in records(self.scratch / "evidence") if each["attempt"] == 2]
        self.assertEqual(
            [(each["outcome"], each["target"]["binary"]) for each in wrapped],
            [("PASS", str(path)) for path in wrappers.values()],
        )


if __name__ == "__main__":
    main()

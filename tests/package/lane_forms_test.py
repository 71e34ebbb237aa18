"""Each form of qa_add_lane(), built from forms/ in a path with spaces."""

import json
import re
import shutil

from outside import SOURCE, Case, ctest_tests, main, records, run, write
from projects import build, configure, install_and_move

FORMS = ["Forms.Passes", "Forms.WitnessesNothing", "Forms.Fails", "Forms.NeedsAGateway"]


class LaneForms(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.prefix = install_and_move(cls.shared)
        project = shutil.copytree(SOURCE / "tests/package/forms", cls.shared / "their project")
        configure(project, f"-DCMAKE_PREFIX_PATH={cls.prefix}")
        build(project)
        cls.build = project / "build"

    def alone(self, lane):
        """A folder in which ctest finds only this lane: they all have the same scenarios."""
        write(
            self.scratch / lane / "CTestTestfile.cmake",
            f"include([[{next(self.build.rglob(f'lane_{lane}_tests.cmake'))}]])",
        )
        return self.scratch / lane

    def ctest(self, lane, names, expect):
        """CTest's word for each test that it ran."""
        done = run(
            "ctest",
            "--test-dir",
            self.alone(lane),
            "-L",
            lane,
            "-R",
            names,
            "--output-on-failure",
            expect=expect,
            QA_EVIDENCE_DIR=self.scratch,
        )
        return dict(re.findall(r"Test +#\d+: (\S+) [.* ]+(\w+)", done.stdout))

    def names(self, lane, **variables):
        return list(ctest_tests(self.alone(lane), "-L", lane, "-FA", "qa-lanes", **variables))

    def list(self, *arguments, **variables):
        return run(self.prefix / "bin/qa-lanes", "list", *arguments, **variables).stdout

    def test_an_existing_program_and_an_own_main_keep_their_plain_tests(self):
        for lane in ("existing", "own"):
            self.assertCountEqual(self.names(lane), FORMS + ["Plain.SeesWhatMainDid"])
            self.assertEqual(
                self.ctest(lane, "Passes|Plain", expect=0),
                {"Forms.Passes": "Passed", "Plain.SeesWhatMainDid": "Passed", "qa-lanes.verdict": "Passed"},
            )
        self.assertCountEqual(
            [(each["lane"], each["name"]) for each in records(self.scratch)],
            [("existing", "Forms.Passes"), ("own", "Forms.Passes")],
        )

    def test_a_name_that_two_lanes_share_is_refused(self):
        done = run(
            "ctest",
            "--test-dir",
            self.build,
            "-L",
            "own",
            "--output-on-failure",
            expect=8,
            QA_EVIDENCE_DIR=self.scratch,
        )
        self.assertRegex(done.stdout, r"(?s)lane_own.CannotBeListed.*the lane existing has a test named \S+ too")

    def test_a_main_that_would_pass_over_the_scenarios_is_refused(self):
        self.assertIn("must call qa::RunAllTests()", run(self.build / "lane_own", "wrong", expect=4).stderr)

    def test_untested_is_a_failure_by_default(self):
        self.assertEqual(self.ctest("own", "WitnessesNothing", expect=8)["Forms.WitnessesNothing"], "Failed")

    def test_untested_can_show_as_skipped_and_the_verdict_still_counts_it(self):
        self.assertEqual(
            self.ctest("lenient", "WitnessesNothing", expect=8),
            {"Forms.WitnessesNothing": "Skipped", "qa-lanes.verdict": "Failed"},
        )
        self.assertEqual([each["outcome"] for each in records(self.scratch)], ["UNTESTED"])

    def test_that_option_makes_untested_a_caveat(self):
        self.assertEqual(self.ctest("lenient", "WitnessesNothing|Passes", expect=0)["qa-lanes.verdict"], "Passed")

    def test_that_option_leaves_a_failure_a_failure(self):
        self.assertEqual(self.ctest("lenient", "Fails", expect=8)["Forms.Fails"], "Failed")

    def test_an_opt_in_lane_waits_to_be_named(self):
        self.assertEqual(self.names("optional"), [])
        self.assertCountEqual(self.names("optional", QA_WITH="optional"), FORMS)

    def test_a_core_lane_runs_on_a_teams_fork(self):
        name = "Task.ShellCallWritesFileAndReportsBack/my-fork"
        self.assertEqual(self.ctest("task", name, expect=0), {name: "Passed", "qa-lanes.verdict": "Passed"})
        self.assertEqual(records(self.scratch)[0]["target"]["name"], "my-fork")

    def test_list_finds_every_lane_of_the_build(self):
        lanes = {lane["name"]: lane["scenarios"] for lane in json.loads(self.list(self.build, "--json"))["lanes"]}
        self.assertEqual(list(lanes), ["existing", "own", "optional", "task", "lenient"])
        self.assertEqual([each["name"] for each in lanes["own"]], FORMS)
        self.assertEqual(lanes["optional"], [])
        self.assertEqual(lanes["task"][0]["targets"], ["my-fork"])

    def test_list_as_markdown(self):
        self.assertEqual(
            self.list(self.build / "old_suite", "--markdown").splitlines(),
            [
                "## `existing`",
                "",
                "| Scenario | Targets | Needs | Tags |",
                "|---|---|---|---|",
                "| `Forms.Passes` | no target |  | `quick` |",
                "| `Forms.WitnessesNothing` | no target |  |  |",
                "| `Forms.Fails` | no target |  |  |",
                "| `Forms.NeedsAGateway` | out of reach; does not apply to `codex`, `pi` | `telegram_gateway` |  |",
            ],
        )


main()

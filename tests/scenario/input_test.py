"""A wrong setting gets one clear error that names the place and the cause."""

import re

from outside import QA_LANES, SOURCE, Case, main, run, write
from specimen import LANE, ON, ctest_folder, run_lane


class WrongSettings(Case):
    def refusal(self, **variables):
        done = run_lane(self.scratch, "Ends.*", expect=4, **variables)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
        self.assertEqual(done.records, [])
        return done.stderr

    def test_malformed_target_file(self):
        file = write(self.scratch / "targets/mine/target.json", '{\n  "extends": "pi",\n}')
        self.assertRegex(self.refusal(QA_TARGETS="mine", QA_TARGET_PATH="targets"), f"{file}: .*line 3")

    def test_unknown_target(self):
        self.assertRegex(self.refusal(QA_TARGETS="codx"), r'unknown target "codx".*codx/target.json.*"codex"')

    def test_unknown_driver(self):
        file = write(self.scratch / "targets/mine/target.json", {"extends": "pi", "driver": "py"})
        self.assertIn(f'{file}: unknown driver "py"', self.refusal(QA_TARGETS="mine", QA_TARGET_PATH="targets"))

    def test_unwritable_evidence_folder(self):
        for folder, cause in [(write(self.scratch / "file", "") / "below", "Not a directory"), ("/proc/self", "")]:
            self.assertIn(f"{folder}: cannot write the evidence folder: {cause}", self.refusal(QA_EVIDENCE_DIR=folder))

    def test_wrong_switches(self):
        for name, value in [
            ("QA_TIMEOUT_SCALE", "2,5"),
            ("QA_ISOLATION", "docker"),
            ("QA_STRICT", "maybe"),
            ("QA_KEEP_SANDBOX", "2"),
        ]:
            self.assertRegex(self.refusal(**{name: value}), f"{name}.*{value}")

    def test_a_near_miss_of_a_variable(self):
        for typed, meant in [
            ("QA_CODEX_BINARY", "QA_CODEX_BIN"),
            ("QA_CODEX", "QA_CODEX_BIN"),
            ("QA_LIVE_KEY", "QA_LIVE_API_KEY"),
            ("QA_TIMEOUT", "QA_TIMEOUT_SCALE"),
            ("QA_TARGET", "QA_TARGETS"),
            ("qa_strict", "QA_STRICT"),
            ("QA_STANDIN_BIN", "QA_STAND_IN_BIN"),
            ("QA_CODX_BIN", "QA_CODEX_BIN"),
            ("QA_PI_PATH", "QA_PI_BIN"),
            ("QA_EVIDENCE_FOLDER", "QA_EVIDENCE_DIR"),
            ("QA_LENS_CANDIDAT", "QA_LENS_CANDIDATE"),
        ]:
            self.assertRegex(self.refusal(**{typed: "/bin/false"}), f"{typed} is no setting.*did you mean {meant}\\?")

    def test_each_variable_in_the_manual_is_guarded(self):
        pages = "".join((SOURCE / "docs" / page).read_text() for page in ("settings.md", "cassettes.md"))
        rows = "".join(re.findall(r"(?m)^\| `QA_[^|]*", pages))
        names = set(re.findall(r"`(QA_[A-Z_]+)`", rows))
        self.assertGreater(len(names), 20)
        for name in names:
            self.assertIn(
                f"did you mean {name}?", run(QA_LANES, "verdict", self.scratch, expect=4, **{name + "X": 1}).stderr
            )

    def test_a_teams_own_variables_are_left_alone(self):
        own = ["QA_TEAM", "QA_SERVER_URL", "QA_WITHOUT", "QA_CHROME_BIN", "QA_CODEX_MODEL", "QA_ANY_CANDIDATE"]
        run_lane(self.scratch, "Ends.Passing/*", expect=0, QA_TARGET="", **dict.fromkeys(own, "x"))

    def test_a_word_that_no_lane_knows(self):
        self.assertIn('QA_WITH has "nigthly"', self.refusal(QA_WITH="nigthly"))
        self.assertIn('did you mean "outward"?', self.refusal(QA_WITH="specimen,outwrad"))

    def test_what_another_lane_of_the_build_knows_is_accepted(self):
        lane = LANE.with_name("lane_metered")
        run(lane, "--gtest_list_tests", QA_WITH="metered,specimen,outward")

    def test_a_misspelt_need(self):
        for variable in ("SPECIMEN_NEED", "SPECIMEN_CASE_NEED"):
            self.assertRegex(
                self.refusal(**{variable: "shel"}), r'specimen_green.cpp:\d+: .*"shel".*did you mean "shell"'
            )

    def defects(self, **entry):
        known = {"scenario": "Known.Shows", "versions": ["*"], "cause": "x", "reason": "y"}
        return {"SPECIMEN_DEFECTS": write(self.scratch / "defects.json", {"defects": [known | entry]})}

    def test_a_known_defect_with_another_value_is_a_plain_failure(self):
        for observed, code in [("^41$", 77), ("^43$", 1)]:
            listed = self.defects(target="stand-in", cause="the sum", observed=observed)
            run_lane(self.scratch, "Known.Shows/*", expect=code, **listed)

    def test_each_entry_of_a_scenario_counts(self):
        entry = {"scenario": "Known.Shows", "target": "stand-in", "versions": ["*"]}
        defects = [
            entry | {"scenario": ["Known.IsGone", "Known.Shows"], "cause": "the sum", "reason": "It cannot add."},
            entry | {"cause": "outlived", "reason": "It may leak.", "intermittent": True},
        ]
        file = write(self.scratch / "defects.json", {"defects": defects})
        record = run_lane(self.scratch, "Known.Shows/*", expect=77, SPECIMEN_DEFECTS=file).record
        self.assertEqual(record["known_reason"], "It cannot add.")

    def test_a_known_defects_target_must_exist_but_need_not_be_chosen(self):
        self.assertRegex(self.refusal(**self.defects(target="stand-inn")), 'defects.json: .*did you mean "stand-in"')
        for entry in [{"target": "codex"}, {"candidate": "any"}, {"target": "theirs", "scenario": "OtherLane.X"}]:
            run_lane(self.scratch, "Ends.Passing/*", expect=0, **self.defects(**entry))

    def test_ctest_fails_whatever_it_selects(self):
        folder = ctest_folder(self.scratch, "add_test(Unrelated true)")
        for variables, cause in [
            ({"QA_TARGETS": "codx"}, "codx"),
            ({"QA_TARGET": "a"}, "QA_TARGETS?"),
            ({"QA_WITH": "nigthly"}, "nigthly"),
            ({"SPECIMEN_NEED": "shel"}, '"shell"?'),
            ({"SPECIMEN_MAIN": "returns"}, "qa::RunAllTests()"),
        ]:
            for selection in [("-R", "Ends.Passing"), ("-L", "on:stand-in"), ("-R", "Unrelated")]:
                done = run(
                    "ctest",
                    "--test-dir",
                    folder,
                    *selection,
                    expect=8,
                    **(ON | variables),
                    QA_EVIDENCE_DIR=self.scratch / "evidence",
                )
                self.assertIn(cause, done.stderr)

    def test_a_refused_listing_leaves_no_evidence(self):
        evidence = self.scratch / "evidence"
        run("ctest", "--test-dir", ctest_folder(self.scratch), "-N", expect=8, QA_TARGET="a", QA_EVIDENCE_DIR=evidence)
        self.assertFalse(evidence.exists())


if __name__ == "__main__":
    main()

"""What CTest and IDEs consume, and how scenarios fit into an existing suite."""

from pathlib import Path

from outside import SOURCE, Case, ctest_tests, main, outcomes, run
from specimen import LANE, ON, ctest_folder, run_lane


class Listings(Case):
    def test_listing_is_silent_starts_nothing_and_has_file_and_line(self):
        done = run_lane(self.scratch, "*", "--gtest_list_tests", expect=0, QA_STAND_IN_BIN="/bin/false")
        self.assertEqual(done.stderr, "")
        self.assertFalse(done.evidence.exists())
        case = done.xml.find(".//testcase[@name='Passing/stand-in']")
        self.assertEqual(Path(case.get("file")).name, "specimen_outcomes.cpp")
        lines = (SOURCE / "tests/scenario/specimen_outcomes.cpp").read_text().splitlines()
        self.assertIn("QA_SCENARIO(Ends, Passing", lines[int(case.get("line")) - 1])

    def test_ctest_gets_labels_locks_and_timeout_from_the_source(self):
        tests = ctest_tests(ctest_folder(self.scratch), **ON, QA_TIMEOUT_SCALE=1)
        described = tests["Forms.Described/stand-in"]
        self.assertCountEqual(described["LABELS"], ["specimen", "on:stand-in", "slow", "nightly"])
        self.assertCountEqual(described["RESOURCE_LOCK"], ["port:18431", "socket:shared"])
        self.assertEqual(
            (described["TIMEOUT"], described["SKIP_RETURN_CODE"], described["RUN_SERIAL"]), (230, 77, True)
        )
        self.assertNotIn("FIXTURES_REQUIRED", tests["Forms.PlainTestBesideScenarios"])
        self.assertTrue(tests["Forms.DISABLED_ForNow/stand-in"]["DISABLED"])

    def test_a_scenario_is_registered_for_each_target_that_does_not_rule_it_out(self):
        names = ctest_tests(ctest_folder(self.scratch), "-R", "Passing|IsNotBuilt", **ON, QA_TARGETS="stand-in, pi")
        self.assertCountEqual(
            names,
            ["Ends.Passing/stand-in", "Ends.Passing/pi", "OwnFixture.IsNotBuiltWhenSkipped/pi", "qa-lanes.verdict"],
        )

    def test_opt_in_needs_its_word(self):
        folder = ctest_folder(self.scratch)
        self.assertNotIn("Ends.Passing/stand-in", ctest_tests(folder))
        self.assertNotIn("Forms.OptedInto/stand-in", ctest_tests(folder, **ON))
        self.assertIn("Forms.OptedInto/stand-in", ctest_tests(folder, QA_WITH="specimen,outward"))

    def test_a_label_that_contains_another_lanes_name_is_refused(self):
        done = run(LANE, expect=4, **ON, QA_LIST_AS="ctest", QA_LIST_LANES="specimen;night")
        self.assertRegex(done.stderr, r'specimen_forms.cpp:\d+: the label "nightly" .* the lane "night"')

    def test_a_lane_that_cannot_be_listed_leaves_a_verdict_that_says_so(self):
        done = run(
            "ctest",
            "--test-dir",
            ctest_folder(self.scratch),
            "-L",
            "specimen",
            "--output-on-failure",
            expect=8,
            **ON,
            QA_TARGETS="nobody",
            QA_EVIDENCE_DIR=self.scratch / "evidence",
        )
        self.assertRegex(
            done.stdout, r"(?s)INCONCLUSIVE.*a lane could not be listed|a lane could not be listed.*INCONCLUSIVE"
        )
        self.assertRegex(done.stdout, r'(?s)lane_specimen.CannotBeListed.*unknown target "nobody".*known targets')


class ExistingSuites(Case):
    def test_fixtures_cases_and_plain_tests_run_in_one_process(self):
        done = run_lane(self.scratch, "Forms.P*:Existing.*:OwnFixture.*", expect=3)
        self.assertIn("[  PASSED  ] 8 tests", done.stdout)
        self.assertEqual(
            outcomes(done.evidence),
            {
                "Forms.Parameterised/one/stand-in": "PASS",
                "Forms.Parameterised/minus-one/stand-in": "PASS",
                "Existing.Scenario/stand-in": "PASS",
                "Existing.Cases/one/stand-in": "PASS",
                "Existing.Cases/minus-one/stand-in": "PASS",
                "OwnFixture.UsesTheParts": "PASS",
                "OwnFixture.IsNotBuiltWhenSkipped": "SKIPPED",
            },
        )

    def test_a_plain_test_needs_no_witness_and_leaves_no_evidence(self):
        self.assertFalse(run_lane(self.scratch, "Existing.PlainTest", expect=0).evidence.exists())

    def test_a_dash_in_a_name_is_no_negative_filter_and_a_real_one_still_is(self):
        name = "Forms.Parameterised/minus-one/stand-in"
        self.assertEqual(run_lane(self.scratch, name, expect=0).record["name"], name)
        self.assertEqual(
            run_lane(self.scratch, f"Forms.Para*-{name}").record["name"], "Forms.Parameterised/one/stand-in"
        )

    def test_repeat_keeps_every_attempt_and_shuffle_changes_no_outcome(self):
        done = run_lane(
            self.scratch,
            "Ends.Passing/*:Existing.*",
            "--gtest_repeat=3",
            "--gtest_shuffle",
            "--gtest_random_seed=7",
            expect=0,
        )
        self.assertEqual([each["attempt"] for each in done.records if each["name"].startswith("Ends")], [1, 2, 3])
        self.assertEqual({each["outcome"] for each in done.records}, {"PASS"})

    def test_findings_need_no_help_from_googletests_exception_handling(self):
        run_lane(self.scratch, "Ends.WithExpiredWait/*", "--gtest_catch_exceptions=0", expect=3)

    def test_a_shard_with_nothing_in_it_is_skipped(self):
        run_lane(self.scratch, "Ends.Passing/*", expect=77, GTEST_TOTAL_SHARDS=2, GTEST_SHARD_INDEX=1)


if __name__ == "__main__":
    main()

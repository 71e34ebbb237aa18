"""The logic of measuring. Nothing here depends on how long anything took."""

import uuid

from outside import BUILD, QA_LANES, SOURCE, Case, main, records, run, write

BUDGETS = SOURCE / "tests/cost/budgets.json"


class Measuring(Case):
    def measure(self, name, expect, **variables):
        self.evidence = self.scratch / uuid.uuid4().hex
        run(
            BUILD / "bin/lane_metered",
            f"--gtest_filter=Metered.{name}/*",
            expect=expect,
            QA_WITH="metered",
            QA_EVIDENCE_DIR=self.evidence,
            **variables,
        )
        return records(self.evidence)[0]

    def override(self, **budgets):
        return write(self.scratch / f"{uuid.uuid4().hex}.json", {"budgets": budgets})

    def test_configurations_take_turns_after_a_discarded_warm_up(self):
        series = self.measure("Counts", 0)["sections"]["samples: turn"]["series"]
        self.assertEqual((series["a"][:4], series["b"][:4], len(series["a"])), ([3, 4, 7, 8], [2, 5, 6, 9], 20))

    def test_a_missed_budget_fails_and_one_without_samples_is_untested(self):
        self.assertRegex(
            self.measure("Counts", 1, QA_BUDGETS=self.override(double={"max": 1}))["reason"],
            r'(?s)"double" did not hold.*1.05 times',
        )
        self.assertIn(
            "there are no samples",
            self.measure("Counts", 3, QA_BUDGETS=self.override(double={"metric": "other"}))["reason"],
        )

    def test_a_mutant_turns_a_budget_unless_ten_times_the_cost_would_meet_it(self):
        def mutants_of_the_budget(**variables):
            witnesses = self.measure("Counts", (0, 3), QA_MUTATE="quick", **variables)["witnesses"]
            return next(each["turned_by"] for each in witnesses if each["name"] == "double")

        self.assertEqual(mutants_of_the_budget(), ["what a budget measures grows tenfold"])
        self.assertEqual(mutants_of_the_budget(QA_BUDGETS=self.override(double={"max": 100})), [])

    def test_a_budget_that_names_no_scenario_is_refused(self):
        done = run(
            BUILD / "bin/lane_metered",
            expect=4,
            QA_WITH="metered",
            QA_EVIDENCE_DIR=self.scratch,
            QA_BUDGETS=self.override(double={"scenario": "metered.Counts"}),
        )
        self.assertIn('there is no scenario "metered.Counts"; did you mean "Metered.Counts"?', done.stderr)

    def test_a_budget_of_a_scenario_that_measures_nothing_is_untested(self):
        budgets = self.override(double={"scenario": "Metered.WithoutMeasuring"})
        self.assertEqual(self.measure("WithoutMeasuring", 3, QA_BUDGETS=budgets)["findings"][0]["layer"], "scenario")
        self.measure("WithoutMeasuring", 0)

    def test_stored_samples_are_judged_again(self):
        self.measure("Counts", 0)

        def judge(expect, **budgets):
            files = ["--budgets", BUDGETS, "--budgets", self.override(**budgets)]
            return run(QA_LANES, "budgets", self.evidence, *files, expect=expect).output

        self.assertRegex(judge(3), r"PASS +double .*\nUNTESTED +no slower.*no record")
        self.assertIn("PASS", judge(0, **{"no slower than the oracle": None}))
        self.assertRegex(judge(1, double={"max": 1}), "FAIL +double")
        self.assertIn("at /budgets/double/max", judge(4, double={"max": "1"}))
        self.assertIn("no budget", judge(4, **{"no slower than the oracle": None, "double": None}))

    def test_memory_is_summed_over_the_process_tree_within_a_tenth(self):
        sections = self.measure("Memory", 0)["sections"]
        for metric, known in [("rss", 80), ("pss", 80), ("threads", 2), ("descriptors", 6)]:
            for value in sections[f"samples: ballast {metric}"]["series"]["candidate"]:
                self.assertAlmostEqual(value, known, delta=known / 10, msg=metric)

    def test_both_builds_get_a_series_and_a_latency_is_never_shorter_than_its_delay(self):
        lenient = self.override(**{"no slower than the oracle": {"max": 1e9}})
        series = self.measure("OneTurn", 0, QA_ORACLE="stand-in", QA_BUDGETS=lenient)["sections"]["samples: delay"][
            "series"
        ]
        self.assertEqual(
            {name: min(values) >= 100 for name, values in series.items()}, {"candidate": True, "oracle": True}
        )

    def test_mistakes_are_no_pass(self):
        for case, expect, message in [
            ("few_rounds", 3, "19 samples, and needs 20"),
            ("nothing", 3, "nothing was measured"),
            ("no_process", 3, "no process to measure"),
            ("not_a_number", 3, "is nan"),
            ("twice", 3, "added twice"),
            ("same_name", 3, "two configurations"),
            ("failed_round", 1, 'candidate, round 0: the witness "the sum"'),
        ]:
            self.assertIn(message, self.measure("Mistaken/" + case, expect)["reason"])


class ShippedCostLane(Case):
    def test_each_scenario_gets_through_a_round_on_codex(self):
        # The whole lane takes minutes. A mutant plays one round, and this one breaks nothing.
        settings = {"QA_INTERNAL_MUTANT": "120000 none", "QA_WITH": "cost", "QA_TARGETS": "codex"}
        run(BUILD / "bin/lane_cost", QA_EVIDENCE_DIR=self.scratch, **settings)
        played = records(self.scratch)
        self.assertEqual(len(played), 4)
        for record in played:
            self.assertEqual({each["held"] for each in record["witnesses"]}, {True})
            self.assertEqual(record["outcome"], "PASS")


if __name__ == "__main__":
    main()

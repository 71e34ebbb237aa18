"""The other ways to shard that docs/ci.md describes. workflow_test.py has `ctest -I`."""

import json

from outside import BUILD, QA_LANES, Case, ctest_tests, main, outcomes, run, write
from selection import NAMES, SCENARIO, TARGETS, lay_out_build


class Sharding(Case):
    def setUp(self):
        super().setUp()
        self.build = lay_out_build(self.scratch / "build")
        self.variables = {"QA_TARGETS": TARGETS, "QA_RUN_ID": "today"}
        plan = run("ctest", "--test-dir", self.build, "-R", SCENARIO, "--show-only=json-v1", **self.variables)
        self.plan = write(self.scratch / "plan.json", plan.stdout)

    def shard(self, name, *command, expect=0, **variables):
        evidence = self.scratch / name
        run(*command, expect=expect, QA_EVIDENCE_DIR=evidence, **self.variables, **variables)
        return evidence

    def assert_merge(self, shards):
        self.assertEqual([outcomes(shard) for shard in shards], [{name: "PASS"} for name in NAMES])
        verdict = [QA_LANES, "verdict", "--json", "--plan", self.plan]
        self.assertEqual(json.loads(run(*verdict, *shards).stdout)["verdict"], "SHIP")
        lost = run(*verdict, *shards[1:], expect=3)
        self.assertEqual([each["name"] for each in json.loads(lost.stdout)["caveats"]], NAMES[:1])

    def test_by_label(self):
        ctest = ["ctest", "--test-dir", self.build, "-R", SCENARIO, "-FA", "qa-lanes"]
        shards = [self.shard(target, *ctest, "-L", f"^on:{target}$") for target in TARGETS.split(",")]
        self.assert_merge(shards)
        # Nothing but the plan shows that a shard ran to its end.
        self.assertIn("--plan", run(QA_LANES, "verdict", *shards, expect=3).stdout)

    def test_by_googletests_variables(self):
        lane = [BUILD / "bin/lane_task", f"--gtest_filter={SCENARIO}/*"]
        self.assert_merge(
            [self.shard(str(index), *lane, GTEST_TOTAL_SHARDS=4, GTEST_SHARD_INDEX=index) for index in range(3)]
        )
        self.shard("empty", *lane, expect=77, GTEST_TOTAL_SHARDS=4, GTEST_SHARD_INDEX=3)

    def test_numbered_shards_hold_each_scenario_once_and_not_the_verdict(self):
        whole = ctest_tests(self.build, **self.variables)
        del whole["qa-lanes.verdict"]
        parts = [
            name
            for shard in (1, 2, 3)
            for name in ctest_tests(
                self.build, "-I", f"{shard},,3", "-FA", "qa-lanes", "-E", "^qa-lanes.verdict$", **self.variables
            )
        ]
        self.assertCountEqual(parts, whole)


main()

"""The GitHub Actions workflow, as three local shards of real scenarios."""

import json
import shutil

from actions import SHARDS, UNCONDITIONAL, WORKFLOW, WorkflowRun
from outside import Case, main, outcomes
from selection import NAMES, SCENARIO, TARGETS


class WorkflowShards(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.whole = cls.start(cls.shared / "whole", run_id=7)
        cls.shards = [cls.whole.job("shard", shard) for shard in SHARDS]

    @staticmethod
    def start(folder, run_id):
        workflow = WorkflowRun(folder, run_id, SCENARIO, QA_TARGETS=TARGETS)
        build = workflow.job("build")
        assert build.passed, build.log
        return workflow

    def with_evidence_of(self, *shards, run_id=7):
        """Another run of the workflow, whose store holds these shards' evidence from run 7."""
        workflow = self.start(self.scratch, run_id)
        for shard in shards:
            name = f"evidence-{shard}-1"
            shutil.copytree(self.whole.artifacts / name, workflow.artifacts / name)
        return workflow

    def judge(self, workflow, passes):
        job = workflow.job("verdict")
        self.assertEqual(job.passed, passes, job.log)
        verdict = json.loads((workflow.artifacts / "report/verdict.json").read_text())
        self.assertIn(verdict["verdict"], job.summary.read_text())
        self.assertEqual((verdict["discovered"], verdict["discovered_from"]), (3, "plan"))
        return verdict

    def test_each_scenario_runs_in_one_shard_and_no_shard_judges(self):
        for job, name in zip(self.shards, NAMES, strict=True):
            self.assertTrue(job.passed, job.log)
            self.assertEqual(outcomes(job.workspace / "evidence"), {name: "PASS"})
            self.assertNotIn("qa-lanes.verdict", job.log)

    def test_all_shards_pass_the_gate(self):
        verdict = self.judge(self.whole, passes=True)
        self.assertEqual((verdict["verdict"], verdict["run"]), ("SHIP", "github-7"))

    def test_a_lost_shard_does_not(self):
        verdict = self.judge(self.with_evidence_of(1, 3), passes=False)
        self.assertEqual(verdict["verdict"], "INCONCLUSIVE")
        self.assertEqual([(each["name"], each["kind"]) for each in verdict["caveats"]], [(NAMES[1], "untested")])

    def test_no_evidence_at_all_does_not(self):
        self.assertEqual(self.judge(self.with_evidence_of(), passes=False)["counts"]["UNTESTED"], 3)

    def test_a_failed_build_does_not(self):
        self.assertIn(WORKFLOW["jobs"]["verdict"]["if"], UNCONDITIONAL)
        self.assertFalse(WorkflowRun(self.scratch, 7, SCENARIO).job("verdict").passed)

    def test_yesterdays_evidence_does_not_stand_in_for_lost_shards(self):
        today = self.with_evidence_of(2, 3, run_id=8)
        self.assertTrue(today.job("shard", 1).passed)
        verdict = self.judge(today, passes=False)
        self.assertEqual(verdict["counts"], {"PASS": 1, "FAIL": 0, "UNTESTED": 2, "SKIPPED": 0})
        self.assertEqual(verdict["ignored_runs"], {"github-7": 2})

    def test_a_pass_on_a_retry_is_named_as_flaky_and_does_not_pass_the_gate(self):
        workflow = self.with_evidence_of(2, 3)
        # No agent starts within the millisecond that this leaves.
        self.assertFalse(workflow.job("shard", 1, QA_TIMEOUT_SCALE="0.00001").passed)
        self.judge(workflow, passes=False)

        self.assertTrue(workflow.job("shard", 1, attempt=2).passed)
        verdict = self.judge(workflow, passes=False)

        self.assertEqual(verdict["verdict"], "SHIP-WITH-CAVEATS")
        self.assertEqual([(each["name"], each["kind"]) for each in verdict["caveats"]], [(NAMES[0], "flaky")])
        [attempts] = [each["attempts"] for each in verdict["scenarios"] if each["flaky"]]
        self.assertEqual([each["outcome"] for each in attempts], ["UNTESTED", "UNTESTED", "PASS"])


main()

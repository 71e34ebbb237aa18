"""For tests that run YAML scenarios with `qa-lanes run`."""

import json
import os

from outside import QA_LANES, SOURCE, Case, records, run, write

PLUGINS = SOURCE / "tests/plugins"
AWKWARD = PLUGINS / "awkward-server.mjs"
ANSWERS = {"prompt": "go", "model": [{"say": "ok"}], "witness": {"it answers": {"answer": "last", "equals": "ok"}}}


def installed(what):
    return run(SOURCE / "scripts/install-agents", "--where", what).stdout.strip()


class Runs(Case):
    def qa_lanes(self, *arguments, expect=0, **variables):
        """Returns the records by name, and keeps what was printed in `self.output`."""
        self.evidence = self.scratch / f"evidence-{len(os.listdir(self.scratch))}"
        usual = {"QA_EVIDENCE_DIR": self.evidence, "QA_TARGETS": "codex"}
        self.output = run(QA_LANES, *arguments, cwd=self.scratch, expect=expect, **usual | variables).output
        return {record["name"]: record for record in records(self.evidence)}

    def file(self, **scenario):
        """Of one scenario, S.One, which only answers unless it is told otherwise. JSON is YAML."""
        whole = {key: value for key, value in ({"name": "One"} | ANSWERS | scenario).items() if value is not None}
        return write(self.scratch / "s.qa.yaml", json.dumps({"suite": "S", "scenarios": [whole]}))

    def one(self, outcome, target="codex", **scenario):
        """Runs that scenario, and returns its reason."""
        code = {"PASS": 0, "FAIL": 1, "UNTESTED": 3}[outcome]
        [record] = self.qa_lanes("run", self.file(**scenario), "--target", target, expect=code).values()
        self.assertEqual(record["outcome"], outcome)
        return record["reason"]

    def timeline(self, row):
        lines = next(self.evidence.rglob("timeline.jsonl")).read_text().splitlines()
        return [event for event in map(json.loads, lines) if event["row"] == row]

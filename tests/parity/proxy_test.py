"""A proxy before the real codex changes one thing, and the comparison with plain codex catches it."""

import shlex
import uuid
from pathlib import Path

from outside import BUILD, QA_LANES, SOURCE, Case, main, records, run, write

DROPPED = {"frame": "turn/started", "path": "/params/turn/status", "reason": "It is always the same."}
ANYTHING = {"frame": "*", "path": "*", "reason": "Anything goes."}


class ThroughAProxy(Case):
    def compare(self, change, expect, rules=(), scenario="Turn", **variables):
        """The record, with its `differences` and the text of the `verdict`."""
        installed = Path(run(SOURCE / "scripts/install-agents", "--where", "codex").stdout.strip())
        codex = next(installed.glob("node_modules/@openai/codex-linux-*/vendor/*/bin/codex"))
        proxy = shlex.join(["/usr/bin/python3", "-B", str(Path(__file__).parent / "proxy.py"), change, str(codex)])
        write(self.scratch / "targets/tampered/agent", f'#!/bin/sh\nexec {proxy} "$@"\n', executable=True)
        write(
            self.scratch / "targets/tampered/target.json", {"extends": "codex", "binary": "./agent", "oracle": "codex"}
        )
        evidence = self.scratch / uuid.uuid4().hex
        settings = {
            "QA_WITH": "proxied",
            "QA_TARGETS": "tampered",
            "QA_TARGET_PATH": self.scratch / "targets",
            "QA_EVIDENCE_DIR": evidence,
            "TEST_ALLOW_LIST": write(self.scratch / "allow.json", {"rules": list(rules)}),
        }
        run(BUILD / "bin/lane_proxied", f"--gtest_filter=Proxied.{scenario}*", expect=expect, **(settings | variables))
        record = records(evidence)[0]
        rows = record.get("sections", {}).get("differences", {}).get("rows", [])
        return record | {
            "differences": [row[:7] for row in rows],
            "verdict": run(QA_LANES, "verdict", evidence, expect=None).stdout,
        }

    def test_no_change_is_no_difference_and_an_idle_rule_is_reported(self):
        record = self.compare("none", 0, [DROPPED])
        self.assertEqual(record["differences"], [])
        self.assertIn("rule matched nothing in this run: allow.json at /rules/0: turn/started", record["verdict"])

    def test_a_dropped_field_has_the_class_of_its_rule(self):
        for given, expect, outcome in [
            (None, 1, "FAIL"),
            ("allowed", 0, "PASS"),
            ("known_gap", 77, "FAIL"),
            ("harness_defect", 3, "UNTESTED"),
        ]:
            record = self.compare(
                "drop", expect, [DROPPED | {"class": given}] if given else [DROPPED | {"scenario": "Other.*"}]
            )
            self.assertEqual(
                record["differences"],
                [
                    [
                        given or "regression",
                        "alice",
                        "turn/started",
                        "/params/turn/status",
                        "missing",
                        '"inProgress"',
                        "",
                    ]
                ],
            )
            self.assertEqual((record["outcome"], record["known"]), (outcome, given == "known_gap"))
            self.assertNotIn("matched nothing", record["verdict"])
        self.compare("drop", 1, [DROPPED | {"class": "known_gap"}], QA_STRICT=1)

    def test_swapped_frames_are_caught_whatever_is_allowed(self):
        self.assertEqual(
            [(row[0], row[4]) for row in self.compare("swap", 1, [ANYTHING])["differences"]], [("regression", "order")]
        )

    def test_a_frame_for_the_wrong_client_is_caught_whatever_is_allowed(self):
        self.assertEqual(
            self.compare("misroute", 1, [ANYTHING])["differences"],
            [["regression", "alice", "thread/tokenUsage/updated", "", "recipient", '["alice"]', '["bob"]']],
        )

    def test_a_rule_for_the_order_or_without_a_reason_is_refused(self):
        for rule, message in [
            (ANYTHING | {"kind": "order"}, "no rule can excuse the order"),
            (ANYTHING | {"kind": "recipient"}, "no rule can excuse"),
            (ANYTHING | {"reason": " "}, "the reason is empty"),
            ({"frame": "*", "path": "*"}, "reason"),
        ]:
            self.assertRegex(self.compare("swap", 3, [rule])["reason"], "allow.json: at /rules/0: .*" + message)

    def test_an_absent_oracle_is_skipped_and_a_broken_or_silent_one_untested(self):
        self.assertIn("the oracle is absent", self.compare("none", 77, QA_CODEX_BIN="/no/such/codex")["reason"])
        self.assertIn("has no oracle", self.compare("none", 77, QA_TARGETS="older-codex")["reason"])
        self.assertIn("lacks the capability websocket", self.compare("none", 77, QA_ORACLE="pi")["reason"])
        self.assertRegex(self.compare("none", 3, QA_CODEX_BIN="/bin/false")["reason"], "^oracle: ")
        self.assertIn("no client received a frame", self.compare("none", 3, scenario="Nothing")["reason"])


if __name__ == "__main__":
    main()

"""Faults in the harness itself: signals at any moment, a full disk, and floods of output."""

import contextlib
import json
import os
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

from outside import Case, main, records, run
from specimen import LANE, ON, run_lane, start_lane

BUSY = "Strained.ByBeingBusy/*"


def command_lines():
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            yield (process / "cmdline").read_text(errors="replace")


class SignalsAtRandomMoments(Case):
    def test_nothing_is_left_and_no_evidence_is_torn(self):
        # A background job inherits an ignored Ctrl-C, which its children would ignore too.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        chance = random.Random(9)
        lasts = run_lane(self.scratch, BUSY, expect=0).record["duration_ms"] / 1000
        evidence = self.scratch / "evidence"
        for _ in range(int(os.environ.get("TEST_KILLS", 100))):  # bench/kills asks for more.
            lane = start_lane(BUSY, evidence, GTEST_REPEAT=1000, QA_TRACE=0)
            try:
                lane.communicate(timeout=chance.uniform(0, 3 * lasts))
            except subprocess.TimeoutExpired:
                # Ctrl-C goes to the whole group, and a KILL to the lane alone.
                os.killpg(lane.pid, signal.SIGINT) if chance.random() < 0.5 else lane.kill()
            try:
                lane.communicate(timeout=60)
            finally:
                lane.kill()
            self.assertIn(lane.returncode, (-signal.SIGINT, -signal.SIGKILL))

        run_lane(self.scratch, BUSY, expect=0)  # It gets the lock, and sweeps.

        results = records(evidence)
        self.assertGreater(sum(not each["finished"] for each in results), 20)
        self.assertEqual({each["outcome"] for each in results}, {"PASS", "UNTESTED"})
        roots = set()
        for timeline in evidence.rglob("timeline.jsonl"):
            events = [json.loads(line) for line in timeline.read_text().splitlines()]
            roots.update(re.findall(r"/var/tmp/qa-sandbox\.\w+", json.dumps(events)))
        self.assertGreater(len(roots), 20)
        self.assertEqual(
            [root for root in roots if Path(root).exists() or root in Path("/proc/mounts").read_text()], []
        )
        self.assertEqual([line for line in command_lines() if line.startswith("strained-orphan")], [])


class FullDisk(Case):
    def test_is_untested_with_the_cause(self):
        if run("unshare", "--map-root-user", "--mount", "true", expect=None).returncode != 0:
            self.skipTest("a small disk needs user namespaces")
        small = 'mount -t tmpfs -o size=256k small "$QA_EVIDENCE_DIR" && exec "$@"'
        done = run(
            "unshare",
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            small,
            "sh",
            LANE,
            "--gtest_filter=Strained.ByAMegabyte",
            expect=3,
            **ON,
            QA_EVIDENCE_DIR=self.scratch,
        )
        self.assertRegex(done.stdout, "UNTESTED.*No space left on device")


class FloodOfOutput(Case):
    PEAK = (
        "import resource, subprocess, sys; code = subprocess.call(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024); sys.exit(code)"
    )

    def test_a_gigabyte_costs_bounded_memory_and_disk_and_is_marked_as_cut(self):
        for case in ("lines", "one_line"):
            with self.subTest(case):
                done = run_lane(
                    self.scratch, f"Strained.ByAGigabyte/{case}", expect=0, prefix=(sys.executable, "-c", self.PEAK)
                )
                self.assertLess(int(done.stdout.split()[-1]), 500)
                self.assertLess(sum(file.stat().st_size for file in done.evidence.rglob("*")), 10 << 20)
                self.assertIn("was cut at", next(done.evidence.rglob("flood.out")).read_text()[-100:])


if __name__ == "__main__":
    main()

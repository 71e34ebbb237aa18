"""A whole lane leaves nothing behind and sees nothing of its caller: in both tiers, as any user."""

import contextlib
import itertools
import os
import select
import signal
import uuid
from pathlib import Path

from outside import QA_LANES, SOURCE, Case, main, outcomes, records, run, write
from specimen import LANE, ON, ctest_folder, read_until, run_lane, start_lane

NOBODY = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
CACHES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
AGENT_CACHE = os.environ.get("QA_AGENT_CACHE") or CACHES / "qa-lanes"


def processes_marked(marker):
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if marker.encode() in file.read_bytes():
                found.append(int(file.parent.name))
    return found


def alive_after_their_time(marker):
    for pid in processes_marked(marker):
        with contextlib.suppress(ProcessLookupError):
            select.select([os.pidfd_open(pid)], [], [], 60)
    return processes_marked(marker)


def tiers(scratch):
    def is_available(tier):
        return run_lane(scratch, "Ends.Passing/*", QA_ISOLATION=tier).returncode == 0

    return [*filter(is_available, ["namespaces", "landlock"]), "reaper"]


class NothingSurvives(Case):
    def settings(self):
        """Yields a command prefix and variables for each tier and user."""
        users = [()]
        readable = ("test", "-x", LANE, "-a", "-r", SOURCE / "tests/scenario/known-defects.json")
        if os.geteuid() == 0 and run(*NOBODY, *readable, expect=None).returncode == 0:
            users.append(NOBODY)
            self.shared.chmod(0o755)
            self.scratch.chmod(0o777)
        for tier in tiers(self.scratch):
            for user in users:
                print("with", tier, *user, flush=True)
                self.marker = "escapee-" + uuid.uuid4().hex
                yield user, {"QA_ISOLATION": tier, "SPECIMEN_MARKER": self.marker, "HOME": self.scratch}

    def test_an_escapee_is_named_fails_its_scenario_and_is_dead(self):
        for user, variables in self.settings():
            record = run_lane(self.scratch, "Leaves.AnEscapee/*", expect=1, prefix=user, **variables).record
            self.assertEqual(processes_marked(self.marker), [])
            self.assertIn(self.marker, record["reason"])
            self.assertIn(self.marker, record["cleanup"]["survivors"][0]["command_line"])
            self.assertEqual(record["isolation"]["tier"], variables["QA_ISOLATION"])

    def test_a_declared_orphan_passes_and_is_dead_too(self):
        marker = "orphan-" + uuid.uuid4().hex
        record = run_lane(self.scratch, "Leaves.ADeclaredOrphan/*", expect=0, SPECIMEN_MARKER=marker).record
        self.assertEqual((len(record["cleanup"]["allowed"]), record["cleanup"]["survivors"]), (1, []))
        self.assertEqual(processes_marked(marker), [])

    def test_a_killed_lane_is_untested_and_the_next_run_sweeps_up(self):
        for user, variables in self.settings():
            evidence = self.scratch / self.marker
            with start_lane("Leaves.AnEscapeeAndHangs/*", evidence, user, **variables) as lane:
                sandbox = Path(read_until(lane, "hanging in").split()[-1])
                self.assertEqual(len(processes_marked(self.marker)), 1)
                lane.send_signal(signal.SIGKILL)
            self.assertEqual(alive_after_their_time(self.marker), [])
            self.assertEqual(list(outcomes(evidence).values()), ["UNTESTED"])
            self.assertEqual(alive_after_their_time(str(sandbox)), [])
            run_lane(self.scratch, "Ends.Passing/*", expect=0, prefix=user, **variables)
            self.assertFalse(sandbox.exists())

    def test_a_ctest_timeout_is_untested(self):
        for user, variables in self.settings():
            name = "Leaves.AnEscapeeAndHangs/stand-in"
            folder = ctest_folder(
                self.scratch / uuid.uuid4().hex,
                f'set_tests_properties({name} PROPERTIES TIMEOUT_AFTER_MATCH "1;hanging")',
            )
            folder.chmod(0o777)
            done = run(
                *user,
                "ctest",
                "--test-dir",
                folder,
                "-R",
                name,
                "--output-on-failure",
                expect=8,
                **ON,
                **variables,
                QA_EVIDENCE_DIR=folder / "evidence",
            )
            self.assertRegex(done.stdout, r"(?s)\*\*\*Timeout.*1 UNTESTED.*INCONCLUSIVE")
            self.assertEqual(alive_after_their_time(self.marker), [])


class NothingOfTheCaller(Case):
    def assert_nowhere(self, text, done):
        self.assertNotIn(text, done.output)
        files = [file for file in done.evidence.rglob("*") if file.is_file()]
        self.assertEqual([file for file in files if text.encode() in file.read_bytes()], [])

    def test_sentinels_reach_neither_real_agent_nor_evidence_and_the_home_is_unchanged(self):
        sentinel = "sentinel-" + uuid.uuid4().hex
        home = self.scratch / "home"
        files = [
            write(home / name, sentinel)
            for name in [
                ".codex/auth.json",
                ".codex/config.toml",
                ".codex/AGENTS.md",
                ".pi/agent/auth.json",
                ".pi/agent/AGENTS.md",
                "AGENTS.md",
            ]
        ]
        write(home / ".bashrc", f"echo {sentinel}")

        def state():
            paths = [home, *home.rglob("*")]
            return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}

        before = state()
        for tier in tiers(self.scratch):
            for target, hidden in [("codex", files[0]), ("pi", files[3])]:
                with self.subTest(tier=tier, target=target):
                    # The tier reaper hides no file from an agent that knows its full path.
                    also = f"{hidden} /proc/*/environ" if tier != "reaper" else "/dev/null"
                    done = run_lane(
                        self.scratch,
                        "Looks.AroundThroughTheAgent/*",
                        expect=0,
                        QA_TARGETS=target,
                        QA_ISOLATION=tier,
                        QA_AGENT_CACHE=AGENT_CACHE,
                        HOME=home,
                        CODEX_HOME=home / ".codex",
                        PI_CODING_AGENT_DIR=home / ".pi/agent",
                        XDG_CONFIG_HOME=home,
                        BASH_ENV=home / ".bashrc",
                        HARMLESS_NAME=sentinel,
                        SPECIMEN_ALSO_READ=also,
                    )
                    self.assert_nowhere(sentinel, done)
                    self.assertEqual(state(), before)

    def look(self, scenario, expect, **variables):
        """Runs real codex under namespaces, for a caller whose home is self.scratch/home."""
        if "namespaces" not in tiers(self.scratch):
            self.skipTest("only namespaces hide files")
        settings = {
            "QA_TARGETS": "codex",
            "QA_ISOLATION": "namespaces",
            "QA_AGENT_CACHE": AGENT_CACHE,
            "HOME": self.scratch / "home",
        }
        return run_lane(self.scratch, f"Looks.{scenario}*", expect=expect, **(settings | variables))

    def test_codex_can_read_neither_a_key_nor_another_agents_credentials(self):
        sentinel = "decoy-" + uuid.uuid4().hex
        decoys = [write(self.scratch / "home" / name, sentinel) for name in [".ssh/id_rsa", ".pi/agent/auth.json"]]
        done = self.look("AroundThroughTheAgent", 0, SPECIMEN_ALSO_READ=" ".join(map(str, decoys)))
        run(QA_LANES, "report", done.evidence, "--out", done.evidence / "report")
        self.assert_nowhere(sentinel, done)
        timeline = next(done.evidence.rglob("timeline.jsonl")).read_text()
        for decoy in decoys:
            self.assertIn(f"{decoy}: No such file", timeline)

    def test_a_hidden_file_is_named_and_the_target_file_can_show_it(self):
        file = write(self.scratch / "home/data/file", "the file's text")
        failed = self.look("ForAFileOfTheHost", 1, SPECIMEN_ALSO_READ=file)
        self.assertIn(f"{file}, which the sandbox does not show", failed.record["findings"][0]["cause"])
        cured = {"QA_TARGETS": "mine", "QA_TARGET_PATH": self.scratch / "targets", "SPECIMEN_ALSO_READ": file}
        write(self.scratch / "targets/mine/target.json", {"extends": "codex", "visible": ["~/data"]})
        self.look("ForAFileOfTheHost", 0, **cured)
        write(self.scratch / "targets/mine/target.json", {"extends": "codex", "visible": ["~/dtaa"]})
        self.assertIn("dtaa: it does not exist", self.look("ForAFileOfTheHost", 3, **cured).record["reason"])

    def test_loaded_plugins_work_from_a_home_that_stays_hidden(self):
        home, example = self.scratch / "home", SOURCE / "examples/plugin"
        for name, text in {
            "package.json": {},
            "notes.txt": "decoy",
            "terms.json": {"lane": "a meaning"},
            "guard/package.json": {},
            "guard/src/index.ts": 'export { default } from "../lib/guard.ts";',
            "guard/lib/guard.ts": (example / "extension/env-guard.ts").read_text(),
            "server/glossary.mjs": (example / "server/glossary.mjs").read_text(),
        }.items():
            write(home / name, text)
        self.look("AtWhatItLoaded", 0, QA_TARGETS="pi")

    def test_an_added_agent_runs_and_is_protected(self):
        script = write(self.scratch / "programs/added", "#!/bin/sh\necho 1.0", executable=True)
        protected = {"folders": ["~/work/.added"], "files": ["~/work/.added/auth"]}
        added = {"extends": "stand-in", "binary": str(script), "protected": protected}
        write(self.scratch / "targets/added/target.json", added)
        settings = {"HOME": self.scratch / "home", "QA_TARGET_PATH": self.scratch / "targets"}
        for tier in tiers(self.scratch):
            auth = write(self.scratch / "home/work/.added/auth", "decoy-of-the-added")
            done = run_lane(self.scratch, "Looks.AtAnAddedAgent*", QA_ISOLATION=tier, **settings)
            if tier != "reaper":
                self.assertEqual(done.record["outcome"], "PASS")
                self.assert_nowhere("decoy-of-the-added", done)
            else:
                self.assertIn(f"the real file {auth} was changed", done.record["reason"])

    def test_node_finds_an_account_with_the_sandboxs_home(self):
        installed = Path(run(SOURCE / "scripts/install-agents", "--where", "pi").stdout.strip())
        self.look("AtItsAccount", 0, SPECIMEN_NODE=installed / "bin/node")

    def test_a_secret_that_is_passed_through_is_masked(self):
        done = run_lane(
            self.scratch,
            "Looks.AtASecretItWasGiven/*",
            expect=1,
            SPECIMEN_API_KEY="hunter2-hunter2",
            QA_MY_TOKEN="hunter2-other",
        )
        self.assertEqual([each["held"] for each in done.record["witnesses"]], [True, False])
        self.assert_nowhere("hunter2", done)

    def test_a_write_to_the_real_home_is_stopped_or_noticed(self):
        for tier in tiers(self.scratch):
            credentials = write(self.scratch / "home/.stand-in/credentials", "real")
            done = run_lane(self.scratch, "Leaves.AMarkOnTheRealHome/*", QA_ISOLATION=tier, HOME=self.scratch / "home")
            if tier != "reaper":
                self.assertEqual(credentials.read_text(), "real")
            else:
                self.assertIn(done.record["outcome"], ["FAIL", "UNTESTED"])
                self.assertIn(str(credentials), done.record["reason"])

    def test_a_scenario_is_skipped_under_a_tier_that_it_rules_out(self):
        for tier in tiers(self.scratch):
            run_lane(self.scratch, "Needs.Namespaces/*", expect=0 if tier == "namespaces" else 77, QA_ISOLATION=tier)
            run_lane(self.scratch, "Needs.Confinement/*", expect=77 if tier == "reaper" else 0, QA_ISOLATION=tier)

    def test_a_limitation_of_landlock_is_not_blamed_on_the_product(self):
        if "landlock" not in tiers(self.scratch):
            self.skipTest("this machine has no Landlock")
        record = run_lane(self.scratch, "Needs.ANestedSandbox/*", expect=3, QA_ISOLATION="landlock").record
        self.assertEqual({finding["layer"] for finding in record["findings"]}, {"harness"})
        self.assertIn("could not create a user namespace", record["reason"])

    def test_the_weaker_tier_and_the_host_network_are_on_record(self):
        skipped = run_lane(self.scratch, "Needs.Namespaces/*", expect=77, QA_ISOLATION="reaper")
        self.assertIn("QA_ISOLATION", skipped.record["reason"])
        passed = run_lane(self.scratch, "Ends.Passing/*", expect=0, QA_ISOLATION="reaper")
        self.assertIn("reaper", run(QA_LANES, "verdict", passed.evidence).stdout)
        self.assertEqual(run_lane(self.scratch, "Needs.TheHostNetwork/*").record["isolation"]["network"], "host")


class SharedLocks(Case):
    def assert_no_overlap(self, count):
        for kind in ["Port", "Socket"]:
            spans = sorted(
                each["witnesses"][0]["observed"] for each in records(self.scratch / "evidence") if kind in each["name"]
            )
            self.assertEqual(len(spans), count)
            for earlier, later in itertools.pairwise(spans):
                self.assertLess(earlier[1], later[0])

    def test_under_ctest(self):
        run(
            "ctest",
            "--test-dir",
            ctest_folder(self.scratch),
            "-j8",
            "-R",
            "Locks",
            **ON,
            QA_EVIDENCE_DIR=self.scratch / "evidence",
        )
        self.assert_no_overlap(4)

    def test_between_lane_processes_started_by_hand(self):
        lanes = [start_lane("Locks.*", self.scratch / "evidence") for _ in range(2)]
        for lane in lanes:
            lane.communicate(timeout=200)
        self.assertEqual([lane.returncode for lane in lanes], [0, 0])
        self.assert_no_overlap(8)


if __name__ == "__main__":
    main()

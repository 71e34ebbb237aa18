"""The commands replace no file of the user's, and evidence of an incomplete run is never SHIP."""

import json
import os
import select
import signal
import subprocess

from mock_server import MockServer, say
from outside import QA_LANES, Case, environment, main, outcomes, run, write
from scenario_files import ANSWERS

FAILS = {"model": [{"say": "no"}]}
HANGS = {"model": [{"shell": "sleep 600"}, {"say": "ok"}]}
REPORT_FILES = ("report.html", "report.md", "junit.xml", "verdict.json")


class _Project(Case):
    def write_suite(self, path="qa/s.qa.yaml", suite="S", **scenarios):
        listed = [ANSWERS | {"name": name} | changes for name, changes in scenarios.items()]
        return write(self.scratch / path, {"suite": suite, "scenarios": listed})

    def run_cli(self, *arguments, expect=0, **variables):
        return run(QA_LANES, *arguments, cwd=self.scratch, expect=expect, **{"QA_TARGETS": "codex"} | variables)

    def read_verdict(self, directory):
        report = json.loads((self.scratch / directory / "verdict.json").read_text())
        return report["verdict"], report["discovered"]


class UserFilesAreKept(_Project):
    def test_in_an_evidence_directory_that_is_the_checkout(self):
        binary = json.loads(self.run_cli("doctor", "codex", "--json", expect=(0, 2)).stdout)["targets"][0]["binary"]
        self.write_suite(Good={})
        names = [".cache/codex.json", ".qa-lanes-cache/codex.json", "report/report.html", "data/attempt-1/notes"]
        files = [write(self.scratch / name, "mine") for name in names]

        done = self.run_cli(
            "run", "qa", QA_EVIDENCE_DIR=".", QA_CODEX_BIN=binary, QA_AGENT_CACHE=self.scratch / "absent"
        )

        self.assertEqual([file.read_text() for file in files], ["mine"] * len(files))
        self.assertIn("report-2/report.html", done.stdout)
        self.assertEqual(self.read_verdict("report-2"), ("SHIP", 1))
        self.assertEqual([path.name for path in self.scratch.glob(".qa-lanes-cache*")], [".qa-lanes-cache"])

    def test_a_link_named_report_is_not_followed(self):
        (self.scratch / "elsewhere").mkdir()
        (self.scratch / "report").symlink_to("elsewhere")
        self.run_cli("run", self.write_suite(Good={}), QA_EVIDENCE_DIR=".")
        self.assertEqual(list((self.scratch / "elsewhere").iterdir()), [])

    def test_report_refuses_each_foreign_file_and_replaces_its_own(self):
        (self.scratch / "evidence").mkdir()
        for _ in range(2):
            self.run_cli("report", "evidence", "--out", "own", expect=3)
        for name in REPORT_FILES:
            file = write(self.scratch / f"with-{name}" / name, "mine")
            done = self.run_cli("report", "evidence", "--out", file.parent, expect=4)
            self.assertIn(f"{file} is not a report written by QA Lanes", done.stderr)
            self.assertEqual({path.name: path.read_text() for path in file.parent.iterdir()}, {name: "mine"})
            file.unlink()
            file.symlink_to(self.scratch / "own" / name)
            self.assertIn("symbolic link", self.run_cli("report", "evidence", "--out", file.parent, expect=4).stderr)

    def test_the_verdict_of_ctest_goes_beside_a_foreign_file(self):
        file = write(self.scratch / "verdict.txt", "Verdict: mine")
        self.run_cli("verdict", "--ctest", "root", expect=3, QA_EVIDENCE_DIR=".")
        self.assertEqual(file.read_text(), "Verdict: mine")
        self.assertIn("INCONCLUSIVE", (self.scratch / "verdict-2.txt").read_text())

    def test_a_gate_replaces_only_its_own_manifest_and_receipt(self):
        write(self.scratch / "package/index.js", "abc")
        file = write(self.scratch / "package.json", '{"files": ["index.js"]}')
        gate = ("gate", "manifest", "package", "--write")
        self.assertIn("is not a manifest", self.run_cli(*gate, file, expect=4).stderr)
        self.assertIn("is not a receipt", self.run_cli(*gate, "m.json", "--receipt", file, expect=4).stderr)
        self.assertEqual(file.read_text(), '{"files": ["index.js"]}')
        for _ in range(2):
            self.run_cli(*gate, "m.json", "--receipt", "r.json")


class Reruns(_Project):
    def test_only_a_rerun_of_every_scenario_replaces_a_failing_report(self):
        for run_id, exit_code in [("", 0), ("same", 2)]:
            with self.subTest(QA_RUN_ID=run_id):
                evidence = f"evidence{run_id}"
                variables = {"QA_EVIDENCE_DIR": evidence, "QA_RUN_ID": run_id}
                self.run_cli("run", self.write_suite(Good={}, Bad=FAILS), expect=1, **variables)
                file = self.write_suite(Good={}, Bad={})

                done = self.run_cli("run", file, "--only", "S.Bad", expect=exit_code, **variables)

                self.assertEqual(self.read_verdict(f"{evidence}/report"), ("DO-NOT-SHIP", 2))
                self.assertIn("report-2/report.html", done.stdout)
                self.run_cli("run", file, expect=exit_code, **variables)
                self.assertRegex(self.read_verdict(f"{evidence}/report")[0], "^SHIP")

    def test_a_failure_among_repeats_decides_in_any_order(self):
        file = self.write_suite(Flaky={})
        for answers in (["no", "ok"], ["ok", "no"]):
            provider = MockServer.following(self, [say(answer) for answer in answers])
            live = {"QA_LIVE_URL": provider.url, "QA_LIVE_UNCONFINED": 1}
            done = self.run_cli("run", file, "--model", "live", "--repeat", 2, "--jobs", 1, expect=1, **live)
            self.assertIn("1/2 FAIL", done.stdout)
            self.run_cli("verdict", "qa-evidence/latest", expect=1)


class InterruptedRuns(_Project):
    def start_cli(self, *arguments, **variables):
        process = subprocess.Popen(
            [QA_LANES, *arguments],
            cwd=self.scratch,
            env=environment(QA_TARGETS="codex", **variables),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # A shell starts background jobs with SIGINT ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(process.wait, 60)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.kill)
        self.assertTrue(select.select([process.stdout], [], [], 60)[0], "qa-lanes printed nothing in 60 s")
        return process

    def start_run(self, second=HANGS):
        """Returns when the first of three scenarios has passed."""
        return self.start_cli("run", self.write_suite(First={}, Second=second, Third=HANGS), "--jobs", "1")

    def assert_stored_run_is_inconclusive(self):
        for command in (["verdict"], ["report", "--out", "out"], ["verdict", "--allow", "untested"]):
            done = self.run_cli(*command, "qa-evidence/latest", expect=3)
            self.assertRegex(done.stdout, r"UNTESTED +S\.Third/codex")
            self.assertIn("3 discovered (the plan's scenarios)", done.stdout)

    def test_a_signal_gives_a_summary_and_a_report_of_what_finished(self):
        for send, number in [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGHUP)]:
            with self.subTest(number):
                process = self.start_run()
                send(process.pid, number)
                output = process.communicate(timeout=60)[0]
                self.assertEqual(process.returncode, 3, output)
                self.assertRegex(output, r"(?s)Interrupted after 1 of 3.*1 PASS, 0 FAIL, 2 UNTESTED.*Report: ")
                self.assertEqual(self.read_verdict("qa-evidence/latest/report"), ("INCONCLUSIVE", 3))

    def test_so_it_does_for_try(self):
        process = self.start_cli("try", "--mcp", "--", "sleep", "600", QA_TRACE=1)
        os.killpg(process.pid, signal.SIGINT)
        self.assertIn("Verdict: INCONCLUSIVE", process.communicate(timeout=60)[0])
        self.assertEqual(self.read_verdict("qa-evidence/latest/report"), ("INCONCLUSIVE", 2))

    def test_sigkill_leaves_the_plan(self):
        process = self.start_run()
        process.kill()
        process.wait(60)
        self.assert_stored_run_is_inconclusive()

    def test_sigkill_leaves_no_earlier_passing_report(self):
        self.run_cli("run", self.write_suite(First={}), QA_EVIDENCE_DIR="evidence")
        suite = self.write_suite(First={}, Second=HANGS)
        process = self.start_cli("run", suite, "--jobs", "1", QA_EVIDENCE_DIR="evidence")
        process.kill()
        process.wait(60)
        self.assertEqual(list((self.scratch / "evidence/report").iterdir()), [])

    def test_a_closed_pipe_leaves_the_plan(self):
        process = self.start_run(second={})
        process.stdout.close()
        self.assertNotIn(process.wait(60), (0, 2))
        self.assert_stored_run_is_inconclusive()


class ScenarioSelection(_Project):
    def list_suites(self, path="qa"):
        done = self.run_cli("list", path, "--json")
        self.notes = done.stderr
        return sorted(each["name"].partition(".")[0] for each in json.loads(done.stdout)["lanes"][0]["scenarios"])

    def test_a_scenario_that_applies_to_no_chosen_target_is_inconclusive(self):
        write(self.scratch / "qa/extension.js", "export default function () {}")
        for restriction in ({"targets": ["claude"]}, {"extensions": "extension.js"}):
            done = self.run_cli("run", self.write_suite(Smoke={}, Real=restriction), expect=3)
            self.assertRegex(done.stdout, r"(?s)\nS\.Real +- +SKIPPED\n.*1 scenario ran on no target \(S\.Real\)")

    def test_unless_another_invocation_of_the_run_had_its_target(self):
        file = self.write_suite(Smoke={}, Real={"targets": ["pi"]})
        self.run_cli("run", file, expect=3, QA_RUN_ID="one")
        self.run_cli("run", file, "--only", "S.Real", "--target", "pi", QA_RUN_ID="one")
        self.run_cli("verdict", "qa-evidence/one")

    def test_files_behind_links_and_with_plain_extensions_run(self):
        self.write_suite("qa/ok.qa.yaml", "Ok", One={})
        self.write_suite("qa/notes.yaml", "Notes", One=FAILS)
        self.write_suite("shared/b.qa.yaml", "Linked", One=FAILS)
        (self.scratch / "qa/shared").symlink_to("../shared")
        self.run_cli("run", "qa", expect=1)
        self.assertEqual(
            outcomes(self.scratch / "qa-evidence/latest"),
            {"Ok.One/codex": "PASS", "Notes.One/codex": "FAIL", "Linked.One/codex": "FAIL"},
        )

    def test_each_file_is_found_once_despite_link_cycles(self):
        self.write_suite("qa/deep/a.qa.yaml", "A", One={})
        self.write_suite("outside/b.qa.yaml", "Outside", One={})
        links = {"again": "deep", "deep/up": "..", "top": "..", "loop": "loop", "b.qa.yaml": "deep/a.qa.yaml"}
        for name, target in links.items():
            (self.scratch / "qa" / name).symlink_to(target)
        self.assertEqual(self.list_suites(), ["A"])
        self.assertIn("qa/top: it links to a parent directory", self.notes)
        self.assertIn("qa/loop: Too many levels", self.notes)

    def test_yaml_of_other_tools_is_left_alone(self):
        body = f"scenarios:\r\n  - {json.dumps(ANSWERS | {'name': 'One'})}\r\n"
        write(self.scratch / "qa/block.YML", "\ufeffsuite: Block\r\n" + body)
        write(self.scratch / "qa/workflow.yml", "jobs:\n  a:\n    matrix:\n      suite: [a]\n      scenarios: [b]\n")
        write(self.scratch / "qa/load.yaml", "config: {}\nscenarios:\n  - flow: []\n")
        write(self.scratch / "qa/template.yaml", "{{ not yaml")
        os.mkfifo(self.scratch / "qa/pipe.yaml")
        self.assertEqual(self.list_suites(), ["Block"])
        self.assertEqual(self.notes, "")
        self.assertEqual(self.list_suites("qa/block.YML"), ["Block"])

    def test_a_broken_scenario_file_is_refused_by_name(self):
        self.write_suite(One={})
        file = self.scratch / "qa/broken.yaml"
        for text, encoding in [
            ("suite: B\nscenarios: [", "utf-8"),
            ("suite: B\nscenario:\n  - witness: {}\n", "utf-8"),
            ("suite: B\nscenarios: []\n", "utf-16"),
        ]:
            file.write_text(text, encoding)
            self.assertIn("broken.yaml", self.run_cli("run", "qa", expect=4).stderr)
        file.unlink()
        (self.scratch / "qa/gone.qa.yaml").symlink_to("absent")
        self.assertIn("gone.qa.yaml: No such file", self.run_cli("run", "qa", expect=4).stderr)

    def test_another_checkout_is_named_and_not_entered(self):
        self.write_suite(One={})
        for directory, marker in [("qa/clone", ".git/HEAD"), ("qa/worktree", ".git"), ("sibling", ".git")]:
            self.write_suite(f"{directory}/qa/s.qa.yaml", "Other", One={})
            write(self.scratch / directory / marker, "")
        (self.scratch / "qa/link").symlink_to("../sibling")
        self.assertEqual(self.list_suites(), ["S"])
        self.assertEqual(self.notes.count("it is another checkout"), 3)
        self.assertEqual(self.list_suites("qa/clone"), ["Other"])

    def test_one_file_of_a_suite_runs_although_another_has_a_known_defect(self):
        first = self.write_suite("qa/a.qa.yaml", A={})
        self.write_suite("qa/b.qa.yaml", B=FAILS)
        defect = {"scenario": "S.B", "target": "codex", "versions": ["*"], "cause": "it answers", "reason": "No."}
        write(self.scratch / "qa/known-defects.json", {"defects": [defect]})
        self.run_cli("run", first)
        self.run_cli("run", first, "--known-defects", write(self.scratch / "ci/known.json", {"defects": [defect]}))
        write(self.scratch / "qa/known-defects.json", {"defects": [defect | {"scenario": "S.Misspelt"}]})
        for path in (first, "qa"):
            self.assertIn('there is no scenario "S.Misspelt"', self.run_cli("run", path, expect=4).stderr)


main()

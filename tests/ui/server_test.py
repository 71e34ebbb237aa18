"""Who may use `qa-lanes ui`, what it runs, and what it leaves."""

import http.client
import json
import os
import select
import shutil
import signal
import subprocess
import urllib.parse
from pathlib import Path

from outside import BUILD, QA_LANES, Case, environment, main, records, run, write

LANE = BUILD / "bin/lane_shown"
SCENARIO = "Notes.ToolWritesTheAnswer/codex"


class _Served(Case):
    def serve(self, place=LANE, **more):
        self.evidence = self.scratch / "evidence"
        variables = environment(QA_WITH="shown", **{"QA_EVIDENCE_DIR": self.evidence} | more)
        self.ui = subprocess.Popen([QA_LANES, "ui", place], env=variables, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.ui.communicate, timeout=60)
        self.addCleanup(self.ui.kill)
        self.assertTrue(select.select([self.ui.stdout], [], [], 60)[0], "qa-lanes ui printed no URL")
        self.url = urllib.parse.urlsplit(json.loads(self.ui.stdout.readline())["url"])

    def ask(self, path, body=None, query=None, **headers):
        connection = http.client.HTTPConnection(self.url.netloc, timeout=120)
        self.addCleanup(connection.close)
        target = f"{path}?{self.url.query if query is None else query}"
        connection.request("GET" if body is None else "POST", target, body and json.dumps(body), headers)
        return connection.getresponse()

    def updates(self, path, more=""):
        stream = self.ask(path, query=self.url.query + more)
        return (json.loads(line[6:]) for line in stream if line.startswith(b"data: "))

    def scenario_once(self, *standings):
        all_scenarios = (each for state in self.updates("/state") for each in state["grid"]["scenarios"])
        return next(each for each in all_scenarios if each["name"] == SCENARIO and each["standing"] in standings)


class UiGuards(_Served):
    def assert_refused(self, cause, **request):
        for path, body in [("/", None), ("/state", None), ("/attempt", None), ("/run", {"scenarios": [SCENARIO]})]:
            answer = self.ask(path, body, **request)
            self.assertEqual(answer.status, 403, (path, request))
            self.assertIn(cause, answer.read().decode())
        self.assert_nothing_ran()

    def assert_nothing_ran(self):
        self.assertEqual({each["standing"] for each in next(self.updates("/state"))["grid"]["scenarios"]}, {"idle"})

    def test_it_listens_on_loopback_alone(self):
        self.serve()
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [each[1] for each in sockets if each[3] == "0A" and each[1].endswith(f":{self.url.port:04X}")]
        self.assertEqual(listening, [f"0100007F:{self.url.port:04X}"])

    def test_the_token_is_needed(self):
        self.serve()
        for query in ("", "token=", self.url.query[:-1], self.url.query + "0", "x" + self.url.query):
            self.assert_refused("token", query=query)

    def test_the_host_must_be_loopback(self):
        self.serve()
        for host in (f"site.example:{self.url.port}", f"127.0.0.1.site.example:{self.url.port}", "127.0.0.1:1", ""):
            self.assert_refused("Host", Host=host)
        self.assertEqual(self.ask("/", Host=f"localhost:{self.url.port}").status, 200)

    def test_the_origin_must_be_the_page(self):
        self.serve()
        for origin in ("http://site.example", "null", "http://127.0.0.1:1", f"https://{self.url.netloc}"):
            self.assert_refused("Origin", Origin=origin)
        self.assertEqual(self.ask("/", Origin=f"http://{self.url.netloc}").status, 200)

    def test_only_listed_scenarios_run_and_bad_requests_change_nothing(self):
        self.serve()
        for path, body, status, cause in [
            ("/run", {"scenarios": [SCENARIO, "Notes.*"]}, 400, '"Notes.*" is not among the listed'),
            ("/run", {"scenarios": SCENARIO}, 400, "a list of names"),
            ("/settings", {"hold": True, "model": "--update"}, 400, "no value of a setting"),
            ("/step", {"hold": 1, "attempt": "1"}, 400, "not running"),
            ("/chat", {"message": "x" * 40000}, 413, "32 KiB"),
            ("/attempt", None, 400, "there is no attempt"),
            ("/result.json", None, 404, "no such page"),
        ]:
            answer = self.ask(path, body)
            self.assertEqual(answer.status, status, path)
            self.assertIn(cause, answer.read().decode())
        self.assert_nothing_ran()
        self.assertFalse(next(self.updates("/state"))["settings"]["hold"])

    def test_a_place_with_no_lanes_is_bad_input(self):
        self.assertIn("nowhere", run(QA_LANES, "ui", self.scratch / "nowhere", expect=4).stderr)

    def test_a_program_that_does_not_start_is_untested(self):
        copy = Path(shutil.copy(LANE, self.scratch))
        self.serve(copy)
        copy.unlink()
        self.ask("/run", {"scenarios": [SCENARIO]})
        self.assertIn(f"cannot run {copy}", self.scenario_once("untested")["why"])


class UiEvidence(_Served):
    def test_a_build_folder_gets_a_run_that_the_verdict_reads(self):
        build = write(self.scratch / "build/qa-lanes-programs.txt", f"{LANE}\n").parent
        self.serve(build, QA_EVIDENCE_DIR="")
        self.ask("/run", {"scenarios": [SCENARIO]})
        self.assertEqual(self.scenario_once("pass", "fail", "untested", "skipped")["why"], "")
        self.assertIn("1 PASS", run(QA_LANES, "verdict", build / "evidence/latest").stdout)


class UiRunOnSave(_Served):
    def save(self, suite, **check):
        scenario = {"name": "One", "prompt": "hi", "model": [{"say": "hello"}]}
        scenario["witness"] = {"said": {"answer": "last", **check}}
        write(self.scratch / "draft", {"suite": suite, "scenarios": [scenario]}).rename(
            self.scratch / f"qa/{suite}.qa.yaml"
        )

    def wait_for_state(self, predicate):
        return next(state for state in self.updates("/state") if predicate(state))

    def wait_until_idle(self, name, attempt_count):
        """Returns each scenario's standing and number of attempts, once `name` has that many and none runs."""

        def summarize(state):
            return {each["name"]: (each["standing"], len(each["attempts"])) for each in state["grid"]["scenarios"]}

        def is_idle(state):
            busy = any(standing in ("running", "queued") for standing, _ in summarize(state).values())
            return not busy and summarize(state)[name][1] >= attempt_count

        return summarize(self.wait_for_state(is_idle))

    def setUp(self):
        super().setUp()
        (self.scratch / "qa").mkdir()

    def test_a_save_is_not_lost_while_another_file_has_a_mistake(self):
        for suite in "AB":
            self.save(suite, equals="hello")
        self.serve(self.scratch / "qa", QA_TARGETS="codex")
        self.ask("/run", {"scenarios": ["B.One/codex"]})
        self.wait_until_idle("B.One/codex", 1)
        self.save("B", equals="bye")
        self.save("A", equal="hello")
        self.wait_for_state(lambda state: state["problems"])
        self.save("A", equals="hello")
        self.assertEqual(self.wait_until_idle("A.One/codex", 1)["B.One/codex"], ("fail", 2))

    def test_an_unticked_target_does_not_run_and_loses_its_outdated_pass(self):
        self.save("A", equals="hello")
        self.serve(self.scratch / "qa", QA_TARGETS="codex,codex-direct")
        self.ask("/run", {"scenarios": ["A.One/codex"]})
        self.wait_until_idle("A.One/codex", 1)
        self.assertEqual(self.ask("/settings", {"excluded_targets": [1]}).status, 400)
        self.ask("/settings", {"excluded_targets": ["codex"]})
        self.save("A", equals="bye")
        self.assertEqual(
            self.wait_until_idle("A.One/codex-direct", 1),
            {"A.One/codex": ("idle", 1), "A.One/codex-direct": ("fail", 1)},
        )


class UiClosing(_Served):
    def processes_of_the_run(self):
        """Those that name the scratch folder, all below them, and the keepers above them."""
        parents, found, keepers = {}, set(), set()
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                parents[int(folder.name)] = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
                if any(os.fsencode(self.scratch) in (folder / part).read_bytes() for part in ("environ", "cmdline")):
                    found.add(int(folder.name))
                if (folder / "comm").read_text() == "qa-keeper\n":
                    keepers.add(int(folder.name))
            except OSError:
                continue
        for _ in range(5):
            found |= {pid for pid, parent in parents.items() if parent in found}
            found |= {parents[pid] for pid in found} & keepers
        return found

    def close_while_held(self, number, place=LANE):
        (self.scratch / "sandboxes").mkdir()
        self.serve(place, QA_SANDBOX_DIR=self.scratch / "sandboxes")
        self.ask("/settings", {"hold": True})
        self.ask("/run", {"scenarios": [SCENARIO, "Notes.ToolWritesTheAnswer/pi"]})
        [attempt] = self.scenario_once("running")["attempts"]
        events = (each for news in self.updates("/attempt", f"&id={attempt['id']}") for each in news.get("events", []))
        next(each for each in events if each["kind"] == "paused")
        pids = self.processes_of_the_run()
        names = {Path(f"/proc/{pid}/comm").read_text().strip() for pid in pids}
        self.assertLessEqual({"qa-lanes", "qa-keeper", "codex"}, names)
        handles = [os.pidfd_open(pid) for pid in pids]

        self.ui.send_signal(number)

        for handle in handles:
            self.assertTrue(select.select([handle], [], [], 60)[0], "a process is left")
            os.close(handle)
        self.assertEqual(list((self.scratch / "sandboxes").iterdir()), [])
        self.assertEqual([path for path in self.evidence.rglob("*") if path.is_fifo()], [])
        [record] = records(self.evidence)
        self.assertEqual(record["outcome"], "UNTESTED")
        return self.ui.wait(60), record["finished"]

    def test_sigint_stops_the_scenario_in_order(self):
        self.assertEqual(self.close_while_held(signal.SIGINT), (0, True))

    def test_so_does_sigterm(self):
        self.assertEqual(self.close_while_held(signal.SIGTERM), (0, True))

    def test_sigkill_leaves_no_worker_of_a_yaml_scenario(self):
        witness = {"said": {"answer": "last", "equals": "hello"}}
        scenario = {"name": "ToolWritesTheAnswer", "prompt": "hi", "model": [{"say": "hello"}], "witness": witness}
        file = write(self.scratch / "notes.qa.yaml", {"suite": "Notes", "scenarios": [scenario]})
        self.assertEqual(self.close_while_held(signal.SIGKILL, file), (-signal.SIGKILL, False))

    def test_sigkill_leaves_nothing_either(self):
        self.assertEqual(self.close_while_held(signal.SIGKILL), (-signal.SIGKILL, False))


if __name__ == "__main__":
    main()

"""qa-lanes run, on real agents."""

import re
import shlex

from mock_server import MockServer, call, say
from outside import QA_LANES, main, outcomes, run, write
from report_page import all_text
from scenario_files import ANSWERS, AWKWARD, Runs


class Steps(Runs):
    def test_turns_children_files_and_faults(self):
        write(self.scratch / "fixture/deep/a.txt", "copied")
        child = {"name": "bob", "task": "look", "model": [{"shell": "echo $WORD"}, {"say": "${token.found}"}]}
        first = [{"error": {"status": 500, "message": "busy"}}, {"delegate": child}, {"say": "one"}]
        second = [{"say": "cut", "fault": "truncate"}, {"read": {"path": "deep/a.txt"}}, {"say": "two"}]
        file = self.file(
            copy="fixture",
            env={"WORD": "${token.word}"},
            use={"retries": {"count": 1}},
            prompt=None,
            model=None,
            turns=[{"prompt": "first", "model": first}, {"prompt": "second", "model": second}],
            witness={
                "the child has the variable": {"result": 0, "child": "bob", "contains": "${token.word}"},
                "its task": {"sent": "all", "child": "bob", "contains": "look"},
                "its answer": {"sent": "all", "contains": "${token.found}"},
                "results count over turns": {"result": 1, "matches": "cop+ied"},
                "one session": {"sent": "prompts", "contains": ["first", "second"]},
                "each answer": {"answer": 0, "equals": "one"},
            },
        )
        self.qa_lanes("run", file, "--target", "codex,pi")

    def test_a_turn_that_is_to_fail(self):
        refused = {"model": [{"error": {"status": 400, "message": "${token.why}"}}]}
        self.one("PASS", fails=True, witness={"why": {"error": "last", "contains": "${token.why}"}}, **refused)
        self.assertIn("was to fail, and the agent reported success", self.one("FAIL", fails=True))
        self.assertIn("the turn did not complete", self.one("FAIL", **refused))


class Checks(Runs):
    def test_each_fails_when_it_should(self):
        checks = {
            "equals": {"file": "a.json", "equals": "{}"},
            "contains": {"result": 0, "contains": ["hello", "goodbye"]},
            "lacks": {"sent": "all", "lacks": "hello"},
            "matches": {"answer": "last", "matches": "^k"},
            "has": {"file": "a.json", "has": {"a": 2}},
            "has of no JSON": {"answer": "last", "has": {"a": 1}},
            "count": {"sent": "requests", "count": 5},
            "failed": {"result": 0, "failed": True},
            "images": {"result": 0, "images": 1},
            "exists": {"file": "b.txt", "exists": True},
            "exists not": {"file": "a.json", "exists": False},
            "lacks of no file": {"file": "b.txt", "lacks": "x"},
            "snapshot of no file": {"file": "b.txt", "snapshot": True},
            "calls": {"calls": "s", "count": 1},
            "stderr": {"stderr": "s", "lacks": "starting"},
            "hook": {"hook": "prompt", "count": 2},
            "tools": {"sent": "tools", "equals": []},
        }
        file = self.file(
            files={"a.json": '{"a": 1}'},
            mcp={"s": {"command": ["node", str(AWKWARD)]}},
            hooks={"prompt": "true"},
            model=[{"shell": "echo hello"}, {"say": "ok"}],
            witness=checks,
        )
        [record] = self.qa_lanes("run", file, expect=1).values()
        self.assertEqual({each["name"]: each["held"] for each in record["witnesses"]}, dict.fromkeys(checks, False))


class Command(Runs):
    def suite(self, *scenarios):
        return write(self.scratch / "qa/s.qa.yaml", {"suite": "S", "scenarios": [ANSWERS | each for each in scenarios]})

    def test_prints_progress_a_grid_and_the_report_and_reruns_a_failure(self):
        self.suite({"name": "Good"}, {"name": "Bad", "targets": "pi", "model": [{"say": "no"}]})
        done = run(QA_LANES, "run", "qa", cwd=self.scratch, expect=1)
        self.assertRegex(done.stdout, r"\[3/3\] ")
        self.assertRegex(done.stdout, r"qa/s\.qa\.yaml:1: FAIL \(product\): the witness")
        self.assertRegex(done.stdout, r" +codex +pi\nS\.Bad +- +FAIL\nS\.Good +PASS +PASS\n")
        self.assertIn("S.Good", all_text(self.scratch / re.search(r"Report: (.*)", done.stdout)[1]))
        self.assertEqual((self.scratch / "qa-evidence/.gitignore").read_text(), "*\n")
        run("env", *shlex.split(re.search(r"rerun: (.*)", done.stdout)[1]), cwd=self.scratch, expect=1)
        self.assertEqual(outcomes(self.scratch / "qa-evidence/latest"), {"S.Bad/pi": "FAIL"})

    def test_repeat_gives_a_pass_rate(self):
        self.qa_lanes(
            "run", self.suite({"name": "Good"}, {"name": "Bad", "model": [{"say": "no"}]}), "--repeat", 3, expect=1
        )
        self.assertRegex(self.output, r"S\.Bad +0/3 FAIL\nS\.Good +3/3 PASS\n")

    def test_known_defects_lie_beside_the_file(self):
        file = self.suite({"name": "Bad", "model": [{"say": "no"}]})
        entry = {
            "scenario": "S.Bad",
            "target": "codex",
            "versions": ["*"],
            "cause": "it answers",
            "reason": "It says no.",
        }
        write(file.parent / "known-defects.json", {"defects": [entry]})
        self.assertTrue(self.qa_lanes("run", file, expect=2)["S.Bad/codex"]["known"])
        self.qa_lanes("run", file, expect=1, QA_STRICT=1)

    def test_a_mistake_in_any_file_starts_nothing(self):
        file = self.suite({"name": "Good"})
        write(file.parent / "z.qa.yaml", "suite: Z\n")
        self.assertEqual(self.qa_lanes("run", "qa", expect=4), {})

    def test_bad_usage_is_refused(self):
        file = self.suite({"name": "Good"})
        (self.scratch / "empty").mkdir()
        for arguments, variables, message in [
            (["empty"], {}, "holds no *.qa.yaml"),
            (["absent.qa.yaml"], {}, "No such file"),
            ([file, "--only", "S.God"], {}, 'did you mean "S.Good"'),
            ([file, "--target", "codx"], {}, 'unknown target "codx"'),
            ([file, "--repeat", "0"], {}, "at least 1"),
            ([file, "--model", "real"], {}, "must be script, cassette or live"),
            ([file], {"QA_UPDAET": 1}, "did you mean QA_UPDATE"),
            ([file], {"QA_UPDATE": "maybe"}, "must be 1 or 0"),
        ]:
            self.assertEqual(self.qa_lanes("run", *arguments, expect=4, **variables), {})
            self.assertIn(message, self.output)

    def test_an_agent_that_is_not_installed_is_inconclusive_with_the_cure(self):
        self.qa_lanes("run", self.suite({"name": "Good"}), expect=3, QA_AGENT_CACHE=self.scratch / "none")
        self.assertIn("qa-install-agents codex", self.output)

    def test_mutation_finds_a_witness_that_cannot_fail(self):
        vacuous = {"name": "Vacuous", "witness": {"a": {"file": "misspelt", "exists": False}}}
        self.qa_lanes("run", self.suite({"name": "Good"}, vacuous), expect=3, QA_MUTATE="quick")
        self.assertEqual(outcomes(self.evidence), {"S.Good/codex": "PASS", "S.Vacuous/codex": "UNTESTED"})

    def test_mutation_breaks_the_agents_tools(self):
        witness = {"it ran once": {"file": "out", "equals": "x\n"}, "it was seen": {"result": 0, "contains": "x"}}
        file = self.file(model=[{"shell": "echo x | tee -a out"}, {"say": "ok"}], witness=witness)
        [record] = self.qa_lanes("run", file, QA_MUTATE=1).values()
        ran, seen = ("; ".join(each["turned_by"]) for each in record["witnesses"])
        self.assertRegex(ran, r"main, step 1 .* never runs")
        for mutant in ("tools run twice", "takes each command for another", "scribbles in the project's files"):
            self.assertIn(mutant, ran)
        self.assertNotIn("tool results are dropped", ran)
        self.assertIn("tool results are dropped", seen)


class RealModel(Runs):
    def test_a_cassette_is_recorded_and_replayed(self):
        steps = [call("bash", {"command": "echo forty-two"}), say("ok")]
        witness = {"the result": {"result": 0, "contains": "forty-two"}} | ANSWERS["witness"]
        file = self.file(model="cassette", witness=witness)
        self.qa_lanes("run", file, "--target", "pi", expect=3)
        self.assertIn("there is no cassette", self.output)
        real = MockServer.following(self, steps)
        self.qa_lanes("run", file, "--target", "pi", QA_RECORD=1, QA_LIVE_URL=real.url, QA_LIVE_UNCONFINED=1)
        self.assertIn("forty-two", (self.scratch / "cassettes/S.One.pi.json").read_text())
        self.qa_lanes("run", file, "--target", "pi")

    def test_a_live_one_is_opt_in(self):
        self.qa_lanes("run", self.file(model="live"), expect=4)
        self.assertIn("QA_WITH=live", self.output)
        real = MockServer.following(self, [say("ok")])
        scripted = self.file(model=[{"say": "not this"}])
        self.qa_lanes("run", scripted, "--model", "live", QA_LIVE_URL=real.url, QA_LIVE_UNCONFINED=1)


main()

"""`qa-lanes list`, and the page that is made with it. tests/package has its other forms."""

import json
from pathlib import Path

from outside import BUILD, QA_LANES, SOURCE, Case, main, run, write

TASK = BUILD / "bin/lane_task"
SCENARIO = "Task.ShellCallWritesFileAndReportsBack"


class List(Case):
    def scenarios(self, **variables):
        [lane] = json.loads(run(QA_LANES, "list", TASK, "--json", **variables).stdout)["lanes"]
        return {each["name"]: each for each in lane["scenarios"]}

    def refusal(self, *arguments, **variables):
        done = run(QA_LANES, "list", *arguments, expect=4, cwd=self.scratch, **variables)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def test_has_what_googletest_lists_with_targets_needs_and_place(self):
        scenarios = self.scenarios()
        names = [
            name + suffix
            for name, each in scenarios.items()
            for suffix in ["/" + target for target in [*each["targets"], *each["skipped"]]] or [""]
        ]
        listed = run(TASK, "--gtest_list_tests").stdout.splitlines()
        self.assertCountEqual(
            [name.partition(".")[2] for name in names], [line.strip() for line in listed if line.startswith(" ")]
        )
        one = scenarios[SCENARIO]
        self.assertEqual(one["targets"], ["codex", "pi"])
        self.assertIn("shell", one["needs"])
        source = (SOURCE / "lanes/task" / Path(one["file"]).name).read_text().splitlines()
        self.assertIn(SCENARIO.partition(".")[2], source[one["line"] - 1])

    def test_follows_the_chosen_targets_and_needs_none_installed(self):
        scenarios = self.scenarios(QA_TARGETS="older-pi", QA_AGENT_CACHE=self.scratch)
        self.assertEqual(scenarios[SCENARIO]["targets"], ["older-pi"])

    def test_says_what_is_out_of_reach_and_why(self):
        write(
            self.scratch / "bare/target.json",
            {"driver": "command", "binary": "/bin/true", "commands": {"run": ["${prompt}"]}},
        )
        text = run(QA_LANES, "list", TASK, QA_TARGETS="bare", QA_TARGET_PATH=self.scratch).stdout
        self.assertRegex(text, rf"{SCENARIO} +out of reach\n +skipped: bare lacks the capability shell")

    def test_says_what_does_not_apply_and_why(self):
        name = "Task.ChildLimitRefusesUntilOneIsClosed"
        self.assertEqual(list(self.scenarios()[name]["not_applicable"]), ["pi"])
        self.assertRegex(run(QA_LANES, "list", TASK).stdout, rf"{name} +codex\n +does not apply to pi: \w+")

    def test_looks_in_the_folder_build_or_here(self):
        write(self.scratch / "build/qa-lanes-programs.txt", f"{TASK}\n")
        for place in (self.scratch, self.scratch / "build"):
            text = run(QA_LANES, "list", cwd=place).stdout
            self.assertRegex(text, rf"(?s)^task: \d+ scenarios?\n.*  {SCENARIO} +codex, pi\n")

    def test_a_programs_name_stays_text(self):
        link = self.scratch / "it's $(touch made); a lane"
        link.symlink_to(TASK)
        self.assertIn(SCENARIO, run(QA_LANES, "list", link.name, cwd=self.scratch).stdout)
        self.assertFalse((self.scratch / "made").exists())

    def test_refusals_name_the_cause(self):
        self.assertIn("has no qa-lanes-programs.txt", self.refusal())
        self.assertIn("is the lane built?", self.refusal(TASK, "absent"))
        self.assertIn("not both", self.refusal(TASK, "--json", "--markdown"))
        self.assertIn('unknown target "codx"', self.refusal(TASK, QA_TARGETS="codx"))
        self.assertIn("gave no listing: it printed nothing", self.refusal("/bin/true"))
        newer = """#!/bin/sh\necho '{"lane":"x","scenarios":[],"schema":2}'"""
        self.assertIn("newer QA Lanes", self.refusal(write(self.scratch / "newer", newer, executable=True)))


class LanesPage(Case):
    def test_is_up_to_date(self):
        fresh = run(SOURCE / "scripts/update-lanes-page", "--print", BUILD, QA_TARGETS="older-pi").stdout
        self.assertIn(f"| `{SCENARIO}` | `codex`, `pi` |", fresh)
        self.assertEqual(
            (SOURCE / "docs/lanes.md").read_text(),
            fresh,
            "docs/lanes.md differs from the code. Regenerate it: scripts/update-lanes-page",
        )


main()

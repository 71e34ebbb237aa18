"""The manual's scenarios run, its JSON is read by the programs, and its command lines are theirs."""

import functools
import json
import os
import re
import shlex
import shutil
import textwrap

import jsonschema
from links import prose_of
from mock_server import QA_MOCK
from outside import BUILD, QA_LANES, SOURCE, Case, main, outcomes, run, write
from pages import PAGES, snippets

NOTES_SERVER = (SOURCE / "tests/docs/notes-server.cjs").read_text()


class ManualScenarios(Case):
    """On codex, in a project that has what the manual's reader is taken to have."""

    def setUp(self):
        super().setUp()
        self.project = self.scratch / "project"
        for folder in ("skills", "hooks"):
            shutil.copytree(SOURCE / "examples/plugin" / folder, self.project / folder)
        for server in ("server.js", "dist/server.js"):
            write(self.project / server, NOTES_SERVER)

    def assert_passes(self, *command):
        evidence = self.scratch / f"evidence-{len(os.listdir(self.scratch))}"
        path = f"{BUILD / 'bin'}:{os.environ['PATH']}"
        run(*command, cwd=self.project, PATH=path, QA_TARGETS="codex", QA_EVIDENCE_DIR=evidence)
        self.assertEqual(set(outcomes(evidence).values()), {"PASS"})

    def test_each_yaml_snippet_passes(self):
        found = snippets("yaml")
        self.assertGreater(len(found), 5)
        # A snippet that only shows another way to start the server replaces the README's way.
        before, after = re.split(r"(?m)^    mcp:\n.*\n", found[0].text)
        for snippet in found:
            whole = snippet.text.startswith("suite:")
            text = snippet.text if whole else before + textwrap.indent(snippet.text, "    ") + after
            with self.subTest(snippet):
                self.assert_passes(QA_LANES, "run", write(self.project / "qa/snippet.qa.yaml", text), "--jobs", 1)

    def test_the_first_commands_of_the_readme_pass(self):
        lines = [line for line in snippets("sh")[0].text.splitlines() if line.startswith("qa-lanes ")]
        self.assertEqual(len(lines), 2)
        for line in lines:
            self.assert_passes("bash", "-c", line)


class ManualJson(Case):
    def read_target(self, value):
        """A snippet that shows only some keys is read as a patch of a whole target."""
        base = {} if "driver" in value else {"extends": "plain" if "driver_options" in value else "codex"}
        plain = {"driver": "command", "binary": "true", "commands": {"version": ["--version"], "run": ["${prompt}"]}}
        write(self.scratch / "targets/plain/target.json", plain)
        write(self.scratch / "targets/shown/target.json", base | value)
        run(QA_LANES, "capabilities", "shown", QA_TARGET_PATH=self.scratch / "targets")

    def read_script(self, value):
        run(QA_MOCK, "validate", write(self.scratch / "script.json", value))

    def read_known_defects(self, value):
        """The scenario fails as the entry says: its witness of that name sees an empty text."""
        [defect] = value["defects"]
        defect["versions"].append("*")  # So that the example outlives the pin.
        suite, name = defect["scenario"].split(".")
        witness = {defect["cause"]: {"file": "out", "equals": "text"}}
        scenario = {"name": name, "prompt": "go", "model": [{"say": "ok"}], "files": {"out": ""}, "witness": witness}
        write(self.scratch / "qa/a.qa.yaml", {"suite": suite, "scenarios": [scenario]})
        write(self.scratch / "qa/known-defects.json", value)
        variables = {"QA_TARGETS": defect["target"], "QA_EVIDENCE_DIR": self.scratch / "evidence"}
        done = run(QA_LANES, "run", self.scratch / "qa", expect=2, **variables)
        self.assertIn(defect["reason"], done.stdout)

    def read_budgets(self, value):
        (self.scratch / "empty").mkdir()
        file = write(self.scratch / "budgets.json", value)
        done = run(QA_LANES, "budgets", self.scratch / "empty", "--budgets", file, expect=3)
        self.assertEqual(done.stdout.count("the evidence has no record of it"), len(value["budgets"]))

    def read_allow_list(self, value):
        """Only a lane that was built with the file reads it, so the schema stands in."""
        jsonschema.validate(value, json.loads((SOURCE / "schemas/allow-list.schema.json").read_text()))

    def compare_receipt(self, value):
        repository = self.scratch / "repository"
        git = functools.partial(run, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", cwd=repository)
        run("git", "init", repository)
        for dependencies in ({}, {"is-odd": "3.0.1"}):
            write(repository / "package.json", {"dependencies": dependencies})
            git("add", ".")
            git("commit", "--no-gpg-sign", "-m", "Change the dependencies")
        done = run(QA_LANES, "gate", "dependencies", "--base", "HEAD~1", "--head", "HEAD", cwd=repository, expect=1)
        receipt = json.loads(done.stdout)
        self.assertEqual(receipt | {"details": value["details"]}, value)
        self.assertEqual(receipt["details"] | value["details"], receipt["details"])  # The page shows only some.

    def test_each_is_read_by_its_program(self):
        readers = {
            "conversations": self.read_script,
            "defects": self.read_known_defects,
            "budgets": self.read_budgets,
            "rules": self.read_allow_list,
            "gate": self.compare_receipt,
        }
        used = set()
        for snippet in snippets("json"):
            with self.subTest(snippet):
                if snippet.page == "docs/evidence.md":  # Shortened lines of a timeline.
                    for line in snippet.text.splitlines():
                        self.assertIn("kind", json.loads(line))
                    continue
                value = json.loads(snippet.text)
                reader = next((readers[key] for key in value if key in readers), self.read_target)
                used.add(reader)
                reader(value)
        self.assertEqual(used, {*readers.values(), self.read_target})


@functools.cache
def help_of(program, *commands):
    """The subcommands and the options that the help lists, and whether it demands an argument."""
    text = run(BUILD / "bin" / program, *commands, "--help").stdout
    subcommands = re.findall(r"(?m)^  ([a-z-]+)", text.partition("\nSubcommands:")[2])
    options = re.findall(r"(?m)^ +(?:-\w,)?(--[a-z-]+)", text)
    return subcommands, options, bool(re.search(r"(?m)^  [A-Z]+ .*REQUIRED", text))


def options_below(program, *commands):
    subcommands, options, _ = help_of(program, *commands)
    return {*options, *(option for each in subcommands for option in options_below(program, *commands, each))}


def command_lines(text):
    """The words of each call of our two programs, up to the end of the shell's command."""
    calls = re.findall(r"(?m)(?:^|\$ |&& |bin/|=\S+ )(qa-(?:lanes|mock) [^#&|\n]*)", text.replace("\\\n", " "))
    return [[word.strip("[]") for word in shlex.split(call)] for call in calls]


def mistakes_in(words, *, whole):
    """A command that a sentence only names is not `whole`, and may leave its arguments out."""
    known, rest = words[:1], words[1:]
    while rest and rest[0] in help_of(*known)[0]:
        known.append(rest.pop(0))
    subcommands, options, needs_argument = help_of(*known)
    if subcommands and rest and not rest[0].startswith("-"):
        return [f"no command {rest[0]}"]
    if whole and not rest and (needs_argument or subcommands):
        return ["no argument"]
    ours = rest[: rest.index("--")] if "--" in rest else rest
    given = [word.partition("=")[0] for word in ours if word.startswith("--")]
    return [f"no option {option}" for option in given if option not in options]


class ManualCommands(Case):
    def test_each_command_line_has_only_commands_and_options_that_exist(self):
        typed = [(each, True, words) for each in snippets("sh", "console") for words in command_lines(each.text)]
        named = [
            (page.name, False, words)
            for page in PAGES
            for code in re.findall(r"`([^`\n]+)`", prose_of(page))
            for words in command_lines(code)
        ]
        self.assertGreater(min(len(typed), len(named)), 20)
        for place, whole, words in typed + named:
            with self.subTest(place, words=words):
                self.assertEqual(mistakes_in(words, whole=whole), [])

    def test_each_option_that_opens_a_row_of_a_table_exists(self):
        shown = {option for page in PAGES for option in re.findall(r"(?m)^\| `(--[a-z-]+)[ `]", prose_of(page))}
        self.assertGreater(len(shown), 10)
        self.assertEqual(shown - options_below("qa-lanes") - options_below("qa-mock"), set())

    def test_the_check_finds_each_kind_of_mistake(self):
        for line, mistake in [
            ("qa-lanes init && qa-lanes runs qa", "no command runs"),
            ("build/bin/qa-lanes gate absence src", "no command absence"),
            ("qa-lanes run qa \\\n  --targets pi", "no option --targets"),
            ("$ qa-mock validate a.json --port=1", "no option --port"),
            ("QA_MUTATE=1 qa-lanes run  # all", "no argument"),
        ]:
            self.assertEqual(mistakes_in(command_lines(line)[-1], whole=True), [mistake])


if __name__ == "__main__":
    main()

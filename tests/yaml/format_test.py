"""A mistake in a YAML file is refused with its line, and a file as people save it means the same."""

import json
import random
import re
import textwrap

import jsonschema
import yaml
from outside import QA_LANES, SOURCE, Case, main, run
from scenario_files import Runs

GOOD = """\
suite: Notes
scenarios:
  - name: One
    files:
      a.txt: "${token.text}"
    mcp:
      notes: {command: [node, server.js]}
    prompt: go
    model:
      - shell: cat a.txt
      - mcp: {server: notes, tool: add, arguments: {size: 2}}
      - say: done
    witness:
      it is read: {result: 0, contains: "${token.text}"}
"""

# What is replaced, by what, the line and the message.
MISTAKES = [
    ("witness:", "witnesses:", 13, 'unknown key "witnesses"; did you mean "witness"'),
    ("- shell:", "- shel:", 10, 'did you mean "shell"'),
    ("- shell:", "- bash:", 10, "Here there are: action, call, delegate"),
    ("contains:", "contain:", 14, 'did you mean "contains"'),
    ("server: notes", "server: note", 11, 'no server "note" under "mcp"; did you mean "notes"'),
    ('contains: "${token.text}"', 'lacks: "${token.txet}"', 14, 'no witness could find it; did you mean "token.text"'),
    ("cat a.txt", "cat ${projekt}/a.txt", 10, 'unknown placeholder ${projekt}; did you mean "project"'),
    ("cat a.txt", "cat ${HOME_DIR}/a.txt", 10, "$${ stands for ${"),
    ("cat a.txt", "cat ${project|quote}", 10, "unknown filter"),
    ("cat a.txt", "echo ${env.UNSET_HERE}", 10, "the variable UNSET_HERE is not set"),
    ("cat a.txt", "echo ${port}", 10, "unknown placeholder ${port}"),
    ("result: 0", "result: 2", 14, "there is no result 2"),
    ("result: 0", "result: 0, child: bob", 14, 'unknown word "bob"'),
    ("result: 0", "answer: lats", 14, 'did you mean "last"'),
    ("result: 0", "answer: 1", 14, "from 0 to 0"),
    ("result: 0", "hook: prompt", 14, 'unknown word "prompt"'),
    ("result: 0", "result: 0, file: a.txt", 14, 'has both "result" and "file"'),
    ("result: 0", "file: a.txt, failed: true", 14, '"failed" goes with "result"'),
    ("result: 0", "result: 0, failed: no", 14, "must be true or false"),
    ("result: 0", "file: a.txt, exists: false", 14, "take no further check"),
    (', contains: "${token.text}"', "", 14, "this witness checks nothing"),
    ('contains: "${token.text}"', 'contains: ""', 14, "every text holds the empty text"),
    ('contains: "${token.text}"', "lacks: []", 14, "the list is empty"),
    ('contains: "${token.text}"', "snapshot: false", 14, "checks nothing"),
    ('contains: "${token.text}"', 'matches: "("', 14, "("),
    ("      - say: done\n", "", 11, 'end the list with a "say"'),
    ("- shell: cat a.txt", "- say: hello", 11, 'the "say" above ends the turn'),
    ("- shell: cat a.txt", "- {say: hello, fault: trunkate}", 10, 'did you mean "truncate"'),
    ("- shell: cat a.txt", "- action: {name: start_chlid}", 10, 'did you mean "start_child"'),
    ("- shell: cat a.txt", "- action: {name: start_child}", 10, 'needs the value "task"'),
    ("[node, server.js]", "node server.js", 7, "write its words as a list"),
    ("    prompt: go\n", "", 3, "needs one of these keys: prompt, turns"),
    ("prompt: go", "turns: [{prompt: go}]", 9, '"model" belongs to one of the "turns"'),
    ("prompt: go", "prompt: go\n    skills: absent", 9, "absent does not exist"),
    ("prompt: go", "prompt: go\n    use: {retries: {cuont: 1}}", 9, 'did you mean "count"'),
    ("prompt: go", "prompt: go\n    needs: shel", 3, 'did you mean "shell"'),
    ("prompt: go", "prompt: go\n    targets: codx", 3, 'did you mean "codex"'),
    ("prompt: go", "prompt: go\n    timeout: 1.5", 9, "a whole number from 1 to 3600"),
    ("server.js", "sever.js", 7, "sever.js does not exist"),
    ("prompt: go", "prompt: go\n    hooks: {prompt: ./guard}", 9, "guard does not exist"),
    ("prompt: go", "prompt: go\n    hooks: {prompt: [python3, ../guard.py]}", 9, "guard.py does not exist"),
    ("prompt: go", "prompt: go\n    skills: .", 9, "is no skill"),
    ("prompt: go", "prompt: go\n    targets: []", 9, "the list is empty"),
    ("server.js]", "server.js], url: 'https://example.invalid/mcp'", 7, "must be like http://127.0.0.1:${port}/mcp"),
    ('contains: "${token.text}"', "has: {}", 14, "it checks nothing"),
    ("name: One", "name: the first", 3, "must be one word"),
    ("suite: Notes", "schema: 2\nsuite: Notes", 1, "reads only 1"),
    # YAML's own traps.
    ("size: 2", "size: no", 11, 'no is ambiguous; write "no" for text'),
    ("size: 2", "size: 1.10", 11, '1.10 is ambiguous; write "1.10" for text, or else 1.1'),
    ("size: 2", "size: 010", 11, "010 is ambiguous"),
    ("size: 2", "size: 0x1F", 11, "0x1F is ambiguous"),
    ("size: 2", "size: 123456789012345678901234567890", 11, "is ambiguous"),
    ("size: 2", "text: hello, world", 11, '"world" has no value'),
    ("say: done", "say: null", 12, "must be text, and is null"),
    ("say: done", "say:", 12, '"say" has no value'),
    ("say: done", "say: [done]", 12, "must be text, and is a list"),
    ("say: done", "say: fixed #12 today", 12, "the # would cut this text short"),
    ("say: done", "say: !important thing", 12, "read as a YAML tag"),
    ("say: done", "say: done: all", 12, "this is not YAML"),
    ("say: done", "say: “done”", 12, "these quotes are curly"),
    ('contains: "${token.text}"', "contains: ${token.text}", 14, "needs quotes"),
    ("    prompt: go", "\tprompt: go", 8, "indented with a tab"),
    ("    prompt: go", "    \tprompt: go", 8, "indented with a tab"),
    ("    prompt: go", "\u00a0\u00a0\u00a0\u00a0prompt: go", 8, "no-break space"),
    ("suite: Notes", "suite:\u00a0Notes", 2, "followed by a no-break space"),
    ("suite: Notes", "```yaml\nsuite: Notes", 1, "Remove the lines of ```"),
    ("prompt: go", "prompt: go\n    prompt: stop", 9, 'the key "prompt" is given twice; it is on line 8 too'),
    ("size: 2", "<<: 2", 11, "the value of << must be a map"),
    ("size: 2", "size: &loop [*loop]", 11, "an alias stands inside its own anchor"),
    ("size: 2", "size: " + "[" * 70 + "]" * 70, 11, "nest deeper than 64"),
    ('{result: 0, contains: "${token.text}"}\n', '\n        result: 0\n        lacks: "cut sh\n', 16, "never closed"),
    ('"${token.text}"}\n', '"${token.text}"}\n---\nsuite: More\n', 16, 'the key "scenarios" is missing'),
]


class Mistakes(Case):
    def refusal(self, content, expect=4):
        file = self.scratch / "s.qa.yaml"
        file.write_bytes(content if type(content) is bytes else content.encode())
        (self.scratch / "server.js").touch()
        return run(QA_LANES, "list", file, expect=expect).stderr

    def test_the_file_that_they_start_from_is_good(self):
        self.assertEqual(self.refusal(GOOD, expect=0), "")

    def test_each_is_refused_with_its_line(self):
        for old, new, line, message in MISTAKES:
            with self.subTest(new):
                self.assertIn(old, GOOD)
                self.assertRegex(self.refusal(GOOD.replace(old, new)), rf"s\.qa\.yaml:{line}: .*{re.escape(message)}")

    def test_other_encodings_are_named(self):
        self.assertIn("UTF-16", self.refusal(GOOD.encode("utf-16")))
        self.assertIn(":12: it is not UTF-8", self.refusal(GOOD.replace("done", "café").encode("latin-1")))

    def test_an_empty_file_and_one_past_the_limits_are_refused(self):
        self.assertIn("the file is empty", self.refusal("# nothing yet\n"))
        self.assertIn("s.qa.yaml", self.refusal(GOOD + "#" * (5 << 20)))
        bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
        self.assertIn("with its aliases, the file has more than", self.refusal(bomb))
        self.assertIn("with its aliases", self.refusal(f"a: &a {'x' * 100_000}\nb: [{', '.join(['*a'] * 50)}]\n"))

    def test_a_control_needs_something_to_go_without(self):
        plain = re.sub(r"(?m)^.*(mcp|notes):.*\n", "", GOOD)
        self.assertIn("it loads nothing", self.refusal(plain + "    control: {a: {answer: last, equals: done}}\n"))
        self.assertIn("without its servers", self.refusal(GOOD + "    control: {a: {calls: notes, count: 0}}\n"))

    def test_two_scenarios_cannot_share_a_name(self):
        self.assertIn(":15: a second scenario is named", self.refusal(GOOD + GOOD.split("scenarios:\n")[1]))

    def test_a_damaged_file_is_read_or_refused_with_a_line(self):
        chance = random.Random(17)
        for _ in range(150):
            at = chance.randrange(len(GOOD))
            damaged = (
                GOOD[:at] + chance.choice(["", *"\"'[]{}:,#&*!|>-\t\n?%"]) + GOOD[at + chance.choice([0, 1, 9, 999]) :]
            )
            self.assertRegex(self.refusal(damaged, expect=(0, 4)), r"^$|s\.qa\.yaml:\d+: ", damaged)


class Meanings(Runs):
    SCENARIO = textwrap.dedent("""\
        ---
        suite: Getippt检查  # A comment.
        scenarios:
          - name: One
            files:
              version: 1.10
              answer: no
              Makefile: |
                all:
                \techo "$${HOME}" # stays
            prompt: 007
            model:
              - say: true
            witness:
              a number stays as typed: {file: version, equals: "1.10"}
              so does a switch: {file: answer, equals: "no"}
              and a block: {file: Makefile, equals: "all:\\n\\techo \\"$${HOME}\\" # stays\\n"}
              and the prompt: {sent: prompts, equals: ["007"]}
              and the answer: {answer: last, equals: "true"}
        """)

    def test_text_stays_as_typed_however_the_file_was_saved(self):
        for saved in (self.SCENARIO, "\ufeff" + self.SCENARIO.replace("\n", "\r\n"), self.SCENARIO.rstrip()):
            file = self.scratch / "my scenarios/ü.qa.yaml"
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(saved.encode())
            self.assertEqual(len(self.qa_lanes("run", file.parent)["Getippt检查.One/codex"]["witnesses"]), 5)


class EditorSchema(Case):
    SCHEMA = json.loads((SOURCE / "schemas/scenarios.schema.json").read_text())

    def test_accepts_every_scenario_file_of_the_project(self):
        files = run("git", "ls-files", "*.qa.yaml", cwd=SOURCE).stdout.splitlines()
        self.assertGreater(len(files), 6)
        for file in files:
            jsonschema.validate(yaml.safe_load((SOURCE / file).read_text()), self.SCHEMA)

    def test_refuses_a_misspelt_key(self):
        for old, new, *_ in MISTAKES[:4]:
            with self.assertRaises(jsonschema.ValidationError):
                jsonschema.validate(yaml.safe_load(GOOD.replace(old, new)), self.SCHEMA)


main()

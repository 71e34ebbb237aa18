"""qa-lanes init and qa-lanes import."""

import yaml
from outside import QA_LANES, SOURCE, main, run, write
from scenario_files import Runs

SECRETS = ["sk-abcdefghijklmnopqrstuvwx", "hunter2hunter2", "in-a-url-9876", "known-only-to-the-shell"]
TURNS = [
    {
        "prompt": f"fix the typo; the key is {SECRETS[0]}, and $${{HOME}} is text: \u2028 {SECRETS[3]}",
        "model": [
            {"read": {"path": "notes.txt"}},
            {"edit": {"path": "notes.txt", "old": "teh", "new": "the"}},
            {"write": {"path": "${project}/new/a: b.txt", "text": "no\n\ttab # 1.10\n"}},
            {"say": "fixed"},
        ],
    },
    {
        "prompt": "now list them",
        "model": [
            {"shell": f"DB_PASSWORD={SECRETS[1]} ls ${{project}} > list.txt # https://me:{SECRETS[2]}@example.invalid"},
            {"read": {"path": "list.txt"}},
            {"delegate": {"task": "look", "model": [{"say": "seen"}]}},
            {"say": "there are two"},
        ],
    },
]


class Init(Runs):
    def test_writes_a_scenario_that_passes_and_a_valid_workflow(self):
        run(QA_LANES, "init", cwd=self.scratch)
        self.assertEqual(len(self.qa_lanes("run", "qa", "--target", "codex,pi")), 2)
        tools = run(SOURCE / "scripts/install-tools").stdout.strip()
        run(f"{tools}/actionlint", self.scratch / ".github/workflows/qa-lanes.yml")

    def test_overwrites_nothing(self):
        mine = write(self.scratch / "project/qa/first.qa.yaml", "mine")
        (mine.parent / "scenarios.schema.json").symlink_to(self.scratch / "elsewhere")
        said = run(QA_LANES, "init", self.scratch / "project").stdout
        self.assertEqual((mine.read_text(), said.count("Kept"), said.count("Wrote")), ("mine", 2, 1))
        self.assertFalse((self.scratch / "elsewhere").exists())


class Import(Runs):
    def record(self, target):
        witness = {"done": {"answer": "last", "equals": "there are two"}}
        self.one(
            "PASS", target, files={"notes.txt": "one\nteh end\n"}, prompt=None, model=None, turns=TURNS, witness=witness
        )
        [file] = [file for file in self.evidence.rglob("transcripts/*.jsonl") if "fix the typo" in file.read_text()]
        # The evidence has masked the URL, which an agent's own file would not have.
        return write(self.scratch / "session.jsonl", file.read_text().replace("[redacted]@", f"me:{SECRETS[2]}@"))

    def imports_and_passes(self, target, other):
        out = self.scratch / "imported.qa.yaml"
        notes = run(QA_LANES, "import", self.record(target), "--out", out, MY_TOKEN=SECRETS[3]).stderr
        self.assertRegex(notes, r"(?s)Made up: the content of notes.txt.*Left out: the calls of.*Masked: secrets")
        text = out.read_text()
        self.assertEqual([secret for secret in [*SECRETS, "qa-sandbox"] if secret in text], [])
        [scenario] = yaml.safe_load(text)["scenarios"]
        self.assertEqual(
            [turn["model"][-1] for turn in scenario["turns"]], [{"say": "fixed"}, {"say": "there are two"}]
        )
        self.assertIn("the", scenario["witness"]["notes.txt is as the model left it"]["equals"])
        self.assertEqual(len(self.qa_lanes("run", out, "--target", f"{target},{other}")), 2)
        self.assertIn(
            "exists, and is left",
            run(QA_LANES, "import", self.scratch / "session.jsonl", "--out", out, expect=4).stderr,
        )
        self.assertEqual(out.read_text(), text)

    def test_codex(self):
        self.imports_and_passes("codex", "pi")

    def test_pi(self):
        self.imports_and_passes("pi", "codex")

    def test_claude(self):
        self.imports_and_passes("claude", "codex")

    def test_what_is_no_transcript_is_refused(self):
        for text in ("", "hello\n", '{"type": "session", "id": "1"}\n'):
            refusal = run(QA_LANES, "import", write(self.scratch / "a.jsonl", text), expect=4)
            self.assertEqual(refusal.stdout, "")
            self.assertIn("is no transcript with a prompt", refusal.stderr)


main()

"""Merge keys, and several documents in one scenario file."""

from outside import QA_LANES, main, run, write
from scenario_files import Runs

FIRST = """\
suite: First
scenarios:
  - &base
    name: One
    files: &files {a: first, b: first, c: first}
    prompt: go
    model: [{say: ok}]
    witness:
      it answers: {answer: last, equals: ok}
"""
MERGED = """\
  - name: Two
    <<: *base
    files:
      a: own
      <<: [{b: earlier}, *files]
    witness:
      an own key wins: {file: a, equals: own}
      an earlier map wins: {file: b, equals: earlier}
      the rest is merged: {file: c, equals: first}
"""
SECOND = FIRST.replace("First", "Second").replace("prompt: go", "prompt: |\n      go\n      \tindented")


class YamlDocuments(Runs):
    def list_scenarios(self, text, expect=4):
        return run(QA_LANES, "list", write(self.scratch / "s.qa.yaml", text), expect=expect).output

    def test_merged_scenarios_and_all_documents_run(self):
        file = write(self.scratch / "s.qa.yaml", f"---\n{FIRST}{MERGED}---\n# Empty.\n---\n{SECOND}---\n")
        locations = {name: record["location"].split(":")[-1] for name, record in self.qa_lanes("run", file).items()}
        self.assertEqual(locations, {"First.One/codex": "4", "First.Two/codex": "11", "Second.One/codex": "25"})

    def test_a_document_may_end_with_dots(self):
        self.assertIn("Second.One", self.list_scenarios(f"{FIRST}...\n{SECOND}...\n", expect=0))

    def test_an_error_has_the_line_in_the_file(self):
        for text, expected in (
            (FIRST + "---\n" + SECOND.replace("model", "modle"), ':19: unknown key "modle"'),
            (FIRST + "---\n" + FIRST, ":13: a second scenario is named"),
            (FIRST + "---\nsuite: Second\nscenarios: [*base]\n", ":12: this is not YAML"),
            (FIRST + "  - name: Two\n    <<: *files\n", ':5: unknown key "a"'),
            (FIRST + "  - name: Two\n    <<: [*base, text]\n", ":11: the value of << must be a map"),
            (FIRST + "  - <<: *base\n    <<: *base\n", ':11: the key "<<" is given twice'),
            (FIRST + '  - "<<": *base\n', ':10: unknown key "<<"'),
            (FIRST + "  - &self {<<: *self}\n", ":10: an alias stands inside its own anchor"),
            ("  suite: Indented\nscenarios: []\n", ":2: this does not continue the document above"),
            ("---\n, a\n", ":2: this does not continue the document above"),
            (FIRST.replace("    name: One", "\tname: One"), ":4: it is indented with a tab"),
            ("---\n---\n", ":1: the file is empty"),
        ):
            with self.subTest(expected):
                self.assertIn("s.qa.yaml" + expected, self.list_scenarios(text))

    def test_merges_count_towards_the_limits(self):
        levels = "".join(f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}], k{n}: x}}\n" for n in range(1, 40))
        self.assertIn("with its aliases, the file has more than", self.list_scenarios("a0: &a0 {k: x}\n" + levels))


main()

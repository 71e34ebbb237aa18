"""A snapshot masks what its run generated, and nothing else."""

from outside import main, write
from scenario_files import Runs

UUID = "00000000-0000-4000-8000-00000000000"
# Pairs of values that have the same form.
CHANGES = {
    "fraction": ("0.30000000000000004", "0.6666666666666666"),
    "integer": ("4111111111111111", "4111111111111112"),
    "digest": ("a1" * 32, "b2" * 32),
    "short digest": ("image-0123456789ab", "image-ba9876543210"),
    "uuid": (UUID + "1", UUID + "2"),
    "date": ("2024-01-31", "2024-02-01"),
    "port": ("localhost:5432", "localhost:6543"),
    "duration": ("2.5s", "9.5s"),
}


class SnapshotMasks(Runs):
    def write_scenario(self, values):
        files = {name: value + "\n" for name, value in values.items()}
        return self.file(files=files, witness={name: {"file": name, "snapshot": True} for name in values})

    def test_a_changed_value_differs(self):
        file = self.write_scenario({name: old for name, (old, _) in CHANGES.items()})
        self.qa_lanes("run", file, "--update")
        self.qa_lanes("run", file)
        file = self.write_scenario({name: new for name, (_, new) in CHANGES.items()})
        [record] = self.qa_lanes("run", file, expect=1).values()
        self.assertEqual({each["name"]: each["held"] for each in record["witnesses"]}, dict.fromkeys(CHANGES, False))
        self.assertNotIn("which the sandbox does not show", self.output)

    def test_the_agents_ids_are_masked_and_those_of_the_script_are_not(self):
        file = self.file(
            hooks={"before_tool": ["sh", "-c", "cat > input.json"]},
            model=[{"shell": f"echo {UUID}1 ${{token.word}}"}, {"say": "ok"}],
            witness={"input": {"file": "input.json", "snapshot": True}},
        )
        self.qa_lanes("run", file, "--update")
        self.qa_lanes("run", file)
        stored = (self.scratch / "snapshots/S.One.codex.input.txt").read_text()
        self.assertIn('"session_id":"<id>"', stored)
        self.assertIn(f"echo {UUID}1 word-<token>", stored)

    def test_snapshots_of_the_first_format_open(self):
        stored = write(self.scratch / "snapshots/S.One.codex.a.txt", "<id> <date> localhost:<port> <time>\n")
        self.qa_lanes("run", self.write_scenario({"a": f"{UUID}1 2024-01-31 localhost:5432 2.5s"}))
        stored.write_text("total=0.<id>\n")
        file = self.write_scenario({"a": "total=0.6666666666666666"})
        [record] = self.qa_lanes("run", file, expect=3).values()
        self.assertRegex(record["reason"], r"(?s)did not generate.*\+ total=0\.6666666666666666.*QA_UPDATE=1")
        self.qa_lanes("run", file, "--update")
        self.assertEqual(stored.read_text(), "total=0.6666666666666666\n")

    def test_update_keeps_any(self):
        stored = write(self.scratch / "snapshots/S.One.codex.a.txt", "id <any>\nold\n")
        self.qa_lanes("run", self.write_scenario({"a": "id 1a\nnew"}), "--update")
        self.assertEqual(stored.read_text(), "id <any>\nnew\n")
        self.qa_lanes("run", self.write_scenario({"a": "id 2b\nnew"}))

    def test_a_large_difference_fails(self):
        middle = "".join(f"line {number}\n" for number in range(6000))
        write(self.scratch / "snapshots/S.One.codex.a.txt", f"old\n{middle}old\n")
        [record] = self.qa_lanes("run", self.write_scenario({"a": f"new\n{middle}new"}), expect=1).values()
        self.assertIn("@ line 6002\n  line 5999\n- old\n+ new\n", record["reason"])

    def test_update_does_not_replace_a_symbolic_link(self):
        link = self.scratch / "snapshots/S.One.codex.a.txt"
        link.parent.mkdir()
        link.symlink_to(write(self.scratch / "shared.txt", "old\n"))
        self.qa_lanes("run", self.write_scenario({"a": "new"}), "--update", expect=3)
        self.assertIn("is a symbolic link", self.output)
        self.assertEqual((link.is_symlink(), link.read_text()), (True, "old\n"))


main()

"""How scenarios on a terminal end, and the evidence that they leave."""

import json
from xml.etree import ElementTree

from outside import BUILD, QA_LANES, Case, main, records, run
from report_page import shelved_lines


class TerminalScenarios(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.evidence = cls.shared / "evidence"
        run(BUILD / "bin/lane_keyboard", expect=1, QA_WITH="keyboard", QA_EVIDENCE_DIR=cls.evidence)
        cls.records = {each["name"].split("/")[0]: each for each in records(cls.evidence)}

    def folder(self, name):
        return self.evidence / f"{name}/attempt-1"

    def assert_ends(self, name, outcome, reason=""):
        record = self.records[name]
        self.assertEqual(record["outcome"], outcome, record["reason"])
        self.assertIn(reason, record["reason"])

    def test_a_program_is_driven_and_read(self):
        for name in ["Pty.Converses", "Pty.AnswersAQuery", "Pty.ShowsAnUpdateThatWasCutOff"]:
            self.assert_ends(name, "PASS")

    def test_a_side_request_takes_no_step_of_the_scenario(self):
        self.assert_ends("Interface.HasItsTitleRequestAnswered", "PASS")

    def test_a_sign_is_awaited_until_the_agent_listens(self):
        self.assert_ends("Interface.DiscardsEarlyKeys", "PASS")

    def test_keys_are_pressed_again_while_the_question_stays(self):
        self.assert_ends("Interface.DiscardsEarlyKeysAndShowsNothing", "PASS")

    def test_an_expired_wait_prints_the_screen(self):
        self.assert_ends(
            "Pty.Expires",
            "UNTESTED",
            'for "erased" on the screen; last seen: script is running, with this screen:\n| key [redacted]\n| shown',
        )
        self.assert_ends("Pty.NeverEnds", "UNTESTED", "script is running, with an empty screen")

    def test_a_program_that_ends_fails_the_wait(self):
        self.assert_ends("Pty.Dies", "FAIL", "script ended with exit code 3, with this screen:\n| farewell")
        self.assert_ends("Interface.DiesDuringAnotherWait", "FAIL", "prompter ended with exit code 9")

    def test_misuse_is_the_harness_and_not_the_product(self):
        self.assert_ends("Pty.HasABadPattern", "UNTESTED", "/(/ is not a regular expression")
        self.assert_ends("Interface.LacksAnAction", "UNTESTED", '"terminal/keys" has no "fly" (it has: accept, quit)')

    def test_a_secret_on_the_screen_is_in_no_file(self):
        stored = {file.name: file.read_text() for file in self.folder("Pty.Expires").rglob("*.*")}
        for name in ["script.cast", "script-last.txt", "script-last.svg"]:
            self.assertIn("key [redacted]", stored[name])
        self.assertEqual([name for name, text in stored.items() if "hunter2" in text], [])

    def test_the_recording_holds_all_output_and_the_resize(self):
        folder = self.folder("Pty.Converses")
        header, *events = map(json.loads, (folder / "terminal/script.cast").read_text().splitlines())
        self.assertEqual(header, {"version": 2, "width": 40, "height": 5})
        self.assertEqual(
            "".join(data for _, code, data in events if code == "o").encode(),
            (folder / "output/script.out").read_bytes(),
        )
        self.assertEqual([data for _, code, data in events if code == "r"], ["50x6"])

    def test_the_report_shows_each_captured_screen(self):
        self.assertIn("hello <b>漢\n", (self.folder("Pty.Converses") / "terminal/script-001.txt").read_text())
        run(QA_LANES, "report", self.evidence, "--out", self.scratch, expect=1)
        shelf = [json.loads(line) for line in shelved_lines(self.scratch / "report.html")]

        def whole(value):
            if type(value) is dict:
                return {key: whole(part) for key, part in value.items()}
            return whole(shelf[int(value[1:])]) if str(value).startswith("\x01") else value

        records = [whole(each) for each in shelf if type(each) is dict and "sections" in each]
        [sections] = [each["sections"] for each in records if each["name"].startswith("Pty.Converses")]
        pictures = {
            each["title"]: "".join(ElementTree.fromstring(each["svg"]).itertext()) for each in sections.values()
        }
        self.assertEqual(list(pictures), ["The greeting", "The last screen of script"])
        self.assertIn("hello <b>", pictures["The greeting"])
        self.assertIn("6 50", pictures["The last screen of script"])


if __name__ == "__main__":
    main()

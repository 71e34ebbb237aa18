"""A check does not pass on nothing, and does not fail on a placeholder's special characters."""

from outside import main, write
from scenario_files import AWKWARD, Runs

FAILS = [{"shell": "no-such-program"}, {"say": "ok"}]
TOUCHES = [{"shell": "touch started"}, {"say": "ok"}]
LACKS = {"it is redacted": {"result": 0, "lacks": "secret"}}
STARTED = {"it started": {"file": "started", "exists": True}}


class LacksOnAFailedCall(Runs):
    def test_is_untested_and_shows_the_error(self):
        self.assertRegex(self.one("UNTESTED", model=FAILS, witness=LACKS), "that call failed: .*no-such-program")
        refusing = AWKWARD.read_text().replace("return { content:", "return { isError: true, content:")
        write(self.scratch / "server.mjs", refusing)
        model = [{"mcp": {"server": "s", "tool": "get-sum"}}, {"say": "ok"}]
        reason = self.one("UNTESTED", mcp={"s": {"command": ["node", "server.mjs"]}}, model=model, witness=LACKS)
        self.assertIn("that call failed", reason)

    def test_passes_if_the_call_succeeded_or_is_expected_to_fail(self):
        self.one("PASS", model=[{"shell": "echo public"}, {"say": "ok"}], witness=LACKS)
        self.one("PASS", model=FAILS, witness={"refused": {"result": 0, "lacks": "secret", "failed": True}})
        self.one("PASS", model=FAILS, witness=LACKS | {"refused": {"result": 0, "contains": "not found"}})


class LacksOnALongHistory(Runs):
    def test_is_untested_once_the_mock_has_dropped_a_request(self):
        # Each of the 41 requests repeats the prompt of 0.9 MB.
        model = [{"shell": "true"}] * 40 + [{"say": "ok"}]
        witness = {"it is never sent": {"sent": "all", "lacks": "forty-two"}}
        reason = self.one("UNTESTED", prompt="word " * 180_000, model=model, witness=witness)
        self.assertIn('the history of conversation "main" is incomplete', reason)


class UnexpandedPath(Runs):
    def test_is_refused_when_the_file_is_read(self):
        for path in ("~/x", "~", "$HOME/x", "$${HOME}/x", "*.log", "${home}/x?", "out/$NAME", "$(pwd)/x"):
            self.qa_lanes("run", self.file(witness={"absent": {"file": path, "exists": False}}), expect=4)
            self.assertIn("is taken literally", self.output)
        self.qa_lanes("run", self.file(witness={"absent": {"file": "${HOME}/x", "exists": False}}), expect=4)
        self.qa_lanes("run", self.file(files={"~/.config/x": "text"}), expect=4)
        self.assertIn("is taken literally", self.output)

    def test_is_untested_if_only_the_run_can_tell(self):
        for path in ("${env.TYPED}", "start[e]d", "{started,ended}"):
            file = self.file(model=TOUCHES, witness={"absent": {"file": path, "exists": False}})
            self.qa_lanes("run", file, expect=3, TYPED="~/x")
            self.assertIn("is taken literally", self.output)

    def test_a_real_name_may_have_such_characters(self):
        absent = {path: {"file": path, "exists": False} for path in ("app/[id]/a.js", "routes/$slug.js", "./~", "a~")}
        self.one("PASS", files={"a*": "text"}, witness=absent | {"present": {"file": "a*", "equals": "text"}})


class Control(Runs):
    def run_control(self, expected, **scenario):
        file = self.file(model=TOUCHES, **{"hooks": {"before_tool": "true"}} | scenario)
        records = self.qa_lanes("run", file, expect=0 if expected == "PASS" else 3)
        self.assertEqual(records["S.One/control/codex"]["outcome"], expected)
        return records["S.One/control/codex"]["reason"]

    def test_is_untested_if_the_witnesses_pass_without_the_plugin(self):
        for control in (STARTED, {"reworded": {"answer": "last", "equals": "ok"}}):
            self.assertIn("shows no difference", self.run_control("UNTESTED", witness=STARTED, control=control))
        self.run_control("UNTESTED", witness=STARTED | {"ran": {"hook": "before_tool", "count": 1}}, control=STARTED)

    def test_passes_if_one_witness_needs_the_plugin(self):
        witness = STARTED | {"logged": {"file": "log", "exists": True}}
        self.run_control("PASS", hooks={"before_tool": ["touch", "log"]}, witness=witness, control=STARTED)


class PlaceholderInAPattern(Runs):
    def test_is_literal_text(self):
        file = self.file(
            model=[{"say": "${env.SAID}/x"}], witness={"said": {"answer": "last", "matches": "^${env.TEXT}/[x-z]$"}}
        )
        text = r"app (old) c++ [a-z] ^$ {2} \d|?*"
        self.qa_lanes("run", file, SAID=text, TEXT=text)
        self.qa_lanes("run", file, SAID="abc", TEXT="a.c", expect=1)


main()

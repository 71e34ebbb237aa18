"""A hook, server or plugin that is broken never passes, and one that is sound is not blamed."""

import json

from outside import main, write
from scenario_files import AWKWARD, PLUGINS, Runs

TOUCHES = [{"shell": "touch started"}, {"say": "ok"}]
BLOCKED = {"it is blocked": {"file": "started", "exists": False}}
CALLS = [{"mcp": {"server": "s", "tool": "get-sum"}}, {"say": "ok"}]


class CrashedHook(Runs):
    def run_hook(self, outcome, script, **scenario):
        write(self.scratch / "guard", script, executable=True)
        return self.one(outcome, hooks={"before_tool": "./guard"}, model=TOUCHES, **scenario)

    def test_fails_with_its_exit_and_its_stderr(self):
        for script, expected in [
            ("echo boom >&2; exit 1", "exit code 1\nits stderr: boom"),
            ("no-such-program", "exit code 127\nits stderr: .*no-such-program: not found"),
            ("kill -SEGV $$", "signal 11"),
        ]:
            with self.subTest(script):
                reason = self.run_hook("FAIL", f"#!/bin/sh\n{script}\n")
                self.assertRegex(reason, "^the hook for before_tool crashed with " + expected)

    def test_an_interpreters_exit_code_2_is_no_block(self):
        for script, expected in [
            ("#!/bin/sh\nif then fi (\n", "(?i)syntax error"),
            ("#!/bin/bash\nif then fi (\n", "syntax error"),
            ("#!/usr/bin/python3\nimport argparse\nargparse.ArgumentParser().parse_args(['-x'])\n", "unrecognized"),
        ]:
            with self.subTest(script):
                reason = self.run_hook("FAIL", script, witness=BLOCKED)
                self.assertIn("crashed with exit code 2, which the agent takes for a block", reason)
                self.assertRegex(reason, expected)

    def test_a_hook_may_block_with_the_syntax_error_of_a_file_that_it_lints(self):
        script = '#!/bin/sh\nbash -n "$PWD/bad.sh" || exit 2\n'
        self.run_hook("PASS", script, files={"bad.sh": "if then fi ("}, witness=BLOCKED)

    def test_only_a_witness_that_expects_the_exit_excuses_it(self):
        script = "#!/bin/sh\nexit 1\n"
        self.run_hook("PASS", script, witness={"it warns": {"hook": "before_tool", "has": [{"exit": "exit code 1"}]}})
        self.run_hook("FAIL", script, witness={"it ran": {"hook": "before_tool", "count": 1}})

    def test_one_that_is_killed_fails(self):
        self.assertIn("was killed before it exited", self.run_hook("FAIL", "#!/bin/sh\nkill -KILL $PPID\n"))


class EmptyPlugin(Runs):
    def test_is_refused_before_an_agent_starts(self):
        write(self.scratch / "kit/.git", "gitdir: ../.git/modules/kit")
        write(self.scratch / "kit/dist/.gitkeep", "")
        write(self.scratch / "empty.js", "")
        for scenario in ({"plugins": "kit"}, {"extensions": "kit"}, {"extensions": "empty.js"}):
            self.assertEqual(self.qa_lanes("run", self.file(**scenario), "--target", "claude,pi", expect=4), {})
            self.assertIn("is empty, so there is nothing to load", self.output)

    def test_one_that_is_known_only_at_run_time_is_untested(self):
        self.assertIn("is empty", self.one("UNTESTED", files={"kit/.gitkeep": ""}, plugins="${project}/kit"))

    def test_one_with_nothing_that_the_agent_loads_fails(self):
        write(self.scratch / "kit [1]/README.md", "Run the build first.")
        self.assertIn("the agent loads nothing from the plugin", self.one("FAIL", "claude", plugins="kit [1]"))
        write(self.scratch / "kit [1]/commands/tidy.md", "Tidy up.")
        self.one("PASS", "claude", plugins="kit [1]")


class TextOnStdout(Runs):
    def write_server(self, original, replacement):
        source = AWKWARD.read_text().replace('"notes.search", ', "").replace("${long}", "short")
        self.assertIn(original, source)
        return write(self.scratch / "server.mjs", source.replace(original, replacement))

    def test_run_fails_and_quotes_it(self):
        on_call = "console.error(`awkward: called ${params.name}`)"
        on_start = 'console.error("awkward: starting")'
        for original, replacement, expected in [
            (on_start, 'console.log("starting up")', "starting up"),
            (on_call, 'console.log(JSON.stringify({level: "info"}))', '{"level":"info"}'),
            (on_call, 'process.stdout.write("working... ")', "working... {"),
            (on_call, 'setTimeout(() => process.stdout.write("finished"))', "finished"),
        ]:
            with self.subTest(replacement):
                self.write_server(original, replacement)
                reason = self.one("FAIL", mcp={"s": {"command": ["node", "server.mjs"]}}, model=CALLS, timeout=20)
                self.assertRegex(reason, '^the MCP server "s" wrote text that is not JSON-RPC to stdout')
                self.assertIn("log to stderr instead: " + expected, reason)
                self.assertNotIn("UNTESTED (", self.output)

    def test_try_fails_and_quotes_it(self):
        for statement in ('console.log("starting up")', 'process.stdout.write("starting up")'):
            self.write_server('console.error("awkward: starting")', statement)
            records = self.qa_lanes("try", "--mcp", "--", "node", "server.mjs", expect=1)
            self.assertEqual(len(records), 2)
            for record in records.values():
                self.assertRegex(record["reason"], "not JSON-RPC to stdout.*: starting up")


class HttpServer(Runs):
    def run_server(self, outcome, header_bytes):
        command = ["/usr/bin/python3", str(PLUGINS / "close_delimited_server.py"), "${port}", str(header_bytes)]
        witness = {"the call is recorded": {"calls": "s", "contains": "forty-two"}}
        server = {"command": command, "url": "http://127.0.0.1:${port}/mcp"}
        return self.one(outcome, mcp={"s": server}, model=CALLS, witness=witness)

    def test_close_delimited_bodies_and_large_headers_are_recorded(self):
        self.run_server("PASS", 1)
        self.run_server("PASS", 12_000)

    def test_traffic_that_cannot_be_recorded_is_no_failure_of_the_server(self):
        self.assertIn("cannot record the HTTP traffic", self.run_server("UNTESTED", 70_000))


class HarnessErrors(Runs):
    def test_more_output_than_is_kept_leaves_the_outcome_to_the_witnesses(self):
        write(self.scratch / "kit/.claude-plugin/plugin.json", {"name": "kit"})
        model = [{"say": "${env.CHUNK}" * 50}]
        for exists, exit_code in ((False, 0), (True, 1)):
            file = self.file(plugins="kit", model=model, witness={"a file": {"file": "out", "exists": exists}})
            self.qa_lanes("run", file, "--target", "claude", expect=exit_code, CHUNK="word " * 20_000)

    def test_a_write_error_gets_no_advice_about_the_sandbox(self):
        witness = {"kept": {"answer": "last", "snapshot": True}}
        file = self.file(witness=witness)
        write(self.scratch / "snapshots", "a file in place of the directory")
        [record] = self.qa_lanes("run", file, "--update", expect=3).values()
        self.assertIn(str(self.scratch / "snapshots"), record["reason"])
        self.assertNotIn("which the sandbox does not show", json.dumps(record))


main()

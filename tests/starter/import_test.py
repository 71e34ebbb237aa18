"""What `qa-lanes import` must not put into a scenario: calls that never ran, and passwords."""

import json

import yaml
from outside import QA_LANES, main, run, write
from scenario_files import Runs


def make_claude_entries(call_id, command, result, failed):
    call = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}
    yield {"type": "assistant", "message": {"id": "m", "model": "claude", "content": [call]}}
    if result is not None:
        block = {"type": "tool_result", "tool_use_id": call_id, "content": result, "is_error": failed}
        yield {"type": "user", "message": {"content": [block]}}


def make_pi_entries(call_id, command, result, failed):
    call = {"type": "toolCall", "id": call_id, "name": "bash", "arguments": {"command": command}}
    yield {"type": "message", "message": {"role": "assistant", "content": [call]}}
    if result is not None:
        content = [{"type": "text", "text": result}]
        message = {"role": "toolResult", "toolCallId": call_id, "content": content, "isError": failed}
        yield {"type": "message", "message": message}


def make_codex_entries(call_id, command, result, item):
    call = {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": command})}
    yield {"type": "response_item", "payload": call | {"call_id": call_id}}
    if item:
        item = {"type": "CommandExecution", "id": call_id} | item
        yield {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}
    if result is not None:
        output = {"type": "function_call_output", "call_id": call_id, "output": result}
        yield {"type": "response_item", "payload": output}


FORMATS = {
    "claude": ([{"type": "user", "sessionId": "1", "message": {"content": "go"}}], make_claude_entries),
    "pi": (
        [{"type": "session", "id": "1"}, {"type": "message", "message": {"role": "user", "content": "go"}}],
        make_pi_entries,
    ),
    "codex": (
        [
            {"type": "session_meta", "payload": {"id": "1"}},
            {"type": "event_msg", "payload": {"type": "user_message", "message": "go"}},
        ],
        make_codex_entries,
    ),
}


class _Importing(Runs):
    def import_transcript(self, file):
        """Returns the scenario's commands, and keeps the process in `self.imported`."""
        self.imported = run(QA_LANES, "import", file)
        [scenario] = yaml.safe_load(self.imported.stdout)["scenarios"]
        return [step["shell"] for turn in scenario["turns"] for step in turn["model"] if "shell" in step]

    def import_calls(self, agent, calls):
        header, make_entries = FORMATS[agent]
        entries = header + [entry for call in calls for entry in make_entries(*call)]
        return self.import_transcript(
            write(self.scratch / "session.jsonl", "".join(f"{json.dumps(entry)}\n" for entry in entries))
        )


class ImportIncompleteCalls(_Importing):
    def check_results(self, agent, completed, incomplete):
        calls = [(f"ran{index}", f"echo ran {index}", *result) for index, result in enumerate(completed)]
        omitted = [(f"not{index}", f"echo omitted {index}", *result) for index, result in enumerate(incomplete)]
        self.assertEqual(self.import_calls(agent, calls + omitted), [call[1] for call in calls])
        for call in omitted:
            self.assertRegex(self.imported.stderr, f'Left out, because .*: the command "{call[1]}"')

    def test_claude(self):
        self.check_results(
            "claude",
            [("output", False), ("Exit code 1\n2 tests failed", True)],
            [
                ("The user doesn't want to proceed with this tool use.", True),
                ("PreToolUse:Bash hook error: forbidden", True),
                ("Exit code 137\n[Request interrupted by user for tool use]", True),
                ("Exit code 1\nrm: cannot remove 'a': Read-only file system", True),
                (None, False),
            ],
        )

    def test_pi(self):
        self.check_results(
            "pi",
            [("output", False), ("2 tests failed\n\nCommand exited with code 1", True)],
            [("Blocked by the user", True), ("output\n\nCommand aborted", True), (None, False)],
        )

    def test_codex(self):
        self.check_results(
            "codex",
            [
                ("output", {"status": "completed", "exit_code": 0}),
                ("2 tests failed", {"status": "failed", "exit_code": 1}),
                ("Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 0\nOutput:\n", None),
            ],
            [
                ("exec command rejected by user", {"status": "declined", "exit_code": -1}),
                ("exec command rejected by user", None),
                ("aborted by user after 1.0s", {"status": "failed", "exit_code": 130}),
                ("rm: cannot remove 'a': Operation not permitted", {"status": "failed", "exit_code": 1}),
                (None, None),
            ],
        )

    def test_calls_that_share_an_id_are_judged_separately(self):
        calls = [("same", "echo denied", "Blocked", True), ("same", "echo ran", "ran", False)]
        self.assertEqual(self.import_calls("pi", calls), ["echo ran"])

    def test_a_real_agents_failed_command_is_kept(self):
        for target in ("codex", "pi", "claude"):
            with self.subTest(target):
                self.one("PASS", target, model=[{"shell": "echo failing; exit 3"}, {"say": "ok"}])
                [file] = self.evidence.rglob("transcripts/*.jsonl")
                self.assertEqual(self.import_transcript(file), ["echo failing; exit 3"])


class ImportPasswords(_Importing):
    def test_flags_and_configuration_syntax_are_masked(self):
        forms = [
            "mysql -uroot -p{}",
            "tool --password {}",
            "curl -u me:{} https://example.invalid",
            "sshpass -p {} ssh host",
            "echo machine example login me password {} > .netrc",
            "echo 'db:5432:app:me:{}' > .pgpass",
            "git config --global github.token {}",
            "npm config set //registry.example/:_authToken {}",
            "aws configure set aws_secret_access_key {}",
            "echo '<password>{}</password>' > settings.xml",
        ]
        for prefix in ("pw", "long-password-"):
            calls = [(str(index), form.format(f"{prefix}{index}"), "ok", False) for index, form in enumerate(forms)]
            denied = ("denied", f"sshpass -p {prefix}x true", "denied", True)
            self.assertEqual(
                self.import_calls("claude", [*calls, denied]), [form.format("[redacted]") for form in forms]
            )
            self.assertNotIn(prefix, self.imported.output)

    def test_a_password_is_masked_where_a_result_repeats_it(self):
        self.import_calls("claude", [("1", "sshpass -p long-password ssh host", "wrong: long-password", False)])
        self.assertIn("wrong: [redacted]", self.imported.stdout)


main()

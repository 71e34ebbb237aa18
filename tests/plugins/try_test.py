"""qa-lanes try"""

import shutil
import socket

from outside import QA_LANES, main, run, write
from scenario_files import AWKWARD, Runs

AGENT = "Try.AgentReachesTheServer/codex"
ALONE = "Try.ServerFitsTheProviders"


class Try(Runs):
    def setUp(self):
        super().setUp()
        # Without the names that a provider would refuse.
        text = AWKWARD.read_text().replace('"notes.search", ', "").replace("${long}", "short")
        self.server = write(self.scratch / "server.mjs", text)

    def calls_at_the_server(self):
        timelines = "".join(file.read_text() for file in self.evidence.rglob("timeline.jsonl"))
        return {name for name in ("get-sum", "secret", "picture") if f"awkward: called {name}" in timelines}

    def test_reaches_each_tool_and_calls_none(self):
        self.qa_lanes("try", "--target", "codex,pi-direct", "--name", "my-own", "--mcp", "--", "node", "server.mjs")
        self.assertRegex(self.output, r"get-sum +yes +mcp__my_own__get_sum, through exec\n")
        self.assertRegex(self.output, r"get-sum +yes +mcp__my_own__get_sum\n")
        self.assertRegex(
            self.output,
            r"pi-direct .*\n  connects +yes\n  adds to a request +\d{3,} bytes.*\n  ends with the agent +yes",
        )
        self.assertIn("None of the four providers would refuse any of its 8 tools", self.output)
        self.assertEqual(self.calls_at_the_server(), set())

    def test_calls_the_one_that_it_is_told_to(self):
        self.qa_lanes(
            "try", "--mcp", "--call", "secret={}", "--env", "OWN_WORD", "--", "node", "server.mjs", OWN_WORD="plum"
        )
        self.assertRegex(self.output, r"secret +yes .* it is plum\n")
        self.assertEqual(self.calls_at_the_server(), {"secret"})

    def test_says_which_provider_would_refuse_a_tool(self):
        shutil.copy(AWKWARD, self.server)
        records = self.qa_lanes("try", "--mcp", "--", "node", "server.mjs", expect=1)
        self.assertEqual({name: record["outcome"] for name, record in records.items()}, {ALONE: "FAIL", AGENT: "PASS"})
        self.assertRegex(self.output, r"anthropic\.tool_name_pattern .*notes\.search")

    def test_says_that_a_server_does_not_connect(self):
        records = self.qa_lanes("try", "--mcp", "--", "node", "server.mjs", "crash", expect=1)
        for record in records.values():
            self.assertIn("no database", record["reason"])

    def test_says_that_a_server_outlives_its_agent(self):
        self.qa_lanes("try", "--target", "gemini", "--mcp", "--", "node", "server.mjs", "linger", expect=1)
        self.assertRegex(self.output, r"ends with the agent +no\n")

    def test_starts_it_in_this_folder_and_keeps_its_key_to_itself(self):
        write(self.scratch / "package.json", {"main": "server.mjs"})
        self.qa_lanes("try", "--mcp", "--", "node", ".", "--api-key", "hunter2-hunter2", "--token=hunter2-again")
        run("grep", "-r", "hunter2", self.evidence, expect=1)

    def test_works_from_a_folder_that_cannot_be_shown(self):
        run(
            QA_LANES,
            "try",
            "--mcp",
            "--",
            "node",
            self.server,
            cwd="/var/tmp",
            QA_TARGETS="codex",
            QA_EVIDENCE_DIR=self.scratch / "evidence",
        )

    def test_online_gives_it_this_machines_network(self):
        with socket.create_server(("127.0.0.1", 0)) as service:
            port = service.getsockname()[1]
            self.server.write_text(
                f'(await import("node:net")).connect({port}, "127.0.0.1").unref();\n' + self.server.read_text()
            )
            records = self.qa_lanes("try", "--online", "--mcp", "--", "node", "server.mjs")
        self.assertEqual(records[AGENT]["isolation"]["network"], "host")

    def test_refuses_what_is_mistyped(self):
        for arguments, code, message in [
            (["--call", "get_sum"], 3, 'did you mean "get-sum"'),
            (["--call", "get-sum=[1]"], 4, "must be a JSON object"),
            (["--env", "UNSET_HERE"], 4, "that variable is not set"),
        ]:
            self.qa_lanes("try", "--mcp", *arguments, "--", "node", "server.mjs", expect=code)
            self.assertIn(message, self.output)
        self.qa_lanes("try", "--mcp", "--", "node", "sever.mjs", expect=3)
        self.assertIn("sever.mjs, which does not exist", self.output)


main()

"""What goes wrong with a server, a hook or a snapshot is told apart, and never green."""

from outside import BUILD, ctest_tests, main, outcomes, run, write
from scenario_files import AWKWARD, Runs

CALLS = [{"mcp": {"server": "s", "tool": "get-sum"}}, {"say": "ok"}]


class WatchedServer(Runs):
    def server(self, outcome, *command, target="pi", **more):
        return self.one(outcome, target, mcp={"s": {"command": [str(word) for word in command]} | more})

    def test_frames_and_stderr_are_on_the_timeline_without_secrets(self):
        server = {
            "command": ["node", str(AWKWARD), "--api-key", "hunter2-in-a-flag"],
            "env": {"OWN_WORD": "hunter2-hunter2", "API_KEY": "hunter2-hunter2"},
        }
        self.one("PASS", mcp={"s": server}, model=[{"mcp": {"server": "s", "tool": "secret"}}, {"say": "ok"}])
        events = self.timeline("mcp:s")
        self.assertEqual({event["kind"] for event in events}, {"start", "sent", "received", "stderr", "exit"})
        self.assertIn("it is [redacted]", str(events))
        run("grep", "-r", "hunter2", self.evidence, expect=1)

    def test_a_healthy_server_that_is_never_called_passes(self):
        self.server(
            "PASS", "sh", "-c", f"timeout 1 tail -f /dev/null; exec {self.node()} {AWKWARD}", str(AWKWARD), self.node()
        )

    def node(self):
        return run("sh", "-c", "command -v node").stdout.strip()

    def test_a_crash_fails_with_its_stderr_though_no_tool_is_called(self):
        self.assertRegex(
            self.server("FAIL", "node", AWKWARD, "crash"),
            r'(?s)^the MCP server "s" never connected: it ended before it had answered'
            r".*\nits stderr: .*Error: no database",
        )

    def test_one_that_fails_to_list_its_tools_fails(self):
        self.assertIn("Error: no database", self.server("FAIL", "node", AWKWARD, "late crash"))
        self.assertIn("it refused tools/list", self.server("FAIL", "node", AWKWARD, "unlisted"))

    def test_a_wrong_path_is_the_scenarios_slip(self):
        self.assertRegex(
            self.server("UNTESTED", "node", "${project}/index.js"), r"names \S+/index.js, which does not exist"
        )

    def test_a_tool_that_it_does_not_have_never_counts_as_a_refusal(self):
        for tool, outcome, hint in [
            ("get_sum", "UNTESTED", 'did you mean "get-sum"'),
            ("other", "FAIL", "it has: get-sum"),
        ]:
            reason = self.one(
                outcome,
                mcp={"s": {"command": ["node", str(AWKWARD)]}},
                model=[{"mcp": {"server": "s", "tool": tool}}, {"say": "ok"}],
                witness={"refused": {"result": 0, "failed": True}},
            )
            self.assertIn(f'has no tool "{tool}"; {hint}', reason)

    def test_it_can_start_in_a_folder_of_its_own(self):
        write(self.scratch / "package/index.mjs", AWKWARD.read_text())
        write(self.scratch / "package/package.json", {"main": "index.mjs"})
        self.one("PASS", mcp={"s": {"command": ["node", "."], "cwd": "package"}}, model=CALLS)
        self.one("PASS", mcp={"s": {"command": ["node", "./package"]}}, model=CALLS)

    def test_a_shim_stands_for_what_its_manager_chooses(self):
        write(self.scratch / ".anyenv/shims/runtime", "#!/bin/sh\nexit 9\n", executable=True)
        file = self.file(mcp={"s": {"command": ["runtime", str(AWKWARD)]}}, model=CALLS)
        path = f"{self.scratch}/.anyenv/shims:/usr/bin:/bin"
        self.qa_lanes("run", file, PATH=path, expect=3)
        self.assertIn("is a shim, and `anyenv which` does not say of what", self.output)
        write(self.scratch / ".anyenv/bin/anyenv", f"#!/bin/sh\necho {self.node()}\n", executable=True)
        self.qa_lanes("run", file, PATH=path)

    def test_a_missing_program_is_the_scenarios_slip(self):
        self.assertEqual(
            self.server("UNTESTED", "no-such-runtime"),
            'the MCP server "s" cannot start: no-such-runtime is not on the PATH',
        )
        write(self.scratch / "server.js", "")
        self.assertIn("is not executable", self.server("UNTESTED", "./server.js"))

    def test_a_missing_interpreter_is_named(self):
        write(self.scratch / "server", "#!/no/such/runtime\n", executable=True)
        self.assertIn("it cannot be run: its interpreter does not exist", self.server("FAIL", "./server"))

    def test_an_interpreter_is_found_on_the_callers_path(self):
        write(self.scratch / "tools/my-runtime", f"#!/bin/sh\nexec {self.node()} {AWKWARD}\n", executable=True)
        write(self.scratch / "server", "#!/usr/bin/env my-runtime\n", executable=True)
        file = self.file(mcp={"s": {"command": "./server"}}, model=CALLS)
        self.qa_lanes("run", file, PATH=f"{self.scratch}/tools:/usr/bin:/bin")

    def test_one_that_never_answers_fails(self):
        file = self.file(mcp={"s": {"command": ["node", str(AWKWARD), "mute"]}})
        [record] = self.qa_lanes("run", file, "--target", "pi", expect=1, QA_TIMEOUT_SCALE=0.5).values()
        self.assertIn("never connected: it did not answer", record["reason"])

    def test_an_answer_that_the_sdk_refuses_is_named(self):
        answer = '{"jsonrpc":"2.0","id":%s,"result":{"protocolVersion":"1999-01-01"}}'
        script = f"""while read -r line; do
            [[ $line =~ \\"id\\":([0-9]+) ]] && printf '{answer}\\n' "$${{BASH_REMATCH[1]}}"; done"""
        self.assertIn("the official SDK refuses its answer to initialize", self.server("FAIL", "bash", "-c", script))

    def test_over_http_a_crash_and_a_wrong_path_are_told_apart(self):
        url = "http://127.0.0.1:${port}/mcp"
        self.assertIn("Error: no database", self.server("FAIL", "node", AWKWARD, "crash", url=url))
        refuses = "require('http').createServer((_, reply) => reply.writeHead(404).end()).listen(${port}, '127.0.0.1')"
        self.assertIn(
            "it answered POST /mcp with HTTP 404", self.server("FAIL", "node", "-e", refuses, url=url, target="codex")
        )


class WatchedHook(Runs):
    def test_one_that_the_agent_skips_fails(self):
        write(
            self.scratch / "targets/wary/target.json", {"extends": "codex", "capabilities": {"hook": {"flags": None}}}
        )
        file = self.file(hooks={"prompt": "true"})
        records = self.qa_lanes("run", file, "--target", "wary", expect=1, QA_TARGET_PATH=self.scratch / "targets")
        self.assertRegex(records["S.One/wary"]["reason"], "^the agent did not run the hook for prompt")

    def test_a_missing_script_does_not_count_as_a_refusal(self):
        hooks = {"before_tool": ["/usr/bin/python3", "${project}/guard.py"]}
        witness = {"it is blocked": {"file": "made", "exists": False}}
        reason = self.one("UNTESTED", hooks=hooks, model=[{"shell": "touch made"}, {"say": "ok"}], witness=witness)
        self.assertIn("guard.py, which does not exist", reason)

    def test_one_whose_moment_never_comes_is_untested(self):
        self.assertIn("the hook for before_tool was never due", self.one("UNTESTED", hooks={"before_tool": "true"}))

    def test_one_that_cannot_be_run_fails(self):
        write(self.scratch / "guard", "#!/no/such/runtime\n", executable=True)
        self.assertIn("cannot be run: its interpreter does not exist", self.one("FAIL", hooks={"prompt": "./guard"}))


class LastWords(Runs):
    def test_a_failure_prints_the_last_tool_result_and_the_agents_stderr(self):
        self.one("FAIL", model=[{"shell": "echo forty-two"}, {"say": "something else"}])
        self.assertRegex(self.output, r"the last tool result: [^:]*\n(.*\n)*forty-two\n  the agent's stderr: \w")


class Snapshots(Runs):
    def test_is_missing_then_written_then_kept_then_differs(self):
        witness = {"the system prompt": {"sent": "system", "snapshot": True}}
        skill = write(self.scratch / "tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies up.\n---\nTidy.\n")
        file = self.file(skills="tidy", witness=witness)
        both = {"QA_TARGETS": "codex,pi"}
        self.assertIn("there is no snapshot", self.qa_lanes("run", file, expect=3, **both)["S.One/pi"]["reason"])
        self.assertFalse((self.scratch / "snapshots").exists())
        self.qa_lanes("run", file, "--update", **both)
        stored = self.scratch / "snapshots/S.One.pi.the-system-prompt.txt"
        self.assertIn(f"wrote the snapshot {stored}", self.output)
        run("grep", "-r", "-e", "qa-sandbox", "-e", self.scratch, self.scratch / "snapshots", expect=1)
        stored.write_bytes(b"\xef\xbb\xbf" + stored.read_bytes().replace(b"\n", b"\r\n"))
        self.qa_lanes("run", file, **both)
        skill.write_text(skill.read_text().replace("Tidies up", "Cleans up"))
        record = self.qa_lanes("run", file, "--target", "pi", expect=1)["S.One/pi"]
        self.assertRegex(record["reason"], r"\n- .*Tidies up.*\n\+ .*Cleans up.*\n  To accept that")

    def test_names_that_differ_in_a_sign_have_files_of_their_own(self):
        witness = {"size > 1": {"answer": "last", "snapshot": True}, "size < 1": {"sent": "prompts", "snapshot": True}}
        self.qa_lanes("run", self.file(witness=witness), "--update")
        self.assertEqual(len(list(self.scratch.glob("snapshots/*"))), 2)

    def test_update_writes_nothing_for_a_scenario_that_fails(self):
        witness = {"kept": {"answer": "last", "snapshot": True}, "wrong": {"answer": "last", "equals": "no"}}
        self.qa_lanes("run", self.file(witness=witness), "--update", expect=1)
        self.assertFalse((self.scratch / "snapshots").exists())


class UnderCMake(Runs):
    def test_yaml_and_cpp_scenarios_share_a_lane(self):
        tests = ctest_tests(BUILD, "-L", "^loaded$", QA_WITH="loaded")
        self.assertEqual(tests["Hooks.AHookBlocksACall/control/codex"]["LABELS"], ["loaded", "on:codex"])
        run(BUILD / "bin/lane_loaded", QA_WITH="loaded", QA_EVIDENCE_DIR=self.scratch)
        self.assertEqual(outcomes(self.scratch), {name: "PASS" for name in tests if name != "qa-lanes.verdict"})
        self.assertEqual(len(tests), 7)

    def test_a_cpp_check_does_not_pass_on_nothing(self):
        for check, message in [("text", "that call failed"), ("raw", "that call failed"), ("path", "taken literally")]:
            variables = {"QA_WITH": "loaded", "QA_EVIDENCE_DIR": self.scratch / check, "TEST_CHECK": check}
            done = run(BUILD / "bin/lane_loaded", "--gtest_filter=*NegativeChecks*", expect=3, **variables)
            self.assertIn(message, done.stdout)

    def test_a_cpp_snapshot_shows_its_difference(self):
        variables = {"QA_WITH": "loaded", "QA_EVIDENCE_DIR": self.scratch, "TEST_MORE": "x"}
        done = run(BUILD / "bin/lane_loaded", "--gtest_filter=*Snapshot", expect=1, **variables)
        self.assertIn('-   "more": "",\n+   "more": "x",', done.stdout)


main()

"""Script files as users save them, and qa-mock validate."""

import json

from mock_server import QA_MOCK, MockServer, call, say, tool
from outside import Case, main, run, write


class MockScriptFiles(Case):
    def test_a_script_saved_on_windows(self):
        file = self.scratch / "my script.json"
        file.write_bytes(
            json.dumps([say("grüß")], indent=2, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig")
        )
        self.assertEqual(MockServer(self, "serve", "--script", file).chat()["content"], "grüß")

    def test_a_wrong_one_is_refused_with_the_place(self):
        twice = {"conversations": [{"name": "a", "steps": []}] * 2}
        for script, message in [
            ('[\n{"type": "text",, }]', "line 2, column 17"),
            ([say("a"), say("b", delay=5)], "at /1.*delay"),
            ({"conversations": [{"steps": [{"type": "txet"}]}]}, "at /conversations/0/steps/0/type.*tool_call"),
            ([{"type": "text"}], 'at /0: a text step needs "text"'),
            ([{"type": "error"}], 'at /0: an error step needs "status"'),
            ([{"type": "tool_call"}], 'at /0: .*"name" or "calls"'),
            ([say("a", status=500)], 'at /0: "status" has no meaning'),
            ([say("a", after="my gate")], "at /0/after: a gate's name"),
            ([say("a", capture={"id": "("})], "at /0/capture/id: bad pattern"),
            ([say("a", headers={"x": "1\r\ny: 2"})], "at /0/headers"),
            ([say("a", repeat=True), say("b")], "at /0: it repeats for ever"),
            (twice, 'at /conversations/1: an earlier conversation is named "a"'),
            ([say("a", at_most=3)], 'at /0: "at_most" has no meaning'),
            ({"waive": ["chat.tool_cuont"], "conversations": []}, 'at /waive/0: .*"chat.tool_count"'),
            ({"probes": [{"method": "HEAD", "path": "x"}], "conversations": []}, "at /probes/0: a probe is"),
            ({"schema": 2, "conversations": []}, "upgrade it"),
        ]:
            file = write(self.scratch / "wrong.json", script)
            for command in [["validate", file], ["serve", "--script", file]]:
                with self.subTest(script=script, command=command[0]):
                    done = run(QA_MOCK, *command, expect=4)
                    self.assertRegex(done.stderr, f"(?s)wrong.json.*{message}")
                    self.assertEqual(done.stdout, "")

    def test_a_port_in_use_is_named(self):
        taken = MockServer.following(self, []).port
        done = run(QA_MOCK, "serve", "--script", write(self.scratch / "s.json", []), "--port", taken, expect=4)
        self.assertRegex(done.stderr, f"{taken}.*in use")

    def test_steps_are_judged_against_the_tools_of_a_journal(self):
        journal = self.scratch / "journal.jsonl"
        server = MockServer.following(self, [say("a")], "--journal", journal)
        server.chat(tools=[tool("bash", command="string")])
        server.stop()
        good = write(self.scratch / "good.json", [call("bash", {"command": "ls"})])
        self.assertIn("valid", run(QA_MOCK, "validate", good, "--journal", journal).stdout)
        bad = write(
            self.scratch / "bad.json",
            {
                "conversations": [
                    {"name": "idle", "match": {"model": "other"}, "steps": []},
                    {"steps": [call("bash", {"cmd": "ls"}), call("edit", {})]},
                ]
            },
        )
        self.assertRegex(
            run(QA_MOCK, "validate", bad, "--journal", journal, expect=1).stdout,
            '"idle" gets no request.*\n.*step 1: .*does not fit.*\n.*step 2: .*does not offer',
        )
        self.assertIn("no request", run(QA_MOCK, "validate", good, "--journal", write(journal, ""), expect=4).stderr)

    def test_a_timeline_that_stores_its_tools_once_is_read_whole(self):
        def request(model, offered, **more):
            body = {"model": model, "messages": [{"role": "user", "content": "hi"}], "tools": [offered]}
            return json.dumps({"kind": "request", "detail": {"path": "/v1/chat/completions", "body": body}} | more)

        first = request("one", tool("bash", command="string"), first={"/body/tools/0": 1})
        again = request("two", None, again={"/body/tools/0": 1}, schema=2)
        steps = [call("bash", {"command": "ls"})]
        script = write(self.scratch / "s.json", {"conversations": [{"match": {"model": "two"}, "steps": steps}]})
        run(QA_MOCK, "validate", script, "--journal", write(self.scratch / "whole", f"{first}\n{again}"))
        done = run(QA_MOCK, "validate", script, "--journal", write(self.scratch / "cut", again), expect=4)
        self.assertIn("cut:1: no earlier line holds its part /body/tools/0", done.stderr)


if __name__ == "__main__":
    main()

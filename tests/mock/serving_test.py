"""What qa-mock serve does with a good script."""

import http.client
import json
import re
import resource
from pathlib import Path

from mock_server import CHAT, MockServer, call, chat_body, say, tool
from outside import Case, main

BASH = [tool("bash", command="string")]


class MockMatching(Case):
    def test_the_first_line_is_a_loopback_url(self):
        server = MockServer.following(self, [])
        self.assertRegex(server.first_line, r'^\{"url": "http://127\.0\.0\.1:\d+"\}\n$')
        self.assertEqual(server.stop(), (0, ""))

    def test_each_term_picks_its_conversation(self):
        system = [{"role": "system", "content": "be brief"}]
        later = [{"role": "assistant", "content": "ok"}, {"role": "user", "content": "then this"}]
        cases = [
            ({"first_prompt": "alpha"}, {"prompt": "say alpha"}),
            ({"last_prompt": "then"}, {"history": later}),
            ({"system": "brief"}, {"history": system}),
            ({"model": "small"}, {"model": "small"}),
            ({"tools": ["bash"]}, {"tools": BASH}),
            ({"headers": {"X-Role": "child"}}, {"headers": {"x-role": "child"}}),
        ]
        server = MockServer.following(
            self, {"conversations": [{"match": match, "steps": [say(str(match))]} for match, _ in cases]}
        )
        for match, request in reversed(cases):
            self.assertEqual(server.chat(**request)["content"], str(match))
        self.assertEqual(server.stop(), (0, ""))

    def test_a_capture_carries_an_id_into_a_call(self):
        server = MockServer.following(self, [call("bash", {"command": "kill ${job}"}, capture={"job": r"job (\d+)"})])
        arguments = server.chat("job 17, then job 42", tools=BASH)["tool_calls"][0]["function"]["arguments"]
        self.assertEqual(json.loads(arguments), {"command": "kill 42"})

    def test_until_answers_up_to_its_condition(self):
        server = MockServer.following(self, [say("wait", until={"mentions": "ready"}), say("go")])
        self.assertEqual([server.chat(each)["content"] for each in ["a", "b", "ready"]], ["wait", "wait", "go"])


class MockStrictness(Case):
    def assert_violated(self, script, message, **request):
        server = MockServer.following(self, script)
        self.assertRegex(server.chat(**request), message)
        code, errors = server.stop()
        self.assertEqual(code, 1)
        self.assertRegex(errors, message)

    def test_an_unmatched_request_shows_the_nearest_miss(self):
        self.assert_violated(
            {
                "conversations": [
                    {"name": "far", "match": {"first_prompt": "x", "model": "y"}, "steps": []},
                    {"name": "near", "match": {"first_prompt": "hi", "model": "y"}, "steps": []},
                ]
            },
            'nearest miss is "near".*"y"',
        )

    def test_an_exhausted_script(self):
        self.assert_violated([], "has used all its 0 steps")

    def test_a_tool_that_is_not_offered(self):
        self.assert_violated(
            [call("edit", {})], "calls edit, which the request does not offer; it offers: bash", tools=BASH
        )

    def test_arguments_that_do_not_fit(self):
        self.assert_violated([call("bash", {"command": 1})], "does not fit the tool's schema at /command", tools=BASH)

    def test_a_malformed_schema_is_applied_as_far_as_it_can_be(self):
        odd = tool("bash", command="string", count="int")
        odd["function"]["parameters"]["properties"] |= {"a": {"pattern": "("}, "b": {"required": True}}
        arguments = {"command": "ls", "count": 1, "a": "x", "b": {}}
        server = MockServer.following(self, [call("bash", arguments), call("bash", arguments | {"command": 1})])
        self.assertIn("tool_calls", server.chat(tools=[odd]))
        self.assertIn("schema at /command", server.chat(tools=[odd]))
        notes = [each["summary"] for each in server.control("journal")["entries"] if each["kind"] == "note"]
        self.assertRegex(notes[0], r'could not be applied: "required".*the pattern "\(".*the type "int"')

    def test_a_script_file_caps_a_loop_and_allows_a_probe(self):
        server = MockServer.following(
            self,
            {
                "probes": [{"method": "HEAD", "path": "/api/hello"}],
                "conversations": [{"steps": [say("wait", until={"mentions": "ready"}, at_most=1)]}],
            },
        )
        self.assertEqual(server.ask("/api/hello", method="HEAD").status, 200)
        self.assertEqual(server.chat()["content"], "wait")
        self.assertIn('never came: request mentions "ready"', server.chat())

    def test_a_result_that_answers_no_call(self):
        self.assert_violated(
            [say("a")], "which no earlier call has", history=[{"role": "tool", "tool_call_id": "c9", "content": "x"}]
        )

    def test_a_capture_that_finds_nothing(self):
        self.assert_violated([say("${id}", capture={"id": "job (.)"})], "no match of the capture")

    def test_an_unused_step(self):
        code, errors = MockServer.following(self, [say("a"), say("b", optional=True)]).stop()
        self.assertEqual((code, re.findall(r"never used step \d", errors)), (1, ["never used step 1"]))

    def test_a_step_waives_both_checks_and_a_script_a_whole_kind(self):
        server = MockServer.following(
            self, {"allow": ["exhausted_script"], "conversations": [{"steps": [call("edit", {}, unchecked=True)]}]}
        )
        message = server.chat(history=[{"role": "tool", "tool_call_id": "c9", "content": "x"}])
        self.assertEqual(message["tool_calls"][0]["function"]["name"], "edit")
        self.assertIn("has used all", server.chat())
        self.assertEqual(server.stop(), (0, ""))


class MockControl(Case):
    def test_the_journal_has_each_exchange_and_no_key(self):
        server = MockServer.following(self, [say("pong")], "--journal", self.scratch / "journal")
        server.chat("ping", headers={"authorization": "Bearer sk-sentinel-1234"})
        journal = server.control("journal")
        self.assertEqual([each["kind"] for each in journal["entries"]], ["request", "reply"])
        self.assertEqual(journal["entries"][0]["detail"]["body"], chat_body("ping"))
        self.assertEqual(server.control("journal/1")["entries"], journal["entries"][1:])
        self.assertEqual(server.control("status"), {"requests": 1, "violations": [], "unused_steps": []})
        stored = (self.scratch / "journal").read_text()
        self.assertEqual([json.loads(line) for line in stored.splitlines()], journal["entries"])
        self.assertNotIn("sentinel", stored)

    def test_a_journal_that_cannot_be_written_is_an_error(self):
        server = MockServer.following(self, [say("pong")], "--journal", "/dev/full")
        server.chat()
        self.assertEqual(server.stop(), (4, "qa-mock: could not write all of /dev/full\n"))

    def test_unknown_routes_and_gates_are_named(self):
        server = MockServer.following(self, [])
        self.assertIn("GET status", server.control("nothing")["error"]["message"])
        self.assertIn('no gate "g"', server.control("gates/g/open", "POST")["error"]["message"])

    def test_a_thousand_streams_are_held_and_released(self):
        resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
        server = MockServer.following(self, [say("abcd", paused_at="g", repeat=True)])
        streams = [server.send(CHAT, chat_body(stream=True)) for _ in range(1000)]
        self.assertEqual(server.control("gates/g/held/1000"), {"held": 1000, "arrivals": 1000, "abandoned": 0})
        server.control("gates/g/open", "POST")
        for stream in streams:
            self.assertTrue(stream.getresponse().read().endswith(b"data: [DONE]\n\n"))
            stream.close()

    def test_memory_stays_flat_under_a_repeated_step(self):
        server = MockServer.following(self, [say("pong", repeat=True)])
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        body = json.dumps(chat_body("x" * 30000))

        def kilobytes_after(requests):
            for _ in range(requests):
                connection.request("POST", CHAT, body)
                connection.getresponse().read()
            return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])

        settled = kilobytes_after(1000)
        self.assertLess(kilobytes_after(3000) - settled, 2000)
        connection.close()
        self.assertGreater(server.control("journal")["forgotten"], 0)


class MockFaults(Case):
    def stream(self, fault):
        return MockServer.following(self, [say("abcd", fault=fault)]).ask(CHAT, chat_body(stream=True)).text

    def test_each_broken_stream_has_half_of_the_text_and_no_end(self):
        for fault, last in [("truncate", '"ab"'), ("malformed_event", "{not json"), ("error_event", '"server_error"')]:
            with self.subTest(fault):
                self.assertIn(last, self.stream(fault).strip().splitlines()[-1])

    def test_a_reset(self):
        self.assertRaises((ConnectionResetError, http.client.IncompleteRead), self.stream, "reset")

    def test_slices_add_up(self):
        self.assertRegex(self.stream("slice_bytes"), r'(?s)"ab".*"cd".*\[DONE\]')


if __name__ == "__main__":
    main()

"""Cassettes never lie: what is recorded from servers of all habits, and when a replay refuses."""

import http.server
import json
import threading

from mock_server import CHAT, QA_MOCK, MockServer, call, chat_body, say, tool
from outside import Case, main, run, write

RESPONSES, ANTHROPIC, GEMINI = "/v1/responses", "/v1/messages", "/v1beta/models/m:streamGenerateContent?alt=sse"
OWN_TOOLS = [{"type": "tool_search", "execution": "client"}, {"type": "custom", "name": "free"}, {"type": "shell"}]
BODIES = {
    CHAT: chat_body(stream=True, tools=[{"type": "custom", "custom": {"name": "free"}}]),
    RESPONSES: {"input": "hi", "stream": True, "tools": OWN_TOOLS},
    ANTHROPIC: chat_body(stream=True, max_tokens=9),
    GEMINI: {"contents": [{"parts": [{"text": "hi"}]}]},
}
SECRET = "sentinel-Zq81-value"


def events(*all_of_them, end="\n\n"):
    return "".join(f"data: {json.dumps(each)}{end}" for each in all_of_them)


def deltas(*all_of_them, finish="stop", **more):
    last = {"choices": [{"delta": {}, "finish_reason": finish}]}
    return events(*({"choices": [{"delta": each}]} for each in all_of_them), last, **more)


def piece(arguments, name=None, **more):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}} | more]}


def output(*items):
    return events({"type": "response.completed", "response": {"status": "completed", "output": items}})


def blocks(*all_of_them, stop="end_turn"):
    starts = ({"index": index, "content_block": each} for index, each in enumerate(all_of_them))
    return events(*starts, {"type": "message_delta", "delta": {"stop_reason": stop}})


def parts(*all_of_them, finish="STOP"):
    return events({"candidates": [{"content": {"parts": all_of_them}, "finishReason": finish}]})


def calls(*pairs):
    return {"type": "tool_call", "calls": [{"name": name, "arguments": arguments} for name, arguments in pairs]}


class _Taping(Case):
    def setUp(self):
        super().setUp()
        self.cassette = self.scratch / "tape.json"

    def upstream(self, *answers):
        """Each answer is a status, headers, and pieces: text to send, or an event to wait for."""
        left, self.asked = list(answers), []
        asked = self.asked

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["content-length"]))
                asked.append((self.path, self.headers))
                status, headers, *pieces = left.pop(0)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for each in pieces:
                    self.wfile.write(each.encode()) if isinstance(each, str) else each.wait(90)

            def log_message(self, *_):
                pass

        server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    def recorder(self, url, *more, **variables):
        return MockServer(self, "record", "--cassette", self.cassette, "--upstream", url, *more, **variables)

    def record(self, steps, *requests, **variables):
        recorder = self.recorder(MockServer.following(self, steps).url, **variables)
        for request in requests:
            self.assertIsInstance(recorder.chat(**request), dict)
        self.assertEqual(recorder.stop(), (0, ""))

    def replay(self, **variables):
        return MockServer(self, "serve", "--cassette", self.cassette, **variables)

    def steps(self):
        return [each["step"] for each in json.loads(self.cassette.read_text())["conversations"][0]["exchanges"]]


class MockRecording(_Taping):
    def through(self, path, stream):
        recorder = self.recorder(self.upstream((200, {}, stream)))
        passed_on = recorder.ask(path, BODIES[path]).text
        code, errors = recorder.stop()
        self.assertTrue(code != 0 or passed_on == stream, passed_on)
        return code, errors

    def test_only_a_cassette_is_replaced(self):
        link = self.scratch / "link.json"
        link.symlink_to(write(self.scratch / "package.json", {"name": "the user's"}))
        for file in (link, link.resolve()):
            arguments = ("record", "--cassette", file, "--upstream", self.upstream())
            self.assertIn("is not a cassette", run(QA_MOCK, *arguments, expect=4).stderr)
        self.assertEqual(json.loads(link.read_text()), {"name": "the user's"})
        for text in ("first", "second"):
            self.record([say(text)], {})
        self.assertEqual(self.steps()[0]["text"], "second")

    def test_what_servers_stream_is_kept_and_a_replay_says_the_same(self):
        two = calls(("a", {"n": 1}), ("b", {}))
        refusal = say("No.", finish="refusal")
        search = {"type": "tool_search_call", "call_id": "c", "execution": "client", "arguments": {"query": "q"}}
        custom = {"tool_calls": [{"index": 0, "id": "x", "custom": {"name": "free", "input": "{ }"}}]}
        for path, stream, step in [
            (CHAT, ": hello\r\n\r\n" + deltas({"content": "a"}, {"content": "b"}, end="\r\n\r\n"), say("ab")),
            (CHAT, 'data: {"choices":\ndata: [{"delta": {"content": "a"}}]}\n\n' + deltas(end="\n"), say("a")),
            (CHAT, deltas({"content": [{"type": "text", "text": "a"}]}), say("a")),
            (CHAT, deltas(piece('{"n"', "a", index=1), piece("{}", "b", index=2), piece(":1}", index=1)), two),
            (CHAT, deltas(piece('{"n":1}', "a", index=0, id="x"), piece("{}", "b", index=0, id="y")), two),
            (CHAT, deltas(piece('{"n"', "a"), piece(":1}"), piece("{}", "b")), two),
            (CHAT, deltas(piece({"n": 1}, "a", index=0), piece("", "b", index=1)), two),
            (CHAT, deltas(custom), calls(("free", "{ }"))),
            (CHAT, deltas({"refusal": "No."}), refusal),
            (RESPONSES, output(search), calls(("tool_search", {"query": "q"}))),
            (RESPONSES, output({"type": "custom_tool_call", "name": "free", "input": "{ }"}), calls(("free", "{ }"))),
            (RESPONSES, output({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}), refusal),
            (ANTHROPIC, blocks({"type": "text", "text": "No."}, stop="refusal"), refusal),
        ]:
            with self.subTest(stream):
                self.assertEqual(self.through(path, stream), (0, ""))
                self.assertEqual(self.steps(), [step])
                self.assertEqual(self.through(path, self.replay().ask(path, BODIES[path]).text), (0, ""))
                self.assertEqual({key: self.steps()[0][key] for key in step}, step)

    def test_what_cannot_be_kept_is_refused_by_name(self):
        message = {"type": "message", "content": [{"type": "output_text", "text": "a"}]}
        for path, stream, name in [
            (ANTHROPIC, blocks({"type": "server_tool_use", "name": "web_search"}), "server_tool_use"),
            (ANTHROPIC, blocks({"type": "text", "text": "a"}, stop="pause_turn"), "pause_turn"),
            (ANTHROPIC, blocks({"type": "tool_use", "name": "a"}, {"type": "text", "text": "b"}), "text after a call"),
            (RESPONSES, output({"type": "web_search_call"}), "web_search_call"),
            (RESPONSES, output(message, message), "a second text"),
            (RESPONSES, output({"type": "custom_tool_call", "name": "other", "input": "a"}), "another form"),
            (RESPONSES, events({"type": "response.output_text.delta", "delta": "a"}) + output(), "deltas"),
            (CHAT, deltas({"audio": {"id": "a"}}), "audio"),
            (CHAT, events({"choices": [{"index": 1, "delta": {}}]}) + deltas(), "a second choice"),
            (CHAT, events({"error": {"message": "overloaded"}}) + deltas(), "overloaded"),
            (CHAT, "data: {broken\n\n" + deltas(), "not JSON"),
            (CHAT, events({"choices": [{"delta": {"content": "a"}}]}), "no whole reply"),
            (GEMINI, parts({"executableCode": {"code": "1"}}), "executableCode"),
            (GEMINI, parts(finish="MALFORMED_FUNCTION_CALL"), "MALFORMED_FUNCTION_CALL"),
        ]:
            with self.subTest(name):
                code, errors = self.through(path, stream)
                self.assertEqual((code, self.cassette.exists()), (3, False))
                self.assertIn(name, errors)

    def test_a_stream_is_passed_on_as_it_arrives(self):
        read = threading.Event()
        first = events({"choices": [{"delta": {"content": "early"}}]})
        recorder = self.recorder(self.upstream((200, {}, first, read, deltas({"content": " late"}))))
        self.addCleanup(read.set)
        connection = recorder.send(CHAT, BODIES[CHAT])
        response = connection.getresponse()
        self.assertIn(b"early", response.readline())
        read.set()
        self.assertIn(b"late", response.read())
        connection.close()
        self.assertEqual((recorder.stop(), self.steps()), ((0, ""), [say("early late")]))

    def test_a_rate_limit_is_passed_on_and_spoils_the_recording_unless_a_retry_succeeds(self):
        limited = (429, {"Retry-After": "7"}, '{"error": {"message": "slow down"}}')
        url = self.upstream(limited, limited, (200, {}, deltas({"content": "a"})))
        for retries, code in [(0, 3), (1, 0)]:
            recorder = self.recorder(url)
            response = recorder.ask(CHAT, BODIES[CHAT])
            self.assertEqual((response.status, response.headers["retry-after"], response.text), (429, "7", limited[2]))
            for _ in range(retries):
                recorder.ask(CHAT, BODIES[CHAT])
            self.assertEqual(recorder.stop()[0], code)
        self.assertEqual(self.steps(), [say("a")])

    def test_the_query_of_the_url_is_kept_and_its_credentials_go_nowhere_else(self):
        url = self.upstream((200, {}, parts({"text": SECRET})), (401, {}, f"no key {SECRET}"))
        url = url.replace("//", "//me:sentinel-password@") + f"/v1beta?api-version=2&key={SECRET}"
        journal = self.scratch / "journal"
        recorder = self.recorder(url, "--journal", journal)
        recorder.ask(GEMINI + "&key=agents-own", BODIES[GEMINI], {"x-goog-api-key": "x"})
        self.assertEqual(recorder.stop(), (0, ""))
        self.assertEqual(self.asked[0][0], GEMINI.replace("?", f"?api-version=2&key={SECRET}&"))
        self.assertNotIn("x-goog-api-key", self.asked[0][1])
        refused = self.recorder(url, "--journal", journal)
        shown = refused.chat() + refused.stop()[1] + self.cassette.read_text() + journal.read_text()
        for wrong in [
            "ftp://me:sentinel@127.0.0.1/",
            "http://me:sen#sentinel@127.0.0.1:x/",
            "http://127.0.0.1:x?k=sentinel",
        ]:
            shown += run(QA_MOCK, "record", "--cassette", self.cassette, "--upstream", wrong, expect=4).stderr
        self.assertIn("HTTP 401", shown)
        self.assertNotIn("sentinel", shown)


class MockReplay(_Taping):
    def assert_stale(self, replay, why, **request):
        self.assertRegex(replay.chat(**request), "is stale: .*" + why)
        self.assertEqual(replay.stop()[0], 3)

    def test_a_later_prompt_that_changed_is_stale(self):
        def second(prompt):
            return {"history": [{"role": "assistant", "content": "Which?"}, {"role": "user", "content": prompt}]}

        self.record([say("Which?"), say("Kept.")], {}, second("keep"))
        same, changed = self.replay(), self.replay()
        self.assertEqual([same.chat()["content"], same.chat(**second("keep"))["content"]], ["Which?", "Kept."])
        self.assertEqual(same.stop(), (0, ""))
        changed.chat()
        self.assert_stale(changed, 'further prompt was "keep" and is "shred"', **second("shred"))

    def test_a_prompt_that_context_follows_is_compared_and_context_ahead_of_it_is_not(self):
        def ask(folder, prompt):
            history = [{"role": "user", "content": text} for text in [prompt, "It is Monday."]]
            return {"prompt": f"<folder>{folder}</folder>", "history": history}

        self.record([say("Kept.")], ask("here", "keep"))
        self.assertEqual(self.replay().chat(**ask("there", "keep"))["content"], "Kept.")
        self.assert_stale(self.replay(), 'was "keep" and is "shred"', **ask("here", "shred"))

    def test_a_call_is_not_replayed_against_the_tool_choice(self):
        self.record([call("bash", {})], {"tools": [tool("bash")]})
        self.assert_stale(self.replay(), "tool choice was free and is none", tools=[tool("bash")], tool_choice="none")

    def test_a_masked_word_matches_no_other(self):
        secret = {"POSTGRES_PASSWORD": "postgres"}
        self.record([say("Dropped.")], {"prompt": "drop the postgres db"}, **secret)
        self.assertEqual(self.replay(**secret).chat("drop the postgres db")["content"], "Dropped.")
        self.assert_stale(self.replay(**secret), "no conversation", prompt="drop the production db")

    def test_two_agents_with_one_opening_each_get_their_own_replies(self):
        def agent(role, machine):
            return {"history": [{"role": "system", "content": f"You are the {role}.\nThis is {machine}."}]}

        self.record([say("written"), say("checked")], agent("writer", "here"), agent("checker", "here"))
        replay = self.replay()
        said = [replay.chat(**agent(role, "there"))["content"] for role in ["checker", "writer"]]
        self.assertEqual((said, replay.stop()), (["checked", "written"], (0, "")))
        self.assert_stale(self.replay(), "several agents", **agent("stranger", "here"))
        self.record([say("plain"), say("armed")], {}, {"tools": [tool("bash")]})
        self.assertEqual(self.replay().chat(tools=[tool("bash")])["content"], "armed")

    def test_equal_requests_are_answered_in_order_and_only_as_often_as_recorded(self):
        self.record([say("one"), say("two")], {}, {})
        replay, idle = self.replay(), self.replay()
        self.assertEqual([replay.chat()["content"] for _ in range(2)], ["one", "two"])
        self.assertIn("has used all", replay.chat())
        self.assertEqual([replay.stop()[0], idle.stop()[0]], [1, 1])

    def test_a_follow_up_by_id_replays(self):
        def converse(server):
            first = json.loads(server.ask(RESPONSES, {"input": "hi"}).text)
            self.assertIn("second", server.ask(RESPONSES, {"input": "more", "previous_response_id": first["id"]}).text)
            self.assertEqual(server.stop(), (0, ""))

        converse(self.recorder(MockServer.following(self, [say("first"), say("second")]).url))
        converse(self.replay())

    def test_only_a_rule_that_the_provider_let_pass_is_waived(self):
        lax = {"waive": ["chat.tool_name_pattern"], "conversations": [{"steps": [say("a")]}]}
        self.record(lax, {"tools": [tool("a/b")]})
        replay = self.replay()
        orphan = [{"role": "tool", "tool_call_id": "x", "content": ""}]
        self.assertIn("chat.result_needs_call", replay.chat(tools=[tool("a/b")], history=orphan))
        self.assertEqual(replay.chat(tools=[tool("a/b")])["content"], "a")

    def test_a_cassette_of_the_first_version_replays(self):
        exchanges = [{"fingerprint": 0, "step": say(text)} for text in ["one {{qa:id:1}}", "two"]]
        schema = tool("a/b")["function"]["parameters"]
        write(
            self.cassette,
            {
                "schema": 1,
                "fingerprints": [{"model": "m", "tools": {"a/b": schema}}],
                "conversations": [{"opening": "use [redacted] on {{qa:id}}", "exchanges": exchanges}],
            },
        )
        replay = self.replay()
        said = [replay.chat("use some-key on 0123456789ab", tools=[tool("a/b")])["content"] for _ in range(2)]
        self.assertEqual((said, replay.stop()), (["one 0123456789ab", "two"], (0, "")))

    def test_what_is_no_secret_replays_unchanged(self):
        command = "head -c 1000000 x; psql postgres://user:made-up@db; echo [redacted]"
        self.record([call("bash", {"command": command})], {"tools": [tool("bash")]}, MAX_OUTPUT_TOKENS="100000")
        said = self.replay().chat(tools=[tool("bash")])["tool_calls"][0]["function"]["arguments"]
        self.assertEqual(json.loads(said), {"command": command})

    def test_a_secret_in_a_reply_is_restored_or_refused_by_name(self):
        self.record([say(f"use {SECRET}0")], {}, DEPLOY_TOKEN=SECRET)
        self.assertNotIn("sentinel", self.cassette.read_text())
        self.assertEqual(self.replay(DEPLOY_TOKEN=SECRET).chat()["content"], f"use {SECRET}0")
        self.assert_stale(self.replay(), "DEPLOY_TOKEN, which is not set")
        self.assert_stale(self.replay(DEPLOY_TOKEN="another-Zq81-value"), "DEPLOY_TOKEN, which now has another value")

    def test_a_secret_that_the_model_was_told_follows_the_run(self):
        def text(word):
            return f"use {word}-Zq81-token at https://me:{word}@db/"

        self.record([say(text("sentinel"))], {"prompt": text("sentinel")}, DEPLOY_TOKEN="sentinel-Zq81-token")
        self.assertNotIn("sentinel", self.cassette.read_text())
        self.assertEqual(self.replay(DEPLOY_TOKEN="new-Zq81-token").chat(text("new"))["content"], text("new"))

    def test_matching_does_not_depend_on_which_variables_are_set(self):
        request = {"prompt": f"open {SECRET} now", "tools": [tool(SECRET, **{SECRET: "string"})]}
        for recording, replaying in [({"A_TOKEN": SECRET}, {}), ({}, {"A_TOKEN": SECRET})]:
            self.record([say("a")], request, **recording)
            self.assertEqual(self.replay(**replaying).chat(**request)["content"], "a")
            self.assert_stale(self.replay(), "no conversation", **request | {"prompt": "open and shred all now"})

    def test_an_id_that_this_run_lacks_is_stale(self):
        def told(text):
            return {"history": [{"role": "assistant", "content": text}]}

        self.record([say("stop 0123456789ab")], told("job 0123456789ab"))
        self.assert_stale(self.replay(), "which this run does not have", **told("no job"))


if __name__ == "__main__":
    main()

"""qa-mock record, with a second mock as the upstream, and the replay of what it wrote."""

import http.server
import json
import ssl
import threading

from mock_server import CHAT, QA_MOCK, MockServer, call, chat_body, say, tool
from outside import Case, main, run, write

KEY = "sk-sentinel-0123456789"
TOOLS = [tool("bash", command="string"), tool("read", path="string")]
SCHEMA = {"type": "object"}
REQUESTS = {
    CHAT: chat_body(tools=TOOLS),
    "/v1/responses": {
        "model": "m",
        "input": "hi",
        "tools": [{"type": "function", "name": "bash", "parameters": SCHEMA}],
    },
    "/v1/messages": chat_body(max_tokens=9, tools=[{"name": "bash", "input_schema": SCHEMA}]),
    "/v1beta/models/m:generateContent": {
        "contents": [{"role": "user", "parts": [{"text": "hi"}]}],
        "tools": [{"functionDeclarations": [{"name": "bash"}]}],
    },
}


class MockCassettes(Case):
    def setUp(self):
        super().setUp()
        self.cassette = self.scratch / "tapes/one.json"

    def recorder(self, url, **variables):
        return MockServer(
            self, "record", "--cassette", self.cassette, "--upstream", url, QA_LIVE_API_KEY=KEY, **variables
        )

    def record(self, steps, *requests):
        upstream = MockServer.following(self, steps)
        recorder = self.recorder(upstream.url)
        for request in requests:
            self.assertEqual(recorder.ask(*request).status, 200)
        self.assertEqual([recorder.stop(), upstream.stop()], [(0, "")] * 2)

    def replay(self):
        return MockServer(self, "serve", "--cassette", self.cassette)

    def test_each_dialect_is_read_back_whole_streamed_or_not(self):
        step = call(
            "bash", {"command": "ls"}, text="Looking.", reasoning="Hm.", usage={"input_tokens": 7, "output_tokens": 3}
        )
        for path, body in REQUESTS.items():
            streamed = (
                path.replace("generateContent", "streamGenerateContent?alt=sse"),
                body | {"stream": True, "stream_options": {"include_usage": True}},
            )
            with self.subTest(path):
                self.record([step, step], (path, body), streamed)
                steps = [
                    each["step"] for each in json.loads(self.cassette.read_text())["conversations"][0]["exchanges"]
                ]
                self.assertEqual(
                    steps,
                    [
                        {
                            "type": "tool_call",
                            "text": "Looking.",
                            "reasoning": "Hm.",
                            "usage": step["usage"],
                            "calls": [{"name": "bash", "arguments": {"command": "ls"}}],
                        }
                    ]
                    * 2,
                )
                replay = self.replay()
                self.assertRegex(replay.ask(path, body).text, "Looking")
                self.assertRegex(replay.ask(*streamed).text, "bash")
                self.assertEqual(replay.stop(), (0, ""))

    def test_ids_follow_the_replayed_run(self):
        old, new = "11111111-2222-3333-4444-555555555555", "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee"
        self.record([say(f"stopping {old}, not {{{{qa:id:1}}}}")], (CHAT, chat_body(f"stop {old}")))
        self.assertEqual(self.replay().chat(f"stop {new}")["content"], f"stopping {new}, not {{{{qa:id:1}}}}")

    def test_the_key_reaches_the_upstream_and_no_secret_the_file(self):
        agents_key = "agent-sentinel-0123456789"
        self.record(
            {
                "conversations": [
                    {"match": {"headers": {"authorization": "Bearer " + KEY}}, "steps": [say(f"{KEY} {agents_key}")]}
                ]
            },
            (CHAT, chat_body(f"my key is {KEY}"), {"authorization": "Bearer " + agents_key}),
        )
        self.assertNotIn("sentinel", self.cassette.read_text())

    def test_a_stale_cassette_says_what_changed(self):
        self.record([say("a")], (CHAT, chat_body(tools=TOOLS)))
        for request, change in [
            (
                {"tools": [tool("bash", command="number"), tool("edit")]},
                "tools added: edit; tools changed: bash; tools removed: read",
            ),
            ({"tools": TOOLS, "model": "n"}, 'the model was "m" and is "n"'),
            ({"tools": TOOLS, "prompt": "other"}, 'no conversation that opens with "other"'),
        ]:
            replay = self.replay()
            self.assertIn(change, replay.chat(**request))
            code, errors = replay.stop()
            self.assertEqual(code, 3)
            self.assertRegex(errors, "is stale: .*qa-mock record")

    def test_a_failed_or_killed_recording_keeps_the_old_cassette(self):
        old_text = '{"fingerprints": [], "conversations": []}'
        write(self.cassette, old_text)
        upstream = MockServer.following(self, [say("a"), {"type": "error", "status": 401, "message": "bad key " + KEY}])
        killed, refused, idle = (self.recorder(upstream.url) for _ in range(3))
        killed.chat()
        killed.process.kill()
        self.assertRegex(refused.chat(), r"HTTP 401.*bad key (?!sk-)")
        self.assertEqual([refused.stop()[0], idle.stop()[0]], [3, 3])
        self.assertEqual(
            [(each.name, each.read_text()) for each in self.cassette.parent.iterdir()], [("one.json", old_text)]
        )

    def test_bad_cassettes_and_upstreams_are_refused(self):
        dangling = {
            "fingerprints": [],
            "conversations": [{"opening": "", "exchanges": [{"fingerprint": 0, "step": say("a")}]}],
        }
        for content, message in [("{", "line 1"), ({"schema": 3}, "upgrade it"), (dangling, "no such fingerprint")]:
            self.assertIn(message, run(QA_MOCK, "serve", "--cassette", write(self.cassette, content), expect=4).stderr)
        record = [QA_MOCK, "record", "--cassette", self.cassette]
        self.assertIn("QA_LIVE_URL", run(*record, expect=4).stderr)
        self.assertIn("no http or https", run(*record, expect=4, QA_LIVE_URL="ftp://127.0.0.1:1").stderr)
        self.assertIn(
            "line break", run(*record, expect=4, QA_LIVE_URL="http://127.0.0.1:1", QA_LIVE_API_KEY="a\nb").stderr
        )

    def https_upstream(self, name):
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["content-length"]))
                body = json.dumps({"choices": [{"message": {"content": self.path}, "finish_reason": "stop"}]}).encode()
                self.send_response(200)
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        certificate, key = self.scratch / f"{name}.pem", self.scratch / f"{name}.key"
        run(
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ed25519",
            "-nodes",
            "-subj",
            "/CN=test",
            "-addext",
            f"subjectAltName={name}",
            "-out",
            certificate,
            "-keyout",
            key,
        )
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"https://127.0.0.1:{server.server_port}/api/v1", certificate

    def test_https_needs_a_trusted_certificate_for_that_host(self):
        url, certificate = self.https_upstream("IP:127.0.0.1")
        self.assertEqual(self.recorder(url, SSL_CERT_FILE=certificate).chat()["content"], "/api/v1/chat/completions")
        self.assertIn("certificate verify failed", self.recorder(url).chat())
        url, certificate = self.https_upstream("DNS:other.invalid")
        self.assertIn("certificate verify failed", self.recorder(url, SSL_CERT_FILE=certificate).chat())


if __name__ == "__main__":
    main()

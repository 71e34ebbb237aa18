"""Each bad request gets a clear answer, and the server goes on."""

import gzip
import json
import socket
import struct
import zlib

from mock_server import CHAT, MockServer, chat_body, say
from outside import Case, main


def zstd(data):
    """One frame with one block, which is stored as it is."""
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(data)]) + struct.pack("<I", len(data) << 3 | 1)[:3] + data


class MockBadRequests(Case):
    def setUp(self):
        super().setUp()
        self.server = MockServer.following(
            self,
            {
                "conversations": [
                    {"match": {"first_prompt": "hold"}, "steps": [say("never", after="g", repeat=True)]},
                    {"steps": [say("pong", repeat=True)]},
                ]
            },
        )

    def tearDown(self):
        self.assertEqual(self.server.chat()["content"], "pong")

    def assert_refused(self, status, message, *request, **more):
        response = self.server.ask(*request, **more)
        self.assertEqual(response.status, status)
        self.assertRegex(response.text, message)

    def test_bad_json(self):
        self.assert_refused(400, "line 1, column", CHAT, '{"messages": [')
        self.assert_refused(400, "UTF-8", CHAT, b'{"model": "\xff"}')

    def test_json_of_the_wrong_shape_in_each_dialect(self):
        for path in [CHAT, "/v1/responses", "/v1/messages", "/v1beta/models/m:generateContent"]:
            for body in [
                "[]",
                "{}",
                '{"messages": 1, "input": 1, "contents": 1}',
                '{"messages": [1], "input": [1], "contents": [1]}',
            ]:
                with self.subTest(path=path, body=body):
                    self.assert_refused(400, "must|needs", path, body)

    def test_an_unknown_path_or_method(self):
        self.assert_refused(404, "/v2/nothing.*no model is served", "/v2/nothing", {})
        self.assert_refused(405, "must be POST", CHAT)

    def test_a_body_past_the_limit_is_refused_before_it_is_sent(self):
        self.assert_refused(413, "limit of 33554432 bytes", CHAT, "", {"content-length": str(33 << 20)})

    def test_compressed_bodies(self):
        body = json.dumps(chat_body()).encode()
        for coding, packed in [("gzip", gzip.compress(body)), ("deflate", zlib.compress(body)), ("zstd", zstd(body))]:
            self.assertIn("pong", self.server.ask(CHAT, packed, {"content-encoding": coding}).text)
            self.assert_refused(400, "not valid " + coding, CHAT, packed[:-9], {"content-encoding": coding})
        self.assert_refused(415, '"br', CHAT, body, {"content-encoding": "br"})
        self.assert_refused(413, "unpacked", CHAT, gzip.compress(b" " * (33 << 20)), {"content-encoding": "gzip"})

    def test_what_clients_try_first_is_no_violation(self):
        self.assertEqual(self.server.ask("/", method="HEAD").status, 200)
        upgrade = {"connection": "Upgrade", "upgrade": "websocket"}
        self.assertEqual(self.server.ask("/v1/responses", None, upgrade).status, 426)
        self.assertIn("input_tokens", self.server.ask("/v1/responses/input_tokens", {"input": "hi"}).text)
        self.assertEqual(self.server.control("status")["violations"], [])

    def test_a_million_tokens_are_within_the_limit(self):
        self.assertEqual(self.server.chat("word " * 1_000_000)["content"], "pong")

    def test_nesting_past_the_limit(self):
        self.assert_refused(400, "nested", CHAT, "[" * 1_000_000)

    def test_what_is_not_http(self):
        with socket.create_connection(("127.0.0.1", self.server.port), timeout=30) as client:
            client.sendall(b"\x16\x03\x01 hello\r\n\r\n")
            self.assertRegex(client.makefile("rb").read(), rb"(?s)HTTP/1.1 400.*not a valid HTTP request")

    def test_a_client_that_hangs_up(self):
        self.server.send(CHAT, "{", {"content-length": "100"}).close()
        held = self.server.send(CHAT, chat_body("hold"))
        self.server.control("gates/g/held/1")
        held.close()
        self.server.chat()
        self.assertEqual(self.server.control("gates/g"), {"held": 0, "arrivals": 1, "abandoned": 1})


if __name__ == "__main__":
    main()

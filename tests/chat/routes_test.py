"""The chat bus of qa-mock, driven over HTTP as a program in any language would."""

import json
import urllib.request

from mock_server import MockServer, say
from outside import Case, main


class ChatRoutes(Case):
    def setUp(self):
        super().setUp()
        self.mock = MockServer.following(self, json.dumps([say("unused")]), "--chat")

    def post(self, text, **more):
        return self.mock.ask("/_qa/chat/messages", {"address": "dm:alice", "sender": "alice", "text": text} | more)

    def gateway(self, method, **parameters):
        printed = json.loads(self.mock.first_line)
        url = f"{printed['telegram_url']}/bot{printed['telegram_token']}/{method}"
        request = urllib.request.Request(url, json.dumps(parameters).encode(), {"content-type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as answer:
            return json.load(answer)["result"]

    def test_a_message_reaches_the_gateway_and_its_answer_ends_a_wait(self):
        self.assertEqual(json.loads(self.post("hello").text)["id"], 1)
        [update] = self.gateway("getUpdates")
        self.assertEqual(update["message"]["text"], "hello")
        self.assertEqual(update["message"]["from"]["id"], self.mock.control("chat/users/alice")["telegram_id"])
        waiting = self.mock.send(f"/_qa/chat/events/{self.mock.control('chat')['next']}")
        self.addCleanup(waiting.close)

        self.gateway("sendMessage", chat_id=update["message"]["chat"]["id"], text="good day")

        [event] = json.load(waiting.getresponse())["events"]
        self.assertEqual((event["number"], event["kind"], event["actor"]), (1, "posted", "qa_bot"))
        self.assertEqual([each["text"] for each in self.mock.control("chat")["messages"]], ["hello", "good day"])

    def test_a_wait_that_nothing_ends_is_408(self):
        answer = self.mock.ask("/_qa/chat/events/0?timeout_ms=1")
        self.assertEqual((answer.status, json.loads(answer.text)), (408, {"events": [], "next": 0}))

    def test_a_reset_empties_the_chat_for_users_and_gateway(self):
        self.post("before")
        self.assertEqual(self.mock.control("chat/reset", "POST")["messages"], [])
        self.assertEqual(self.gateway("getUpdates"), [])
        self.post("after")
        self.assertEqual([each["message"]["text"] for each in self.mock.control("chat/events/0")["events"]], ["after"])
        self.assertEqual([each["message"]["text"] for each in self.gateway("getUpdates")], ["after"])

    def test_a_bad_message_is_refused_by_name_and_not_posted(self):
        for change, cause in [
            ({"address": "room"}, "is none of dm:"),
            ({"sender": "bob"}, "bob cannot write in dm:alice"),
            ({"sender": "qa_bot"}, "own user"),
            ({"sender": 7}, 'needs "sender"'),
            ({"replyto": 1}, 'did you mean "reply_to"'),
            ({"reply_to": 2**32 + 1}, "must be the id"),
            ({"reply_to": 9}, "there is no message 9"),
        ]:
            answer = self.post("hi", **change)
            self.assertEqual(answer.status, 400, change)
            self.assertIn(cause, json.loads(answer.text)["error"]["message"])
        for body in ("{", "[]", "7"):
            self.assertEqual(self.mock.ask("/_qa/chat/messages", body).status, 400)
        self.assertEqual(self.mock.ask("/_qa/chat/mesages").status, 404)
        self.assertEqual(self.mock.control("chat")["messages"], [])

    def test_without_the_flag_the_routes_name_it(self):
        plain = MockServer.following(self, json.dumps([say("unused")]))
        self.assertIn("--chat", plain.control("chat")["error"]["message"])


if __name__ == "__main__":
    main()

"""A qa-mock on loopback, and requests to it."""

import http.client
import json
import select
import subprocess

from outside import BUILD, environment, write

QA_MOCK = BUILD / "bin/qa-mock"
CHAT = "/v1/chat/completions"


def say(text, **more):
    return {"type": "text", "text": text} | more


def call(name, arguments, **more):
    return {"type": "tool_call", "name": name, "arguments": arguments} | more


def tool(name, **properties):
    schema = {
        "type": "object",
        "required": list(properties),
        "properties": {key: {"type": kind} for key, kind in properties.items()},
    }
    return {"type": "function", "function": {"name": name, "parameters": schema}}


def chat_body(prompt="hi", history=(), **more):
    return {"model": "m", "messages": [{"role": "user", "content": prompt}, *history]} | more


class MockServer:
    def __init__(self, test, *arguments, **variables):
        self.process = subprocess.Popen(
            [QA_MOCK, *arguments],
            env=environment(**variables),
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        test.addCleanup(self.process.communicate, timeout=30)
        test.addCleanup(self.process.kill)
        test.assertTrue(select.select([self.process.stdout], [], [], 30)[0], "qa-mock printed no URL")
        self.first_line = self.process.stdout.readline()
        test.assertTrue(self.first_line, self.first_line or self.process.stderr.read())
        self.url = json.loads(self.first_line)["url"]
        self.port = int(self.url.rpartition(":")[2])

    @classmethod
    def following(cls, test, script, *arguments):
        file = write(test.scratch / f"script-{len(list(test.scratch.glob('script-*')))}.json", script)
        return cls(test, "serve", "--script", file, *arguments)

    def send(self, path, body=None, headers=None, method=None):
        """Returns the connection, without waiting for the answer."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        text = json.dumps(body) if type(body) in (dict, list) else body
        connection.request(method or ("GET" if body is None else "POST"), path, text, headers or {})
        return connection

    def ask(self, *request, **more):
        """Returns the response, with its body as `text`."""
        connection = self.send(*request, **more)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def control(self, path, method="GET"):
        return json.loads(self.ask("/_qa/" + path, method=method).text)

    def chat(self, *body, headers=None, **more):
        """Returns the assistant's message, or the error's."""
        answer = json.loads(self.ask(CHAT, chat_body(*body, **more), headers).text)
        return answer["choices"][0]["message"] if "choices" in answer else answer["error"]["message"]

    def stop(self):
        """Returns the exit code and stderr."""
        self.process.terminate()
        self.process.wait(30)
        return self.process.returncode, self.process.stderr.read()

"""qa-mock rules, qa-mock check-tools, and the rules in script files."""

from pathlib import Path

from mock_server import QA_MOCK, MockServer, say, tool
from outside import Case, main, run, write

PAGE = Path(__file__).resolve().parents[2] / "docs/provider-rules.md"


class MockRules(Case):
    def check(self, tools, *more, expect):
        done = run(QA_MOCK, "check-tools", write(self.scratch / "tools.json", tools), *more, expect=expect)
        return done.stdout + done.stderr

    def test_the_manual_ends_with_what_qa_mock_rules_prints(self):
        page = PAGE.read_text()
        self.assertEqual(page[page.index("## Anthropic") :], run(QA_MOCK, "rules").stdout)

    def test_a_tool_list_of_any_form_is_held_against_all_providers(self):
        for tools in [
            [tool("a/b")],
            {"tools": [{"name": "a/b", "input_schema": {"type": "object"}}]},
            {"jsonrpc": "2.0", "result": {"tools": [{"name": "a/b", "inputSchema": {"type": "object"}}]}},
            {"tools": [{"functionDeclarations": [{"name": "a/b"}]}]},
        ]:
            printed = self.check(tools, expect=1)
            for dialect in ["anthropic", "chat", "responses", "gemini"]:
                self.assertRegex(printed, f'"a/b" needs another name, such as "a_b".*{dialect}.tool_name_pattern')

    def test_a_sound_list_passes_and_a_rule_can_be_waived(self):
        self.assertIn("no rule is broken", self.check([tool("a", word="string")], expect=0))
        self.assertIn("chat.schema_array_items", self.check([tool("a", words="array")], expect=1))
        self.check([tool("a", words="array")], "--waive", "chat.schema_array_items", expect=0)

    def test_what_is_no_tool_list_is_refused(self):
        self.assertIn("holds no tool", self.check([], expect=4))
        self.assertIn("give a list", self.check({"tols": [tool("a")]}, expect=4))
        self.assertIn("entry 1", self.check([tool("a"), {"nmae": "b"}], expect=4))
        self.assertIn('"chat.tool_count"?', self.check([tool("a")], "--waive", "chat.toolcount", expect=4))

    def test_a_script_waives_one_rule_and_enforces_another(self):
        script = {"waive": ["chat.tool_name_pattern"], "enforce": ["chat.call_id_length"]}
        server = MockServer.following(self, script | {"conversations": [{"steps": [say("a")]}]})
        self.assertEqual(server.chat(tools=[tool("a/b")])["content"], "a")
        calls = {"role": "assistant", "tool_calls": [{"id": "x" * 41, "function": {"name": "a"}}]}
        self.assertIn("chat.call_id_length", server.chat(history=[calls]))
        self.assertEqual(server.stop()[0], 1)


if __name__ == "__main__":
    main()

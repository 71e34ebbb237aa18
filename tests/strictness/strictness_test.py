"""Plugins that a real provider would refuse are FAIL on the real pi, with what to change."""

from outside import BUILD, Case, main, records, run


class RefusedPlugins(Case):
    def result_of(self, name, expect, target="pi-direct"):
        evidence = self.scratch / target
        lane = [BUILD / "bin/lane_strictness", f"--gtest_filter=Strictness.{name}/{target}"]
        run(*lane, expect=expect, QA_WITH="strictness", QA_EVIDENCE_DIR=evidence)
        (result,) = records(evidence)
        return result

    def assert_fails(self, name, reason):
        result = self.result_of(name, 1)
        self.assertEqual(result["outcome"], "FAIL")
        self.assertRegex(result["reason"], reason)

    def test_a_slash_in_a_tools_name(self):
        self.assert_fails("SlashInAToolName", '"notes/search" needs another name.*"notes_search".*tool_name_pattern')

    def test_the_stock_set_up_is_held_to_its_own_providers_rules(self):
        self.assertIn("anthropic.tool_name_pattern", self.result_of("SlashInAToolName", 1, "pi")["reason"])

    def test_a_union_at_the_top_of_an_mcp_schema(self):
        self.assert_fails("UnionAtTheTopOfASchema", '__open" of the MCP server "notes" has "anyOf".*into a property')

    def test_an_extension_that_drops_a_result(self):
        self.assert_fails("DroppedResult", r'of the tool "bash" in messages\[\d+\] has no result.*call_needs_result')

    def test_only_the_rule_fails_it(self):
        self.assertEqual(self.result_of("DroppedResultUnderAWaiver", 0)["outcome"], "PASS")


if __name__ == "__main__":
    main()

"""The same YAML files on the agents of all six vendors."""

from outside import main, write
from scenario_files import PLUGINS, Runs, installed

VENDORS = ["claude", "codex", "copilot", "gemini", "opencode", "pi"]


class _OnSixVendors(Runs):
    def ran_on(self, *arguments, expect=0, **variables):
        """The outcome and the targets of each scenario."""
        self.records = self.qa_lanes("run", *arguments, "--target", ",".join(VENDORS), expect=expect, **variables)
        grid = {}
        for name, record in sorted(self.records.items()):
            scenario, target = name.rsplit("/", 1)
            grid.setdefault((scenario, record["outcome"]), []).append(target)
        return grid


class PublicServers(_OnSixVendors):
    def test_pass_everywhere_but_for_a_known_defect(self):
        grid = self.ran_on(PLUGINS / "public", expect=(0, 2), TEST_SERVERS=installed(PLUGINS / "servers"))
        if self.records["Everything.OverStdio/gemini"]["known"]:
            leaked = grid.pop(("Everything.OverStdio", "FAIL"))
            self.assertEqual(leaked, ["gemini"])
            grid["Everything.OverStdio", "PASS"] += leaked
        self.assertEqual([sorted(targets) for targets in grid.values()], [VENDORS] * 4)


class NamesHooksAndPlugins(_OnSixVendors):
    def test_work_on_each_agent_that_has_them(self):
        grid = self.ran_on(PLUGINS / "scenarios")
        self.assertEqual(grid["Names.EachToolIsCalledByTheServersName", "PASS"], VENDORS)
        self.assertEqual(grid["Hooks.AHookBlocksACall", "PASS"], ["claude", "codex", "copilot", "gemini", "pi"])
        self.assertEqual(grid["Plugin.ItsSkillReachesTheModel", "PASS"], ["claude", "codex", "copilot", "gemini"])

    def test_a_broken_plugin_fails_with_the_agents_complaint(self):
        for manifest in (".claude-plugin/plugin.json", "gemini-extension.json"):
            write(self.scratch / "kit" / manifest, '{"name": ')
        grid = self.ran_on(self.file(plugins="kit"), expect=1)
        self.assertEqual(grid, {("S.One", "FAIL"): ["claude", "codex", "copilot", "gemini"]})
        for record in self.records.values():
            self.assertRegex(
                record["reason"], r"(?s)^the agent did not (load a|take the) plugin.*(plugin|extension)\.json"
            )

    def test_a_plugins_dead_server_fails_where_the_agent_tells_of_it(self):
        write(self.scratch / "kit/.claude-plugin/plugin.json", {"name": "kit"})
        write(self.scratch / "kit/.mcp.json", {"mcpServers": {"notes": {"command": "/no/such/server"}}})
        self.assertIn("plugin:kit:notes", self.one("FAIL", "claude", plugins="kit"))

    def test_a_broken_extension_fails_with_its_error(self):
        write(self.scratch / "broken.js", 'throw new Error("out of order");')
        self.assertEqual(
            self.ran_on(self.file(extensions="broken.js"), expect=1), {("S.One", "FAIL"): ["opencode", "pi"]}
        )
        for record in self.records.values():
            self.assertIn("out of order", record["reason"])


main()

"""A script with Windows line endings is the scenario's error, whoever starts it."""

from outside import main, write
from scenario_files import Runs

MESSAGE = "has Windows line endings (CRLF)"


class CrlfScripts(Runs):
    def write_script(self, name, interpreter="/bin/sh", body="echo done > out.txt"):
        return write(self.scratch / name, f"#!{interpreter}\r\n{body}\r\n", executable=True)

    def test_a_server_or_a_hook_is_rejected(self):
        self.write_script("script.sh")
        self.write_script("script.js", "/usr/bin/env node")
        for target, setup in (
            ("codex", {"mcp": {"s": {"command": ["./script.js"]}}}),
            ("codex", {"mcp": {"s": {"command": ["bash", "script.sh"]}}}),
            ("claude", {"hooks": {"prompt": ["./script.sh"]}}),
        ):
            with self.subTest(setup):
                self.assertRegex(self.one("UNTESTED", target, **setup), r"script\.\w+ has Windows line endings")

    def test_a_failure_after_a_shell_ran_one_is_not_the_products(self):
        self.write_script("project/tools/direct.sh")
        self.write_script("project/env.sh", "/usr/bin/env sh")
        for command in ("cd tools && ./direct.sh", "./env.sh", "bash env.sh"):
            with self.subTest(command):
                reason = self.one(
                    "UNTESTED",
                    copy="project",
                    model=[{"shell": command}, {"say": "ok"}],
                    witness={"it ran": {"file": "out.txt", "equals": "done\n"}},
                )
                self.assertIn(f"{command.split('/')[-1].split()[-1]} {MESSAGE}", reason)

    def test_a_plugins_hook_is_named(self):
        self.write_script("plugin/hooks/guard.sh")
        hook = {"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh"}
        write(self.scratch / "plugin/hooks/hooks.json", {"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}})
        write(self.scratch / "plugin/.claude-plugin/plugin.json", {"name": "plugin"})
        witness = {"it ran": {"file": "out.txt", "exists": True}}
        self.assertIn(f"guard.sh {MESSAGE}", self.one("UNTESTED", "claude", plugins="plugin", witness=witness))

    def test_a_plugins_server_is_named(self):
        self.write_script("plugin/server.py", "/usr/bin/env python3", "pass")
        write(self.scratch / "plugin/.mcp.json", {"mcpServers": {"s": {"command": "${CLAUDE_PLUGIN_ROOT}/server.py"}}})
        write(self.scratch / "plugin/.claude-plugin/plugin.json", {"name": "plugin"})
        witness = {"it has tools": {"sent": "tools", "contains": "mcp__plugin"}}
        self.assertIn(f"server.py {MESSAGE}", self.one("UNTESTED", "claude", plugins="plugin", witness=witness))

    def test_one_that_nothing_ran_excuses_no_failure(self):
        self.write_script("project/unused.sh")
        model = [{"shell": "ls; cat unused.sh; ./absent.sh"}, {"say": "ok"}]
        reason = self.one("FAIL", copy="project", model=model, witness={"it ran": {"file": "out", "exists": True}})
        self.assertNotIn(MESSAGE, reason)


main()

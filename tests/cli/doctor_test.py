"""`qa-lanes doctor`, on the real agents and on stand-ins that fail in one way each."""

import json
import shlex

from outside import QA_LANES, SOURCE, Case, main, run, write

SECRET = "hunter2-of-the-caller"


def pinned_version(target, package):
    return json.loads((SOURCE / "targets" / target / "package.json").read_text())["dependencies"][package]


class Doctor(Case):
    def setUp(self):
        super().setUp()
        self.targets = self.scratch / "targets"
        self.targets.mkdir()

    def doctor(self, *arguments, expect, **variables):
        """Unless a test says otherwise no agent is installed, so that none is started in vain."""
        defaults = {"QA_AGENT_CACHE": self.scratch / "empty", "QA_TARGET_PATH": self.targets}
        return run(QA_LANES, "doctor", *arguments, expect=expect, **(defaults | variables))

    def findings(self, *arguments, **options):
        found = json.loads(self.doctor("--json", *arguments, **options).stdout)
        return found | {"targets": {target["name"]: target for target in found["targets"]}}

    def stand_in(self, script, name="stand-in", driver="command"):
        write(self.targets / name / "agent", "#!/bin/bash\n" + script, executable=True)
        write(
            self.targets / name / "target.json",
            {
                "driver": driver,
                "dialect": "openai-chat",
                "binary": "./agent",
                "environment": {"ACME_HOME": "${home}/.acme"},
                "commands": {"run": ["${model_url}/v1/chat/completions", "${prompt}"]},
            },
        )

    def caller(self, then=""):
        """Asks the model once, and prints its reply."""
        body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "hello"}]})
        program = "import sys, urllib.request as r; print(r.urlopen(sys.argv[1], sys.argv[2].encode()).read())"
        return f'/usr/bin/python3 -c {shlex.quote(program)} "$1" {shlex.quote(body)} {then}\n'

    def test_real_agents_work_whatever_the_caller_has_set(self):
        home = self.scratch / "their codex"
        write(home / "config.toml", "this is no TOML")
        done = run(QA_LANES, "doctor", "--json", expect=(0, 2), CODEX_HOME=home, NODE_OPTIONS="--wrong")
        found = json.loads(done.stdout)
        self.assertEqual(done.returncode, 2 if found["isolation"]["tier"] == "reaper" else 0)
        self.assertEqual(
            [(each["name"], each["health"], each["version"]) for each in found["targets"] if each["chosen"]],
            [
                ("codex", "works", pinned_version("codex", "@openai/codex")),
                ("pi", "works", pinned_version("pi", "@earendil-works/pi-coding-agent")),
            ],
        )
        self.assertEqual([each["name"] for each in found["variables"]], ["CODEX_HOME", "NODE_OPTIONS"])
        self.assertEqual([file.name for file in home.iterdir()], ["config.toml"])

    def test_missing_agents_come_with_the_command_that_installs_them(self):
        text = self.doctor(expect=3).stdout
        for name in ("codex", "pi", "older-pi"):
            self.assertRegex(text, rf"\n  {name} +missing\n.*Run: \S*/bin/qa-install-agents'? {name}\n")
        self.assertIn("INCONCLUSIVE", text)

    def test_a_named_target_that_is_missing_outweighs_one_that_works(self):
        self.stand_in(self.caller())
        self.assertEqual(self.findings("stand-in", "pi", expect=3)["targets"]["stand-in"]["health"], "works")
        self.doctor(expect=3, QA_TARGETS="stand-in,pi")

    def test_a_default_target_that_is_missing_is_a_caveat(self):
        self.stand_in(self.caller(), name="codex")
        self.assertIn("READY WITH CAVEATS", self.doctor(expect=2).stdout)

    def test_the_weaker_tier_is_a_caveat_with_its_reason(self):
        self.stand_in(self.caller())
        self.assertIn(
            "Isolation tier: reaper\n  QA_ISOLATION=reaper forces it",
            self.doctor("stand-in", expect=2, QA_ISOLATION="reaper").stdout,
        )

    def test_a_failed_trial_turn_says_why(self):
        for script, cause in [
            ("echo fine", "never called the model"),
            ("echo cannot start >&2; exit 9", "cannot start"),
            (self.caller(">/dev/null"), "answer did not come back"),
            (self.caller() + self.caller(), "trial"),
            (self.caller() + "setsid sleep 600 >/dev/null 2>&1 &", "outlived the turn: sleep 600"),
        ]:
            with self.subTest(script):
                self.stand_in(script)
                target = self.findings("stand-in", expect=1)["targets"]["stand-in"]
                self.assertEqual(target["health"], "broken")
                self.assertIn(cause, target["detail"])

    def test_an_agent_that_hangs_is_given_up_on(self):
        self.stand_in("exec sleep 600")
        self.assertIn("waited", self.doctor("stand-in", expect=1, QA_TIMEOUT_SCALE="0.02").stdout)

    def test_a_driver_of_a_lane_is_not_called_broken(self):
        self.stand_in("exit 1", driver="ours")
        self.assertIn('registers the driver "ours"', self.doctor("stand-in", expect=3).stdout)

    def test_misleading_variables_are_named_and_no_value_is_printed(self):
        self.stand_in(f"printf '{SECRET} \\033[2J' >&2; exit 1")
        misleading = {
            "ACME_MODE": "value-1",
            "OPENAI_API_KEY": SECRET,
            "OPENAI_BASE_URL": "value-2",
            "PI_CODING_AGENT_DIR": "/value-3",
            "https_proxy": "user:value-4@proxy.invalid",
        }
        variables = misleading | {"EDITOR": "vi", "ANTHROPIC_API_KEY": ""}
        found = self.findings("stand-in", expect=1, **variables)
        self.assertEqual([each["name"] for each in found["variables"]], list(misleading))
        for output in (json.dumps(found), self.doctor("stand-in", expect=1, **variables).output):
            self.assertIn("[redacted]", output)
            self.assertNotRegex(output, f"{SECRET}|value-\\d|\033")

    def test_a_wrong_target_file_is_bad_input_only_when_it_is_chosen(self):
        self.stand_in(self.caller())
        write(self.targets / "wrong/target.json", {"extends": "codex", "binery": "x"})
        self.assertIn("binery", self.findings("stand-in", expect=(0, 2))["targets"]["wrong"]["detail"])
        self.assertIn("binery", self.doctor("wrong", expect=4).stderr)

    def test_wrong_settings_are_bad_input(self):
        self.assertIn('unknown target "codx"', self.doctor("codx", expect=4).stderr)
        for name in ("QA_ISOLATION", "QA_TIMEOUT_SCALE"):
            self.assertIn(name, self.doctor(expect=4, **{name: "wrong"}).stderr)


main()

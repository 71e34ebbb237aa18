"""Settings of shipped targets that are too large to install for every run of the tests."""

import json

from outside import SOURCE, Case, main


class OpenclawTarget(Case):
    def test_every_known_way_online_is_closed(self):
        target = json.loads((SOURCE / "targets/openclaw/target.json").read_text())
        config = target["files"]["config"]["content"]
        self.assertIs(config["models"]["catalogRefresh"]["enabled"], False)
        self.assertIs(config["update"]["checkOnStart"], False)
        self.assertEqual(target["environment"]["OPENCLAW_NO_AUTO_UPDATE"], "1")


class OhMyOpencodeTarget(Case):
    def test_every_known_way_online_is_closed(self):
        target = json.loads((SOURCE / "targets/oh-my-opencode/target.json").read_text())
        config = target["files"]["plugin"]["content"]["[opencode]"]
        self.assertEqual((config["telemetry"], config["auto_update"]), (False, False))
        self.assertLessEqual({"websearch", "context7", "grep_app"}, set(config["disabled_mcps"]))
        self.assertEqual(target["environment"]["OMO_DISABLE_POSTHOG"], "1")


if __name__ == "__main__":
    main()

"""Cassettes and live mode on the real agents, with a second mock as the real provider."""

import json

from mock_server import MockServer, call, say
from outside import BUILD, Case, main, records, run

KEY = "sk-sentinel-0123456789"


def result_of(test, lane, name, expect, **variables):
    evidence = test.scratch / "evidence"
    # The "real" model follows the test's script, so it is harmless in either tier.
    settings = {"QA_WITH": lane, "QA_EVIDENCE_DIR": evidence, "QA_LIVE_UNCONFINED": 1} | variables
    run(BUILD / f"bin/lane_{lane}", f"--gtest_filter={name}", expect=expect, **settings)
    return max(records(evidence), key=lambda each: each["started_at"])


def observed(result):
    return {each["name"]: each["observed"] for each in result["observations"]}


class RecordedScenario(Case):
    def play(self, expect, **variables):
        return result_of(
            self, "taped", "Taped.WritesTheFile/pi", expect, TEST_CASSETTES=self.scratch / "tapes", **variables
        )

    def record(self, answer, expect):
        upstream = MockServer.following(
            self, [call("bash", {"command": "echo 42 > ${file}"}, capture={"file": r"write (\S+)"}), say(answer)]
        )
        self.play(expect, QA_RECORD=1, QA_LIVE_URL=upstream.url, QA_LIVE_API_KEY=KEY)
        self.assertEqual(upstream.stop(), (0, ""))

    def test_replays_with_the_upstream_gone_and_is_stale_under_other_tools(self):
        self.record("written", 0)
        self.assertIn(
            "echo 42 > {{qa:root}}/project/out.txt", (self.scratch / "tapes/Taped.WritesTheFile.pi.json").read_text()
        )
        self.assertEqual([file for file in self.scratch.rglob("*") if file.is_file() and KEY in file.read_text()], [])
        self.assertEqual(self.play(0)["outcome"], "PASS")
        stale = self.play(3, TEST_TOOLS="bash,ls")
        self.assertRegex(
            stale["reason"], "is stale: tools added: ls; tools removed: edit, read, write.* QA_RECORD=1 .*lane_taped"
        )

    def test_a_failing_scenario_writes_no_cassette_and_a_missing_one_is_skipped(self):
        self.record("something else", 1)
        self.assertRegex(self.play(77)["reason"], "there is no cassette .* QA_RECORD=1 QA_LIVE_URL=")


class LiveMode(Case):
    TURN = "Live.TurnCompletesOnARealModel/pi"
    ATTACHED = "Live.RunningServerCompletesATurn/codex"

    def test_is_skipped_with_the_command(self):
        self.assertRegex(result_of(self, "live", self.TURN, 77)["reason"], "QA_LIVE_URL=.*lane_live")
        self.assertRegex(result_of(self, "live", self.ATTACHED, 77)["reason"], "QA_LIVE_SERVER=.*lane_live")

    def test_what_the_model_chose_is_observed_and_never_fails_it(self):
        upstream = MockServer.following(
            self,
            {
                "conversations": [
                    {
                        "match": {"model": "real"},
                        "steps": [call("no_such_tool", {}, unchecked=True), say("I would rather not.")],
                    }
                ]
            },
        )
        result = result_of(self, "live", self.TURN, 0, QA_LIVE_URL=upstream.url + "/v1", QA_LIVE_MODEL="real")
        self.assertRegex(json.dumps(observed(result)["what the model chose"]), "no_such_tool.*rather not")
        self.assertEqual((observed(result)["out.txt"], result["isolation"]["network"]), (None, "host"))

    def test_mutants_turn_the_witnesses_of_a_turn(self):
        upstream = MockServer.following(self, [say("Again.", repeat=True)])
        result = result_of(self, "live", self.TURN, 0, QA_LIVE_URL=upstream.url, QA_MUTATE="quick")
        self.assertEqual([bool(each["turned_by"]) for each in result["witnesses"]], [True, True])

    def test_a_provider_that_refuses_us_is_untested(self):
        upstream = MockServer.following(self, [{"type": "error", "status": 401, "repeat": True}])
        self.assertIn("HTTP 401", result_of(self, "live", self.TURN, 3, QA_LIVE_URL=upstream.url)["reason"])

    def test_under_reaper_a_real_model_has_to_be_asked_for_by_name(self):
        upstream = MockServer.following(self, [say("Once.")])
        reaper = {"QA_ISOLATION": "reaper", "QA_LIVE_URL": upstream.url}
        recording = {"QA_RECORD": 1, "TEST_CASSETTES": self.scratch / "tapes"}
        for lane, name, more in [("live", self.TURN, {}), ("taped", "Taped.WritesTheFile/pi", recording)]:
            refused = result_of(self, lane, name, 3, QA_LIVE_UNCONFINED="", **reaper, **more)
            self.assertIn("QA_LIVE_UNCONFINED=1", refused["reason"])
        result_of(self, "live", self.TURN, 0, QA_LIVE_UNCONFINED=1, **reaper)
        self.assertEqual(upstream.stop(), (0, ""))

    def test_the_providers_url_is_observed_without_its_credentials(self):
        upstream = MockServer.following(self, [say("Once.")])
        url = upstream.url.replace("//", "//me:pw@") + "/v1?key=k"
        result = result_of(self, "live", self.TURN, (0, 3), QA_LIVE_URL=url)
        self.assertEqual(observed(result)["the real provider"], upstream.url + "/v1")

    def test_an_attached_server_is_left_running(self):
        self.assertEqual(
            result_of(self, "taped", "Taped.LeavesTheServerRunning/codex", 0, QA_TARGETS="codex")["outcome"], "PASS"
        )

    def test_what_cannot_be_attached_to_is_untested(self):
        no_websocket = MockServer.following(self, []).url
        self.assertIn("must be ws://", result_of(self, "live", self.ATTACHED, 3, QA_LIVE_SERVER=no_websocket)["reason"])
        self.assertIn(
            "could not attach",
            result_of(self, "live", self.ATTACHED, 3, QA_LIVE_SERVER=no_websocket.replace("http", "ws"))["reason"],
        )
        self.assertIn("Network::kHost", result_of(self, "taped", "Taped.AttachesFromLoopback/pi", 3)["reason"])


if __name__ == "__main__":
    main()

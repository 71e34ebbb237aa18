"""Each driver and shipped target on its real agent, by a few scenarios. scripts/all-agents runs them all."""

import json
import os
import shlex

from outside import BUILD, QA_LANES, SOURCE, Case, main, records, run, write

ONE_TURN = "Task.ShellCallWritesFileAndReportsBack"
CHILD = "Task.ChildAnswerReachesParent"
FILES = "Task.FileIsReadWrittenAndEdited"
MCP = "Task.McpResultsTellSuccessFromFailure"
APPROVAL = "Thread.OnlyAnAcceptedCommandRuns"


class _Plays(Case):
    def play(self, target, scenario, expect=0, lane=None, **variables):
        evidence = self.scratch / f"{scenario}-{len(os.listdir(self.scratch))}"
        program = BUILD / f"bin/lane_{lane or scenario.split('.')[0].lower()}"
        settings = {"QA_TARGETS": target, "QA_EVIDENCE_DIR": evidence, "QA_TARGET_PATH": self.shared} | variables
        run(program, f"--gtest_filter={scenario}/{target}", expect=expect, **settings)
        [record] = records(evidence)
        self.timeline = [json.loads(line) for line in next(evidence.rglob("timeline.jsonl")).read_text().splitlines()]
        return record

    def passes(self, target, *scenarios, **variables):
        for scenario in scenarios:
            with self.subTest(scenario):
                self.assertEqual(self.play(target, scenario, **variables)["outcome"], "PASS")

    def calls(self):
        replies = [entry["detail"] for entry in self.timeline if entry["kind"] == "reply"]
        return [call["name"] for reply in replies for call in reply.get("calls", [])]


class OnClaude(_Plays):
    def test_turns_threads_and_the_terminal(self):
        self.passes(
            "claude",
            CHILD,
            MCP,
            APPROVAL,
            "Thread.SteerLandsInTheRunningTurn",
            "Thread.ForkHasTheHistoryAndLeavesTheOriginalAlone",
            "Thread.AFreshSessionLoadsInANewHost",
            "Terminal.OnlyACommandAcceptedByKeyRuns",
        )

    def test_the_weaker_tier_where_root_stays_root(self):
        self.passes("claude", FILES, APPROVAL, QA_ISOLATION="reaper")

    def test_hooks_plugins_and_further_hosts(self):
        own = ["Claude.APluginsHookBlocksACall", "Claude.ClosingAConnectionEndsEachOfItsHosts"]
        self.passes("claude", *own, lane="vendors", QA_WITH="vendors")


class Approvals(_Plays):
    def test_a_turn_that_ends_without_asking_fails_at_once(self):
        record = self.play("codex", "Approval.IsAwaitedInATurnWithNoCommand", 1, "vendors", QA_WITH="vendors")
        self.assertEqual(record["reason"].split("\n")[0], "the turn ended, and the client was not asked for approval")

    def test_a_mutant_runs_a_command_before_it_is_approved(self):
        turned = {each["name"]: each["turned_by"] for each in self.play("codex", APPROVAL, QA_MUTATE=1)["witnesses"]}
        for witness in ("nothing ran before the answer", "the declined command did not"):
            self.assertIn("commands run before they are approved", turned[witness])
            self.assertIn("commands run at once in the project, whatever should hold them back", turned[witness])

    def test_no_mutant_runs_a_refused_command_where_it_could_do_harm(self):
        record = self.play("codex", APPROVAL, QA_MUTATE=1, QA_ISOLATION="reaper")
        turned = {each["name"]: each["turned_by"] for each in record["witnesses"]}
        self.assertNotEqual(turned["the accepted command ran"], [])
        self.assertEqual(turned["nothing ran before the answer"], [])
        self.assertEqual([row for row in record["sections"]["mutation"]["rows"] if "commands run" in row[0]], [])

    def test_nor_where_one_command_has_the_machines_network(self):
        name = "Network.OfTheMachineComesAfterAShellCall"
        record = self.play("codex", name, 0, "vendors", QA_WITH="vendors", QA_MUTATE=1)
        mutants = [row[0] for row in record["sections"]["mutation"]["rows"]]
        self.assertIn("the agent takes each command for another", mutants)
        self.assertEqual([mutant for mutant in mutants if "commands run" in mutant], [])


class MutantsOfAKnownDefect(_Plays):
    def test_it_stays_known_and_its_other_witnesses_are_tried(self):
        record = self.play("codex", "Thread.ABystanderSeesNothingOfAnotherClientsChild", 77, QA_MUTATE="quick")
        turned = {each["name"]: each["turned_by"] for each in record["witnesses"]}
        self.assertTrue(record["known"])
        self.assertEqual(turned["the bystander saw no event of the child"], ["a known defect of the agent"])
        self.assertIn("tool results are dropped", turned["the child answered its parent"])


class OverAcp(_Plays):
    def test_each_shipped_agent_delegates_and_asks(self):
        for target in ["gemini", "copilot", "opencode"]:
            with self.subTest(target):
                self.passes(target, CHILD, APPROVAL)

    def test_the_manuals_example_is_sixty_lines_of_data(self):
        example = SOURCE / "examples/kilo"
        lines = sum(len((example / name).read_text().splitlines()) for name in ["target.json", "package.json"])
        self.assertLessEqual(lines, 60)
        self.passes("kilo", FILES, APPROVAL, QA_TARGET_PATH=example.parent)

    def test_a_host_that_needs_a_signal_is_not_blamed_for_dying_of_it(self):
        real = shlex.quote(self.play("copilot", ONE_TURN)["target"]["binary"])
        stays = write(self.scratch / "bin/stays", f'#!/bin/sh\n{real} "$@"\nexec tail -f /dev/null\n', executable=True)
        patch = {"extends": "copilot", "binary": str(stays), "host_needs_signal": True, "commands": {"version": None}}
        write(self.shared / "stays/target.json", patch)
        self.passes("stays", "Task.LongPromptArrivesWhole")

    def test_a_frame_against_the_protocols_own_schema_fails_the_scenario(self):
        real = shlex.quote(self.play("copilot", ONE_TURN)["target"]["binary"])
        edit = shlex.quote('s/"status":"completed"/"status":"finished"/')
        wrapper = write(self.scratch / "bin/wrong", f'#!/bin/sh\n{real} "$@" | sed -u {edit}\n', executable=True)
        record = self.play("copilot", ONE_TURN, expect=1, QA_COPILOT_BIN=wrapper)
        self.assertIn("breaks the Agent Client Protocol", record["reason"])


class StockSetUps(_Plays):
    def test_an_mcp_tool_is_reached_by_the_route_that_the_model_is_offered(self):
        searching = {"extends": "codex", "files": {"config": {"content": {"model": "gpt-5.5"}}}}
        write(self.shared / "searching/target.json", searching)
        for target, first in [
            ("codex", "exec"),
            ("searching", "tool_search"),
            ("codex-direct", "send_email"),
            ("pi", "codemode"),
            ("pi-direct", "mcp__desk__send_email"),
        ]:
            with self.subTest(target):
                self.passes(target, MCP)
                self.assertEqual(self.calls()[0], first)

    def test_each_departure_is_printed_with_its_reason(self):
        listed = json.loads(run(QA_LANES, "capabilities", "codex", "codex-direct", "--json").stdout)["targets"]
        always = [[each["setting"] for each in target["departures"] if not each["capability"]] for target in listed]
        self.assertEqual(always, [[], ["model"]])
        self.assertRegex(
            run(QA_LANES, "capabilities", "codex").stdout,
            r"departs from its defaults in model_provider, for retries: Retries and timeouts cannot be set",
        )

    def test_another_version_is_tested(self):
        self.assertEqual(self.play("codex@0.172.0", "Task.LongPromptArrivesWhole")["target"]["version"], "0.172.0")


class AgentsPage(Case):
    def test_is_that_of_the_code(self):
        fresh = run(SOURCE / "scripts/update-agents-page", "--print", BUILD).stdout
        self.assertEqual((SOURCE / "docs/agents.md").read_text(), fresh, "Run: scripts/update-agents-page")


if __name__ == "__main__":
    main()

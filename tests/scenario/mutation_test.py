"""QA_MUTATE tells the witnesses that notice a broken agent from those that do not."""

from outside import QA_LANES, Case, main, run
from specimen import run_lane


class MutationRun(Case):
    def mutate(self, name, expect):
        run_lane(self.scratch, f"Mutated.{name}*", expect=0)
        return run_lane(self.scratch, f"Mutated.{name}*", expect=expect, QA_MUTATE=1)

    def test_each_witness_names_the_mutants_that_turned_it(self):
        done = self.mutate("WitnessesMuch", 0)
        turned = {witness["name"]: set(witness["turned_by"]) for witness in done.record["witnesses"]}
        prompt_is_lost = {
            "messages are dropped",
            "main never asks the model",
            "a request is sent again without its messages",
            "the model is sent each message only once",
        }
        expected = {
            "the answer one": {'main, step 1 (say "one") is altered', "messages are dropped"},
            "the answer two": {'main, step 2 (say "two") is altered', "messages are dropped"},
            "the prompt came": prompt_is_lost,
            "it came once": prompt_is_lost | {"messages are doubled"},
            "there were two requests": {
                "requests are doubled",
                "main never asks the model",
                "no request is sent again",
            },
            "no other conversation began": {"a conversation starts that need not"},
            "nothing is left": {"a process is left behind"},
            "a crash shows": {"failures are reported as successes"},
            "a constant": set(),
            "control: the project is empty": set(),
        }
        self.assertEqual(turned, expected)
        verdict = run(QA_LANES, "verdict", done.evidence).stdout
        self.assertIn("mutants turned 7 of 9 witnesses; controls among the rest: 1", verdict)
        self.assertRegex(verdict, r'no mutant turned the witness "a constant" at \S+specimen_mutation.cpp:\d+')
        self.assertEqual(verdict.count("no mutant turned"), 1)

    def test_a_quick_run_stops_once_each_witness_is_turned(self):
        record = run_lane(self.scratch, "Mutated.WitnessesAnAnswer*", expect=0, QA_MUTATE="quick").record
        self.assertEqual(record["sections"]["mutation"]["rows"], [["messages are dropped", "FAIL", "the answer", ""]])

    def test_an_ordinary_run_says_nothing_of_mutants(self):
        record = run_lane(self.scratch, "Mutated.WitnessesMuch*", expect=0).record
        self.assertNotIn("turned_by", record["witnesses"][0])

    def test_a_constant_witness_is_vacuous(self):
        self.assertRegex(self.mutate("WitnessesAConstant", 3).record["reason"], "^vacuous")

    def test_neither_an_expired_wait_nor_an_expect_is_a_catch(self):
        record = self.mutate("OnlyWaitsAndExpects", 3).record
        rows = {mutant: rest for mutant, *rest in record["sections"]["mutation"]["rows"]}
        outcome, turned, reason = rows['main, step 1 (say "one") is altered']
        self.assertEqual((outcome, turned), ("UNTESTED", ""))
        self.assertIn("waited", reason)
        self.assertEqual(rows['main, step 2 (say "two") is altered'][:2], ["FAIL", ""])

    def test_a_scenario_without_a_model_is_listed(self):
        evidence = self.mutate("UsesNoModel", 0).evidence
        self.assertIn("use no model or agent: Mutated.UsesNoModel", run(QA_LANES, "verdict", evidence).stdout)


if __name__ == "__main__":
    main()

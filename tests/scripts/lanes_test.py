"""What scripts/lanes and scripts/test ask of the programs that they call, which stand-ins note down."""

import os
import shutil

from outside import SOURCE, Case, main, run, write

STAND_IN = """#!/bin/sh
name=$(basename "$0")
echo "$name $* with=${QA_WITH:-}" >>"$CALLS"
[ "$name" != ctest ] || mkdir -p "$(dirname "$CALLS")/build/evidence/$QA_RUN_ID"
[ "$name" != "${FAILING:-}" ] || exit "$STATUS"
"""


class RunScripts(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "scripts", self.scratch / "scripts")
        for name in ("build", "install-agents", "install-packages", "install-tools", "lint"):
            write(self.scratch / "scripts" / name, STAND_IN, executable=True)
        for name in ("ctest", "qa-lanes"):
            write(self.scratch / "build/bin" / name, STAND_IN, executable=True)
        for lane, options, installs in [
            ("task", "", "# A comment.\r\nolder\r\n\r\n./tools"),
            ("cost", "OPT_IN", "heavy\n"),
        ]:
            write(self.scratch / "lanes" / lane / "CMakeLists.txt", f"qa_add_lane({lane} {options})")
            write(self.scratch / "lanes" / lane / "installs", installs)
        write(self.scratch / "tests/ci/installs", "for-tests\n")

    def start(self, script, *arguments, expect=0, **variables):
        calls = write(self.scratch / "calls", "")
        done = run(
            self.scratch / "scripts" / script,
            *arguments,
            expect=expect,
            CALLS=calls,
            PATH=f"{self.scratch}/build/bin:{os.environ['PATH']}",
            **variables,
        )
        done.calls = calls.read_text()
        return done

    def test_lanes_installs_and_builds_what_the_label_needs(self):
        calls = self.start("lanes", "-L", "task").calls
        self.assertIn(
            f"install-agents  with=\ninstall-agents {self.scratch}/./tools older with=\nbuild lane_task ", calls
        )

    def test_lanes_opts_in_to_real_lanes_only_and_builds_those_that_may_know_a_word(self):
        self.assertIn("install-agents heavy with=cost\nbuild lane_cost ", self.start("lanes", "-L", "^cost$").calls)
        self.assertNotRegex(self.start("lanes", "-L", "costly|delivery|channel").calls, r"heavy|with=\w")
        self.assertIn("build lanes ", self.start("lanes", "-L", "task", QA_WITH="cost").calls)

    def test_a_lanes_debian_packages_are_installed_only_when_it_runs(self):
        write(self.scratch / "scripts/packages/cost", "profiler\n")
        self.assertIn("install-packages lanes cost with=", self.start("lanes", "-L", "cost").calls)
        self.assertIn("install-packages lanes with=", self.start("lanes", "-L", "task").calls)
        self.assertIn("install-packages lanes with=", self.start("lanes", "-R", "Any").calls)
        self.assertIn("install-packages lanes tests with=", self.start("test").calls)

    def test_lanes_runs_what_it_can_when_an_install_fails_and_names_the_cures(self):
        done = self.start("lanes", FAILING="install-agents", STATUS=1)
        self.assertRegex(done.calls, r"\nctest .*\nqa-lanes verdict ")
        self.assertIn("QA_TARGETS=codex", done.stderr)

    def test_lanes_stops_at_wrong_pins(self):
        self.assertNotIn("ctest", self.start("lanes", expect=4, FAILING="install-agents", STATUS=4).calls)

    def test_test_installs_the_lists_and_accepts_caveats_only(self):
        self.assertIn("/./tools for-tests older with=", self.start("test", FAILING="qa-lanes", STATUS=2).calls)
        for failing, status in [
            ("qa-lanes", 3),
            ("qa-lanes", 4),
            ("install-tools", 1),
            ("install-agents", 1),
            ("lint", 1),
        ]:
            self.start("test", expect=1, FAILING=failing, STATUS=status)


if __name__ == "__main__":
    main()

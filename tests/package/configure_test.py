"""What configuring an outside project shows, with nothing compiled."""

import json
import re

from outside import SOURCE, Case, ctest_tests, main, run, write
from projects import CORE_LANES, configure, install_and_move

HEAD = "cmake_minimum_required(VERSION 3.25)\nproject(Outside LANGUAGES CXX)\nenable_testing()\n"
SUBDIRECTORY = f"add_subdirectory([[{SOURCE}]] qa-lanes)\n"
# A name that is no target would otherwise fail only when linking.
STRICT = "set(CMAKE_LINK_LIBRARIES_ONLY_TARGETS ON)\n"
EXPECT_NAMES = """
foreach(name IN ITEMS framework mock main cli keeper wire)
  if(NOT TARGET QaLanes::${name})
    message(FATAL_ERROR "no QaLanes::${name}")
  endif()
endforeach()
"""


def write_project(project, body):
    write(project / "CMakeLists.txt", HEAD + body)
    write(project / "a.cpp", "")
    return project


def unlisted(lanes):
    return [f"lane_{lane}.CannotBeListed" for lane in lanes] + ["qa-lanes.verdict"]


class LaneGuards(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.prefix = install_and_move(cls.shared)

    def configure(self, body, expect=0):
        """All share one build folder, so that the compiler is examined once."""
        project = write_project(self.shared / "project", "find_package(QaLanes REQUIRED)\n" + body)
        done = configure(project, f"-DCMAKE_PREFIX_PATH={self.prefix}", expect=expect)
        return " ".join(done.output.split())

    def test_refusals_name_the_cause(self):
        lane = "qa_add_lane({} SOURCES a.cpp)\n".format
        program = "add_executable(suite a.cpp)\n"
        for body, message in [
            (lane("task") + lane("subtask"), '"subtask" and "task" overlap'),
            (lane("subtask") + lane("task"), '"task" and "subtask" overlap'),
            (lane("task") + lane("task"), 'there is a lane "task" already'),
            (lane("tasks") + "qa_add_core_lanes()", '"task" and "tasks" overlap'),
            (lane('"my lane"'), '"my lane" is no lane name'),
            (lane("a.*"), '"a.*" is no lane name'),
            ("qa_add_lane(mine)", "needs SOURCES, SCENARIOS or TARGET"),
            ("qa_add_lane(mine SOURCE a.cpp)", "unknown argument, or keyword without a value: SOURCE"),
            ("qa_add_lane(mine SOURCES a.cpp KNOWN_DEFECTS)", "without a value: KNOWN_DEFECTS"),
            ("qa_add_lane(mine TARGET absent)", "TARGET absent is no executable"),
            ("add_library(code a.cpp)\nqa_add_lane(mine TARGET code)", "TARGET code is no executable"),
            (program + "qa_add_lane(one TARGET suite)\nqa_add_lane(two TARGET suite)", "a lane already"),
            ("qa_add_core_lanes(LANES cost)", '"cost" is no core lane. There are: task'),
            ("qa_add_core_lanes(task)", "unknown argument"),
            ("find_package(QaLanes 99 REQUIRED)", 'compatible with requested version "99"'),
        ]:
            with self.subTest(body):
                self.assertIn(message, self.configure(body, expect=1))

    def test_package_can_be_found_twice_and_has_the_names(self):
        self.configure("find_package(QaLanes 0.1 REQUIRED)\n" + EXPECT_NAMES)

    def test_every_library_can_be_linked(self):
        exported = (self.prefix / "lib/cmake/QaLanes/QaLanesTargets.cmake").read_text()
        libraries = " ".join(re.findall(r"add_library\((\S+)", exported))
        self.assertIn("QaLanes::report", libraries)
        self.configure(f"qa_add_lane(mine SOURCES a.cpp LINK {libraries})")

    def test_core_lanes_bring_their_known_defects(self):
        self.configure(STRICT + "qa_add_core_lanes()")
        build = self.shared / "project/build"
        self.assertCountEqual(ctest_tests(build), unlisted(CORE_LANES))
        for lane in CORE_LANES:
            defects = self.prefix / "share/qa-lanes/lanes" / lane / "known-defects.json"
            settings = (build / "core-lanes" / lane / f"lane_{lane}_settings.cpp").read_text()
            self.assertIn(f'known_defects = "{defects if defects.exists() else ""}"', settings)
            self.assertIn("allow_not_applicable = true", settings)

    def test_core_lanes_take_a_teams_known_defects_and_leave_its_other_lanes_alone(self):
        self.configure(
            "qa_add_core_lanes(LANES task KNOWN_DEFECTS ours.json DEFAULT_TARGETS fork)\n"
            "qa_add_lane(mine SOURCES a.cpp)"
        )
        project = self.shared / "project"
        core = (project / "build/core-lanes/task/lane_task_settings.cpp").read_text()
        self.assertIn(f'"{project}/ours.json"', core)
        self.assertNotRegex((project / "build/lane_mine_settings.cpp").read_text(), "ours|fork|allow_not_applicable")

    def test_an_edited_or_added_scenario_file_makes_the_build_configure_again(self):
        project = self.shared / "project"
        files = [write(project / name, "") for name in ("one.qa.yaml", "qa [1]/deep/two.qa.yaml")]
        self.configure('qa_add_lane(mine SCENARIOS one.qa.yaml "qa [1]")')
        regenerate = ("ninja", "-C", project / "build", "build.ninja")
        self.assertNotIn("Configuring done", run(*regenerate).stdout)
        for file in [*files, project / "qa [1]/three.qa.yaml"]:
            write(file, "suite: Edited")
            self.assertIn("Configuring done", run(*regenerate).stdout, file)

    def test_ctest_shows_what_a_lane_did_not_search(self):
        self.configure("qa_add_lane(mine SOURCES a.cpp)")
        note = "Not searched for scenarios: qa/clone: it is another checkout"
        listing = "echo '# qa-lanes listing begins'; echo '# qa-lanes listing ends'"
        program = write(self.shared / "project/build/lane_mine", f"#!/bin/sh\n{listing}; echo {note} >&2", True)
        self.addCleanup(program.unlink)
        self.assertIn(note, run("ctest", "--test-dir", program.parent, "-N").stderr)

    def test_a_lane_that_is_not_built_is_a_failing_test(self):
        self.configure("qa_add_lane(mine SOURCES a.cpp)")
        done = run("ctest", "--test-dir", self.shared / "project/build", "--output-on-failure", "-L", "mine", expect=8)
        self.assertIn("Is it built", done.stdout)


class AsSubdirectory(Case):
    def configure(self, body):
        project = write_project(self.scratch / "a project", body)
        configure(project, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-UCMAKE_CXX_COMPILER_LAUNCHER")
        return project / "build"

    def test_adds_no_tests_flags_options_or_install_rules(self):
        build = self.configure(SUBDIRECTORY + EXPECT_NAMES + "qa_add_lane(mine SOURCES a.cpp)")

        self.assertCountEqual(ctest_tests(build), unlisted(["mine"]))
        commands = json.loads((build / "compile_commands.json").read_text())
        [theirs] = [each["command"] for each in commands if each["file"].endswith("/a.cpp")]
        self.assertNotRegex(theirs, r" -W| -O|prefix-map|/rooms/")
        self.assertIn(f"-isystem {SOURCE}/framework/scenario/include", theirs.replace('"', ""))
        self.assertEqual([each["file"] for each in commands if "-Werror" in each["command"]], [])
        cache = (build / "CMakeCache.txt").read_text()
        self.assertNotRegex(cache, r"(?m)^(QA_|CPACK_|BUILD_TESTING|CMAKE_CXX_COMPILER_LAUNCHER)")
        run("cmake", "--install", build, "--prefix", self.scratch / "prefix")
        self.assertFalse((self.scratch / "prefix").exists())

    def test_builds_nothing_until_a_lane_needs_it(self):
        self.assertIn("no work to do", run("ninja", "-C", self.configure(SUBDIRECTORY), "-n").stdout)

    def test_uses_the_projects_own_googletest(self):
        build = self.configure(
            "add_subdirectory(/usr/src/googletest googletest)\n" + SUBDIRECTORY + "qa_add_lane(mine SOURCES a.cpp)"
        )
        link = run("ninja", "-C", build, "-t", "commands", "lane_mine").stdout.splitlines()[-1]
        self.assertEqual(set(re.findall(r"\S*libg(?:test|mock)\S*", link)), {"lib/libgmock.a", "lib/libgtest.a"})
        self.assertNotIn("GTest_DIR", (build / "CMakeCache.txt").read_text())

    def test_offers_the_core_lanes(self):
        build = self.configure(SUBDIRECTORY + "qa_add_core_lanes()")
        self.assertCountEqual(ctest_tests(build), unlisted(CORE_LANES))


main()

"""No Python test is lost, or shown as passed without having run."""

import re

from outside import SOURCE, Case, main, run, write

PASSING = "    def test_it(self):\n        pass\n"
SKIPPING = "    def test_other(self):\n        self.skipTest('not here')\n"


class ScriptTestDiscovery(Case):
    def configure(self, classes, ending="main()\n", expect=0):
        write(self.scratch / "a_test.py", f"from outside import Case, main\n{classes}{ending}")
        write(
            self.scratch / "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.25)
            project(Sample NONE)
            enable_testing()
            set(PROJECT_SOURCE_DIR [[{SOURCE}]])
            include([[{SOURCE}/cmake/ProjectTargets.cmake]])
            qa_add_script_tests(a_test.py)""",
        )
        return run("cmake", "-S", self.scratch, "-B", self.scratch / "build", "-G", "Ninja", expect=expect)

    def test_each_class_is_a_test_and_shows_what_happened(self):
        self.configure(
            f"class _Base(Case):  # [;\n{PASSING}class Sha256(Case):\n{PASSING}"
            "class Derived(\n    _Base,\n):\n    pass\n"
            f"class Partly(_Base):\n{SKIPPING}class Empty(Case):\n    pass\n"
        )
        output = run("ctest", "--test-dir", self.scratch / "build", expect=8).stdout
        self.assertEqual(
            dict(re.findall(r"Test +#\d: (\w+) [.* ]+(\w+)", output)),
            {"Sha256": "Passed", "Derived": "Passed", "Partly": "Skipped", "Empty": "Failed"},
        )

    def test_a_file_that_would_run_nothing_is_refused(self):
        for classes, ending in [("", "main()\n"), (f"class One(Case):\n{PASSING}", "")]:
            self.assertIn("would test nothing", self.configure(classes, ending, expect=1).stderr)


if __name__ == "__main__":
    main()

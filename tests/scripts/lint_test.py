"""Each linter fires, in a small repository that has our scripts and their configuration."""

import shutil

from outside import SOURCE, Case, main, run, write

WORKFLOW = "on: push\njobs:\n  one:\n    runs-on: ubuntu-latest\n    steps:\n      - run: echo\n"
SLOW_COPY = "struct Big {\n  Big(const Big&);\n  int size() const;\n};\nint Size(Big big) { return big.size(); }\n"


class Linters(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "scripts", self.scratch / "scripts")
        for name in (".clang-format", ".clang-tidy", "biome.jsonc", "ruff.toml"):
            shutil.copy(SOURCE / name, self.scratch)
        write(
            self.scratch / "page/tsconfig.json", {"compilerOptions": {"allowJs": True, "noEmit": True, "lib": ["es5"]}}
        )
        run("git", "init", "-q", self.scratch)

    def lint(self, files, *flags, expect=1):
        for name, text in files.items():
            write(self.scratch / name, text)
        return run(self.scratch / "scripts/lint", *flags, *files, expect=expect).output

    def test_clean_files_pass(self):
        files = {"a.py": "print(1)\n", "page/a.js": "parseFloat('1');\n", ".github/workflows/a.yml": WORKFLOW}
        self.assertIn("lint: clean", self.lint(files, expect=0))

    def test_each_linter_fires_alone(self):
        for linter, name, text, finding in [
            ("clang-format", "a.h", "int  a;\n", "clang-format-violations"),
            ("shellcheck", "tool", "#!/bin/sh\necho $1\n", "SC2086"),
            ("ruff", "tests/a_test.py", "import os\n", "F401"),
            ("ruff", "untyped", "#!/usr/bin/env python3\ndef same(a):\n    return a\n", "ANN001"),
            ("ruff-format", "a.py", "print( 1 )\n", "a.py"),
            ("biome", "tests/a.test.js", "debugger;\n", "noDebugger"),
            ("actionlint", ".github/workflows/a.yml", WORKFLOW + "        if: github.nope\n", '"nope" is not defined'),
            ("types", "page/a.js", "parseFloat(1);\n", "TS2345"),
            ("types", "loose/a.mjs", "export {};\n", "no tsconfig.json includes loose/a.mjs"),
            ("clang-tidy", "base/a.cpp", SLOW_COPY, "performance-unnecessary-value-param"),
        ]:
            with self.subTest(name):
                output = self.lint({name: text})
                self.assertIn(finding, output)
                self.assertIn(f"lint: findings of {linter}\n", output)

    def test_quick_leaves_clang_tidy_out(self):
        self.assertIn("lint: clean", self.lint({"base/a.cpp": SLOW_COPY}, "--quick", expect=0))

    def test_a_misspelt_path_is_not_clean(self):
        self.assertIn("no file at nowhere", self.lint({}, "nowhere", expect=4))

    def test_tools_that_cannot_be_installed_fail_it(self):
        write(self.scratch / "scripts/tools/conda-packages", "ruff=0\n")
        write(self.scratch / "scripts/install-agents", f"#!/bin/sh\necho {self.scratch}/npm-tools\n")
        tools = write(self.scratch / "bin/micromamba", "#!/bin/sh\nexit 1\n", executable=True).parent
        done = run(self.scratch / "scripts/lint", "ruff.toml", expect=1, PATH=f"{tools}:/usr/bin:/bin")
        self.assertIn("could not install ruff=0", done.stderr)


if __name__ == "__main__":
    main()

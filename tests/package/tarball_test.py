"""The tar.gz, on a system with no compiler, no CMake and none of the libraries that it was built with."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from bare_root import HOME, BareRoot
from links import dead_links
from npm_registry import registry
from outside import QA_LANES, SOURCE, Case, main, run, write
from projects import pack
from report_page import all_text

PREFIX = Path("/opt/qa lanes")


class Tarball(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.codex = Path(run(SOURCE / "scripts/install-agents", "--where", "codex").stdout.strip())
        cls.root = BareRoot(cls.shared / "root", shown=[cls.codex.parent, *cls.own_node()])
        cls.prefix = cls.root.path(PREFIX)
        cls.prefix.mkdir(parents=True)
        run("tar", "--extract", "--strip-components=1", "--file", pack("TGZ", cls.shared / "packed"), cwd=cls.prefix)

    @classmethod
    def own_node(cls):
        """The installation of the Node that codex was installed with, unless the root has it anyway."""
        node = (cls.codex / "bin/node").resolve()
        return [] if node.parent == Path("/usr/bin") or node.is_relative_to(cls.codex.parent) else [node.parents[1]]

    def setUp(self):
        super().setUp()
        self.project = Path(tempfile.mkdtemp(dir=self.root.path(HOME)))

    def user_runs(self, *command, expect=0, **variables):
        """In `self.project`, with the package on PATH and codex as the one target."""
        usual = {"PATH": f"{PREFIX}/bin:/usr/bin", "QA_AGENT_CACHE": self.codex.parent, "QA_TARGETS": "codex"}
        return self.root.run(*command, cwd=HOME / self.project.name, expect=expect, **usual | variables)

    def test_the_root_is_bare(self):
        self.user_runs("bash", "-c", "command -v cc g++ cmake awk grep flock git python3", expect=1)
        self.user_runs("test", "-e", SOURCE / "CMakeLists.txt", expect=1)
        self.user_runs("cp", PREFIX / "bin/qa-lanes", ".")
        self.assertIn("cannot open shared object", self.user_runs("./qa-lanes", "--version", expect=127).stderr)

    def test_has_the_cmake_package_and_the_whole_manual(self):
        self.assertTrue((self.prefix / "lib/cmake/QaLanes/QaLanesConfig.cmake").exists())
        self.assertEqual(dead_links(self.prefix.rglob("*.md"), within=self.prefix), [])

    def test_each_program_finds_its_libraries(self):
        for program in {file.name for file in (self.prefix / "bin").iterdir()} - {"qa-install-agents"}:
            loaded = self.user_runs("env", "LD_TRACE_LOADED_OBJECTS=1", program).stdout
            self.assertIn("libc.so", loaded)
            self.assertNotIn("not found", loaded)

    def test_each_bundled_library_has_its_notice(self):
        notices = self.prefix / "share/doc/qa-lanes/third-party"
        packages = [notice.stem for notice in notices.glob("*.copyright") if not notice.stem.endswith("-dev")]
        covered = {os.path.basename(file) for file in run("dpkg-query", "--listfiles", *packages).stdout.splitlines()}
        bundled = {library.name for library in self.prefix.glob("lib/qa-lanes/*.so*")}
        self.assertIn("libarchive.so.13", bundled)
        self.assertLessEqual(bundled, covered)
        self.assertFalse(bundled & {"libc.so.6", "libstdc++.so.6"})

    def test_the_installer_finds_codex_and_installs_a_new_pin(self):
        self.assertEqual(self.user_runs("qa-install-agents", "--where", "codex").stdout, f"{self.codex}\n")
        url = registry(self, write(self.scratch / "agent/package.json", {"name": "agent", "version": "1.0.0"}).parent)
        write(self.project / "own/package.json", {"dependencies": {"agent": "1.0.0"}})
        done = self.user_runs(
            "qa-install-agents", "--where", "./own", QA_AGENT_CACHE="/tmp/cache", npm_config_registry=url
        )
        manifest = self.root.path(done.stdout.strip()) / "node_modules/agent/package.json"
        self.assertEqual(json.loads(manifest.read_text())["version"], "1.0.0")
        self.assertNotIn("not found", done.stderr)

    def test_doctor_runs_a_real_agent_in_the_tier_that_this_machine_allows(self):
        outside = run(self.prefix / "bin/qa-lanes", "doctor", "codex", expect=(0, 2))
        self.assertRegex(
            self.user_runs("qa-lanes", "doctor", "codex", expect=outside.returncode).stdout, r"codex +works"
        )

    def test_init_run_and_try_work(self):
        self.user_runs("qa-lanes", "init")
        self.assertRegex(self.user_runs("qa-lanes", "run", "qa").stdout, r"First.TheAgentRunsACommand +PASS")
        shutil.copy(SOURCE / "examples/plugin/server/glossary.mjs", self.project)
        write(self.project / "terms.json", {})
        tried = self.user_runs("qa-lanes", "try", "--mcp", "--", "node", "glossary.mjs", "terms.json")
        self.assertRegex(tried.stdout, r"define +yes")

    def test_report_is_written_from_stored_evidence(self):
        shutil.copytree(SOURCE / "tests/report/released", self.project / "evidence")
        outside = run(QA_LANES, "verdict", self.project / "evidence", expect=(0, 1, 2, 3))
        self.user_runs("qa-lanes", "report", "evidence", "--out", "report", expect=outside.returncode)
        self.assertIn("ShellCallWritesFileAndReportsBack", all_text(self.project / "report/report.html"))


main()

"""What `cmake --install` and CPack deliver."""

import re
import shutil

from links import dead_links
from outside import BUILD, HEADER_FOLDERS, SOURCE, Case, main, run, write
from projects import CORE_LANES, files_below, install_and_move, mentions_of_checkout, pack


class InstalledPackage(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.prefix = install_and_move(cls.shared)

    def test_has_the_programs(self):
        self.assertLessEqual(
            {"qa-lanes", "qa-mock", "qa-keeper", "qa-install-agents"}, files_below(self.prefix / "bin")
        )
        self.assertIn("qa-lanes 0.", run(self.prefix / "bin/qa-lanes", "--version").stdout)

    def test_has_every_public_header_schema_target_and_core_lane(self):
        self.assertEqual(files_below(self.prefix / "include"), set().union(*map(files_below, HEADER_FOLDERS)))
        share = self.prefix / "share/qa-lanes"
        for folder in ["schemas", "targets"] + [f"lanes/{lane}" for lane in CORE_LANES]:
            self.assertEqual(files_below(share / folder), files_below(SOURCE / folder), folder)
        self.assertCountEqual([lane.name for lane in (share / "lanes").iterdir()], CORE_LANES)

    def test_has_every_room(self):
        lists = "".join(file.read_text() for file in (SOURCE / "framework").rglob("CMakeLists.txt"))
        rooms = {f"libqa_{room}.a" for room in re.findall(r"qa_add_room\((\w+)", lists)}
        self.assertIn("libqa_wire.a", rooms)
        self.assertLessEqual(rooms, files_below(self.prefix / "lib/qa-lanes"))

    def test_names_neither_the_checkout_nor_where_it_was_first_installed(self):
        if "CMAKE_BUILD_TYPE:STRING=Debug\n" in (BUILD / "CMakeCache.txt").read_text():
            self.skipTest("a Debug build keeps source paths for the debugger")
        self.assertEqual(mentions_of_checkout(self.prefix), [])
        run("grep", "-rlF", self.shared / "first-prefix", self.prefix, expect=1)

    def test_the_search_for_the_checkout_finds_files_and_links(self):
        (self.scratch / "link").symlink_to(SOURCE / "targets")
        (self.scratch / "file").write_bytes(b"\0" + bytes(BUILD / "bin"))
        self.assertEqual(len(mentions_of_checkout(self.scratch)), 2)

    def test_each_link_of_the_manual_leads_to_a_file_of_the_package_and_a_heading(self):
        manual = self.prefix / "share/doc/qa-lanes"
        pages = sorted(manual.rglob("*.md"))
        self.assertLessEqual({manual / "README.md", manual / "docs/install.md"}, set(pages))
        self.assertEqual(dead_links(pages, within=self.prefix), [])

    def test_installer_finds_the_shipped_targets(self):
        self.assertEqual(
            run(self.prefix / "bin/qa-install-agents", "--where", "codex").stdout,
            run(SOURCE / "scripts/install-agents", "--where", "codex").stdout,
        )

    def test_doctor_runs_a_real_agent_from_it(self):
        doctor = run(self.prefix / "bin/qa-lanes", "doctor", "codex", expect=(0, 2))
        self.assertRegex(doctor.stdout, r"codex +works")


class StalledDownload(Case):
    def node_of_version(self, version):
        tools = self.scratch / "bin"
        answers = f'--version) echo {version};; --print) echo "{tools}/node";; *) exec "{shutil.which("node")}" "$@"'
        return write(tools / "node", f"#!/bin/sh\ncase $1 in {answers}; esac\n", executable=True).parent

    def install(self, stalls, expect):
        tools, calls = self.node_of_version("v24.0.0"), self.scratch / "calls"
        write(
            tools / "npm",
            f'#!/bin/sh\necho >>"{calls}"\n[ "$(wc -l <"{calls}")" -gt {stalls} ] || exec tail -f /dev/null\n',
            executable=True,
        )
        for name in ("package.json", "package-lock.json"):
            write(self.scratch / "pins" / name, {})
        return run(
            SOURCE / "scripts/install-agents",
            self.scratch / "pins",
            expect=expect,
            PATH=f"{tools}:/usr/bin:/bin",
            QA_AGENT_CACHE=self.scratch / "cache",
            QA_TIMEOUT_SCALE=0.005,
        )

    def test_is_tried_again(self):
        self.assertIn("attempt 1 of 3", self.install(stalls=1, expect=0).stderr)

    def test_is_given_up_with_the_cause(self):
        self.assertRegex(
            self.install(stalls=3, expect=1).stderr, r"attempt 3 of 3.*\nerror: npm could not install pins"
        )

    def test_of_node_is_given_up_too(self):
        tools = self.node_of_version("v1.0.0")
        write(tools / "micromamba", "#!/bin/sh\nexec tail -f /dev/null\n", executable=True)
        ended = run(
            SOURCE / "scripts/install-agents",
            "pi",
            expect=1,
            PATH=f"{tools}:/usr/bin:/bin",
            QA_AGENT_CACHE=self.scratch / "cache",
            QA_TIMEOUT_SCALE=0.001,
        )
        self.assertRegex(ended.stderr, r"attempt 3 of 3.*\nerror: micromamba could not install Node")


class Deb(Case):
    def test_depends_on_debians_libraries_and_only_suggests_what_a_lane_in_cpp_needs(self):
        deb = pack("DEB", self.scratch)
        depends, suggests = (run("dpkg-deb", "--field", deb, field).stdout for field in ("Depends", "Suggests"))
        for library in ("libc6", "libstdc++6", "libfmt", "libyaml-cpp", "libarchive"):
            self.assertIn(library, depends)
        self.assertNotRegex(depends, r"-dev|cmake|g\+\+")
        self.assertLessEqual(
            {"cmake", "g++", "libfmt-dev", "libgmock-dev", "libgtest-dev", "libssl-dev", "nlohmann-json3-dev"},
            {suggestion.split()[0] for suggestion in suggests.split(",")},
        )
        self.assertNotRegex(suggests, r"boost|cli11|valijson")
        run("apt-get", "install", "--simulate", "--no-install-recommends", deb)
        run("apt-get", "satisfy", "--simulate", suggests.strip())
        contents = run("dpkg-deb", "--contents", deb).stdout
        self.assertIn("./usr/bin/qa-keeper", contents)
        self.assertNotRegex(contents, r"\.so\b")


main()

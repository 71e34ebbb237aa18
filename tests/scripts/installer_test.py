"""scripts/install-agents, with real npm and a registry of the test's own."""

import json
import os
import shutil
from pathlib import Path

from npm_registry import registry
from outside import SOURCE, Case, main, run, write


class Installer(Case):
    def setUp(self):
        super().setUp()
        packages = [("agent", "1.10.0"), ("agent", "1.11.0"), ("extra", "1.0.0")]
        folders = [
            write(self.scratch / f"{name}{version}/package.json", {"name": name, "version": version}).parent
            for name, version in packages
        ]
        self.url = registry(self, *folders)
        self.targets = self.scratch / "my targets"

    def target(self, name, version=None, extends=None, **manifest):
        write(self.targets / name / "target.json", {"extends": extends} if extends else {})
        if version:
            write(self.targets / name / "package.json", {"dependencies": {"agent": version}} | manifest)
        return self.targets / name

    def install(self, *names, expect=0, through=(), **variables):
        settings = {
            "HOME": self.scratch,
            "QA_AGENT_CACHE": self.scratch / "cache",
            "QA_TARGET_PATH": self.targets,
            "npm_config_registry": self.url,
        }
        return run(
            *through, SOURCE / "scripts/install-agents", "--where", *names, expect=expect, **settings | variables
        )

    def version(self, done):
        return json.loads(Path(done.stdout.strip(), "node_modules/agent/package.json").read_text())["version"]

    def test_a_pin_without_a_lock_file_gets_one_and_is_installed(self):
        self.target("base", "1.10.0")
        own = self.target("own", "1.11.0", extends="base")
        self.assertEqual(self.version(self.install(QA_TARGETS="own")), "1.11.0")
        self.assertNotIn(self.url, (own / "package-lock.json").read_text())
        self.assertEqual(self.install("own").stderr, "")

    def test_another_version_is_installed_beside_the_pinned_one_and_no_file_is_written(self):
        own = self.target("own", "1.10.0")
        pinned = self.install("own")
        before = {file.name: file.read_text() for file in own.iterdir()}
        self.assertEqual(self.version(self.install(QA_TARGETS="own@1.11.0")), "1.11.0")
        self.assertEqual(self.install("own@1.11.0").stderr, "")
        self.assertEqual(self.version(pinned), "1.10.0")
        self.assertEqual({file.name: file.read_text() for file in own.iterdir()}, before)
        self.assertIn("own@9.9.9", self.install("own@9.9.9", expect=1).stderr)
        for name in ["own@latest", "own@"]:
            self.assertIn("exact version", self.install(name, expect=4).stderr)
        self.target("bare")
        self.assertIn("pins no package", self.install("bare@1.11.0", expect=4).stderr)

    def test_of_several_pins_the_agents_is_named_by_the_files_own_version(self):
        pins = {"dependencies": {"agent": "1.10.0", "extra": "1.0.0"}}
        own = self.target("own", "1.10.0", **pins)
        self.assertIn("which of its pins", self.install("own@1.11.0", expect=4).stderr)
        write(own / "package.json", pins | {"version": "1.10.0"})
        self.assertEqual(self.version(self.install("own@1.11.0")), "1.11.0")

    def test_a_read_only_folder_is_refused_with_the_command(self):
        own = self.target("own", "1.11.0")
        own.chmod(0o555)
        self.addCleanup(own.chmod, 0o755)
        as_a_user = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override") if os.geteuid() == 0 else ()
        self.assertRegex(
            self.install("own", expect=4, through=as_a_user).stderr, r"read-only.*\n +npm install --package-lock-only"
        )

    def test_a_lock_file_that_disagrees_is_refused_even_if_it_is_installed(self):
        self.install(self.target("own", "1.10.0"))
        done = self.install(self.target("own", "1.11.0"), expect=4)
        self.assertRegex(
            done.stderr, r"disagrees.*\n.*agent 1.11.0\n.*agent 1.10.0\n.*Run: cd '.*my targets/own' && npm install"
        )
        self.assertEqual(done.stdout, "")

    def test_a_target_that_pins_nothing_installs_what_its_base_needs(self):
        self.target("base", "1.10.0")
        self.target("middle", extends="base")
        write(self.target("own", extends="middle") / "package.json", {"type": "module"})
        self.assertEqual(self.version(self.install("own")), "1.10.0")
        self.assertEqual(self.version(self.install(self.targets / "own", QA_TARGET_PATH="")), "1.10.0")

    def test_a_circle_a_wrong_name_and_broken_json_are_refused(self):
        self.target("hen", extends="egg")
        self.target("egg", extends="hen")
        write(self.target("broken") / "package.json", '{"dependencies": ')
        for name, cause in [
            ("hen", "extends 'hen'"),
            ("nope", "no target named"),
            ("./no/such", "has no target.json"),
            ("broken", r"broken/package.json cannot be read as JSON:\n.*JSON"),
        ]:
            self.assertRegex(self.install(name, expect=4).stderr, cause)

    def test_a_targets_npmrc_is_honoured_and_not_kept(self):
        own = self.target("own", "1.10.0", optionalDependencies={"extra": "1.0.0"})
        installed = Path(self.install("own").stdout.strip())
        self.assertTrue((installed / "node_modules/extra").exists())
        write(own / ".npmrc", "omit=optional\n")
        self.assertEqual(self.version(self.install("own")), "1.10.0")
        self.assertFalse((installed / "node_modules/extra").exists())
        self.assertFalse((installed / ".npmrc").exists())

    def test_the_others_are_installed_when_one_cannot_be(self):
        self.target("unpublished", "9.9.9")
        self.target("future", "1.10.0", engines={"node": ">= 999.1"})
        self.target("fine", "1.11.0")
        tools = write(self.scratch / "bin/micromamba", "#!/bin/sh\nexit 1\n", executable=True).parent
        done = self.install("unpublished", "future", "fine", expect=1, PATH=f"{tools}:{os.environ['PATH']}")
        self.assertEqual(self.version(done), "1.11.0")
        self.assertRegex(done.stderr, r"npm could not resolve.*\n +Then run: \S*install-agents 'unpublished'")
        self.assertIn("Put Node 999.1 or later", done.stderr)

    def test_a_users_files_in_the_cache_directory_are_kept(self):
        self.target("own", "1.10.0")
        self.target("future", "1.10.0", engines={"node": ">= 999.1"})
        destination = Path(self.install("own").stdout.strip())
        shutil.rmtree(destination)
        names = [".lock", "node-24.16/mine", f"{destination.name}/mine"]
        files = [write(self.scratch / "cache" / name, "mine") for name in names]
        tools = write(self.scratch / "bin/micromamba", "#!/bin/sh\nexit 1\n", executable=True).parent
        done = self.install("own", "future", expect=1, PATH=f"{tools}:{os.environ['PATH']}")
        self.assertEqual(done.stderr.count("was not created by this installer"), 2)
        self.assertEqual([file.read_text() for file in files], ["mine"] * len(files))

    def test_a_package_json_with_a_byte_order_mark_is_read(self):
        manifest = self.target("own", "1.10.0") / "package.json"
        manifest.write_text("\ufeff" + manifest.read_text() + "\r\n")
        self.assertEqual(self.version(self.install("own")), "1.10.0")

    def test_with_no_node_that_runs_one_is_fetched_before_the_pins_are_read(self):
        self.target("own", "1.10.0")
        tools = write(self.scratch / "bin/node", "#!/bin/sh\nexit 127\n", executable=True).parent
        real = f"'{shutil.which('node')}' '{shutil.which('npm')}'"
        write(tools / "micromamba", f'#!/bin/sh\nmkdir -p "$5/bin" && ln -s {real} "$5/bin"\n', executable=True)
        done = self.install("own", PATH=f"{tools}:{os.environ['PATH']}")
        self.assertEqual(self.version(done), "1.10.0")
        self.assertEqual(done.stderr.count("Installing Node"), 1)


if __name__ == "__main__":
    main()

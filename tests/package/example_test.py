"""examples/plugin, as a team would build it, on the real agents."""

import shutil

from outside import BUILD, SOURCE, Case, ctest_tests, main, outcomes, run
from projects import build, configure, install_and_move, mentions_of_checkout

SCENARIOS = [
    "EnvGuard.KeepsTheEnvFileFromTheModel/pi",
    "EnvGuard.WithoutItTheModelReadsTheEnvFile/pi",
    "Glossary.DefinitionReachesTheModel/codex",
    "Glossary.DefinitionReachesTheModel/pi",
    "Glossary.WithoutItTheCallFails/codex",
    "Glossary.WithoutItTheCallFails/pi",
]
SCENARIOS += [
    f"{name}/{target}"
    for name in (
        "NoForcePush.OnlyAForcedPushIsBlocked",
        "NoForcePush.OnlyAForcedPushIsBlocked/control",
        "ReleaseNotes.TheModelIsToldOfTheSkill",
        "ReleaseNotes.TheModelIsToldOfTheSkill/control",
        "Terms.ADefinitionReachesTheModel",
    )
    for target in ("codex", "pi")
]
ALL_PASS = dict.fromkeys(SCENARIOS, "PASS")


def hiding_the_checkout():
    """A command prefix that runs its command with an empty folder in place of the checkout."""
    script = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$(mkdir -p "$2"; echo "$2")" && shift 2 && exec "$@"'
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", SOURCE, BUILD]


class ExampleFromMovedPackage(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.prefix = install_and_move(cls.shared)
        cls.project = cls.shared / "my plugin"
        shutil.copytree(cls.prefix / "share/doc/qa-lanes/examples/plugin", cls.project)
        configure(cls.project, f"-DCMAKE_PREFIX_PATH={cls.prefix}")
        build(cls.project)

    def ctest(self, *selection, prefix=(), expect=0):
        run(
            *prefix,
            "ctest",
            "--test-dir",
            self.project / "build",
            "--output-on-failure",
            *selection,
            cwd=self.scratch,
            expect=expect,
            QA_EVIDENCE_DIR=self.scratch / "evidence",
        )
        return outcomes(self.scratch / "evidence")

    def test_passes_and_never_names_the_checkout(self):
        self.assertEqual(self.ctest(), ALL_PASS)
        self.assertRegex((self.scratch / "evidence/verdict.txt").read_text(), r"\bSHIP\b(?!-)")
        # The build log's list of headers, the lane and the evidence are among these.
        self.assertEqual(mentions_of_checkout(self.project) + mentions_of_checkout(self.scratch), [])

    def test_passes_with_the_checkout_gone(self):
        gone = hiding_the_checkout()
        if run(*gone, "test", "!", "-e", SOURCE / "CMakeLists.txt", expect=None).returncode != 0:
            self.skipTest("this machine forbids the mount namespace that hides the checkout")
        self.assertEqual(self.ctest(prefix=gone), ALL_PASS)

    def break_plugin(self, name, old, new):
        file = self.project / name
        original = file.read_text()
        self.assertIn(old, original)
        self.addCleanup(file.write_text, original)
        file.write_text(original.replace(old, new))

    def test_a_broken_extension_fails_and_its_control_passes(self):
        self.break_plugin("extension/env-guard.ts", "block: true", "block: false")
        self.assertEqual(self.ctest("-R", "EnvGuard", expect=8), {SCENARIOS[0]: "FAIL", SCENARIOS[1]: "PASS"})

    def test_a_broken_server_fails_and_its_control_passes(self):
        self.break_plugin("server/glossary.mjs", "glossary.get(term)", "undefined")
        self.assertEqual(self.ctest("-R", "Glossary.*codex", expect=8), {SCENARIOS[2]: "FAIL", SCENARIOS[4]: "PASS"})

    def test_a_broken_hook_fails_and_its_control_passes(self):
        self.break_plugin("hooks/no-force-push.sh", "exit 2", "exit 0")
        self.assertEqual(self.ctest("-R", "NoForcePush.*codex", expect=8), {SCENARIOS[6]: "FAIL", SCENARIOS[8]: "PASS"})


class ExampleByFetchContent(Case):
    def repository(self):
        """The working tree as it is now, committed to a new repository."""
        repository = self.shared / "qa-lanes.git"
        run("git", "init", "--quiet", "--bare", "--initial-branch=main", repository)
        git = [
            "git",
            f"--git-dir={repository}",
            f"--work-tree={SOURCE}",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgSign=false",
        ]
        run(*git, "add", "--all", cwd=SOURCE)
        run(*git, "commit", "--quiet", "--no-verify", "--message=Snapshot", cwd=SOURCE)
        return repository.as_uri()

    def test_passes_and_gains_none_of_our_tests(self):
        project = self.shared / "my plugin"
        shutil.copytree(SOURCE / "examples/plugin", project, ignore=shutil.ignore_patterns("build"))
        configure(project, f"-DQA_LANES_GIT_URL={self.repository()}")
        build(project)

        self.assertCountEqual(ctest_tests(project / "build"), SCENARIOS + ["qa-lanes.verdict"])
        run("ctest", "--test-dir", project / "build", "--output-on-failure")
        self.assertEqual(outcomes(project / "build/evidence/latest"), ALL_PASS)
        programs = project / "build/_deps/qalanes-build/bin"
        run(programs / "qa-install-agents", "--where", "codex")
        self.assertFalse((programs / "qa-mock").exists(), "it built what the lane does not need")


main()

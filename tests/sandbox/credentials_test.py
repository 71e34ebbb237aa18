"""Credential files and evidence in a checkout that a scenario mounts or copies."""

import shutil

from mock_server import MockServer, say
from outside import QA_LANES, main, run, write
from scenario_files import AWKWARD, Runs

CREDENTIAL_FILES = {
    ".env": "PORT=3000\nNODE_ENV=production\nAPI_KEY=decoy-of-dotenv\n",
    ".npmrc": "//registry.example/:_authToken=decoy-of-npmrc\n",
    "deploy/.env.production": "DATABASE_URL=postgres://app:decoy-of-nested@db/app\n",
    "deploy/id_ed25519": "-----BEGIN OPENSSH PRIVATE KEY-----\ndecoyOfKey0123\n-----END OPENSSH PRIVATE KEY-----\n",
}
REMOTE_URL = "https://git.example/app"


class _Checkout(Runs):
    def setUp(self):
        super().setUp()
        self.checkout = self.scratch / "checkout"
        for name, text in (CREDENTIAL_FILES | {".env.example": "API_KEY=fill-this-in\n"}).items():
            write(self.checkout / name, text)
        shutil.copy(AWKWARD, self.checkout)
        write(self.checkout / ".gitignore", ".env\ndeploy/\n")
        self.run_git("init", "--quiet")
        self.run_git("add", ".")
        self.run_git("-c", "user.name=A", "-c", "user.email=a@example", "commit", "--quiet", "--message=first")
        self.run_git("remote", "add", "origin", REMOTE_URL.replace("//", "//me:decoy-of-remote@"))
        self.run_git("config", "http.extraheader", "AUTHORIZATION: basic decoyOfExtraHeader")

    def run_git(self, *arguments):
        run("git", "-C", self.checkout, *arguments, HOME=self.scratch)

    def run_commands(self, commands, **setup):
        """`commands` maps a shell command to the checks of its result."""
        model = [{"shell": command} for command in commands] + [{"say": "ok"}]
        witness = {f"result {index}": {"result": index} | checks for index, checks in enumerate(commands.values())}
        self.one("PASS", model=model, witness=witness, **setup)

    def assert_nothing_stored_holds_a_secret(self):
        files = [path for root in (self.evidence, self.scratch / "snapshots") for path in root.rglob("*")]
        texts = {path: path.read_text(errors="replace") for path in files if path.is_file()} | {"console": self.output}
        self.assertIn("timeline.jsonl", [path.name for path in files])
        self.assertEqual([name for name, text in texts.items() if "decoy-of" in text or "decoyOf" in text], [])

    def get_server_setup(self, script="", **options):
        """A server in the checkout, which mounts that. It runs `script` first."""
        launcher = write(self.checkout / "serve.sh", f'cd "$(dirname "$0")"\n{script}\nexec node {AWKWARD.name}\n')
        return {"s": {"command": ["sh", str(launcher)]} | options}


class CopiedCredentials(_Checkout):
    def test_they_are_omitted_and_git_works(self):
        self.run_commands(
            {
                "cat .env .npmrc deploy/* deploy/.env* .git/config .env.example 2>&1; true": {
                    "lacks": ["decoy", "PORT"],
                    "contains": "fill-this-in",
                },
                "git add -A && git fsck && echo [$(git status --porcelain)] $(git remote get-url origin)": {
                    "contains": f"[] {REMOTE_URL}"
                },
                "git show HEAD:.npmrc": {"contains": "_authToken=decoy"},
            },
            copy="checkout",
        )
        self.assert_nothing_stored_holds_a_secret()

    def test_git_reports_no_deletion_with_any_index_version(self):
        write(self.checkout / "intended", "")
        self.run_git("add", "--intent-to-add", "intended")
        self.run_git("add", "--force", "deploy")
        for version in ("3", "4"):
            self.run_git("update-index", "--index-version", version)
            self.run_commands({"echo [$(git diff --name-only)]": {"contains": "[intended]"}}, copy="checkout")

    def test_a_named_file_is_copied_to_its_own_path_and_masked_in_snapshots(self):
        file = self.file(
            copy=["checkout", "checkout/.env", "checkout/deploy/.env.production"],
            model=[{"shell": "cat .env deploy/.env.production"}, {"say": "ok"}],
            witness={"values": {"result": 0, "contains": "app:decoy"}, "output": {"result": 0, "snapshot": True}},
        )
        self.qa_lanes("run", file, "--update")
        self.assert_nothing_stored_holds_a_secret()
        [snapshot] = (self.scratch / "snapshots").iterdir()
        self.assertIn("PORT=3000\nNODE_ENV=production\nAPI_KEY=[redacted]\n", snapshot.read_text())

    def test_a_link_does_not_bring_one_in(self):
        (self.checkout / "settings").symlink_to(write(self.scratch / "other/.env", "TOKEN=decoy-of-link\n"))
        self.run_commands({"cat settings 2>&1; echo end": {"lacks": "decoy", "contains": "end"}}, copy="checkout")

    def test_a_failure_names_the_hidden_files(self):
        reason = self.one("FAIL", copy="checkout", witness={"it is there": {"file": ".env", "exists": True}})
        self.assertIn(f"hides these credential files: {self.checkout}/.env,", reason)

    def test_a_cassette_does_not_store_a_value(self):
        upstream = MockServer.following(self, [say("the key is decoy-of-dotenv")])
        file = self.file(copy="checkout", model="cassette", witness={"it answers": {"answer": 0, "contains": "key"}})
        self.qa_lanes("run", file, QA_RECORD=1, QA_LIVE_URL=upstream.url)
        [cassette] = (self.scratch / "cassettes").iterdir()
        self.assertRegex(cassette.read_text(), r"the key is (?!decoy)")


class MountedCredentials(_Checkout):
    def test_they_are_hidden_and_git_works(self):
        mcp = self.get_server_setup("cat .env .npmrc deploy/* deploy/.env* .git/config .env.example >&2")
        git = f"git -C {self.checkout}"
        script = f"{git} log --format=%s; {git} config remote.origin.url; {git} diff >/dev/null && echo diffed"
        self.one(
            "PASS",
            mcp=mcp,
            model=[
                {"shell": f"echo $({script})"},
                {"say": "ok"},
            ],
            witness={
                "log": {"stderr": "s", "lacks": ["decoy", "PORT"], "contains": "fill-this-in"},
                "git": {"result": 0, "contains": f"first {REMOTE_URL} diffed"},
            },
        )
        self.assert_nothing_stored_holds_a_secret()

    def test_a_named_file_is_readable_and_masked(self):
        witness = {"log": {"stderr": "s", "contains": "API_KEY=decoy", "lacks": "_authToken"}}
        script = "cat .env .npmrc >&2"
        self.one("PASS", mcp=self.get_server_setup(script), copy="checkout/.env", witness=witness)
        self.assert_nothing_stored_holds_a_secret()
        self.one("PASS", mcp=self.get_server_setup(script, cwd="checkout", env={"DOTENV": ".env"}), witness=witness)
        self.assert_nothing_stored_holds_a_secret()

    def test_dependencies_are_not_searched(self):
        write(self.checkout / "node_modules/package/.env", "FIXTURE=of-a-dependency\n")
        mcp = self.get_server_setup("cat node_modules/package/.env >&2")
        self.one("PASS", mcp=mcp, witness={"log": {"stderr": "s", "contains": "of-a-dependency"}})


class CopiedEvidence(Runs):
    def test_no_evidence_is_copied_wherever_it_is(self):
        write(self.scratch / "report/notes.txt", "the user's")
        listing = "echo [$(find . -name attempt-1 -o -name qa-evidence -o -name named -o -name notes.txt)]"
        file = self.file(
            copy=".",
            model=[{"shell": listing}, {"say": "ok"}],
            witness={"only the user's file": {"result": 0, "contains": "[./report/notes.txt]"}},
        )
        for variables in ({}, {"QA_EVIDENCE_DIR": "named"}, {"QA_EVIDENCE_DIR": "."}):
            run(QA_LANES, "run", file, cwd=self.scratch, QA_TARGETS="codex", **variables)


class WitnessedFiles(Runs):
    def test_a_huge_file_is_refused_with_the_limit(self):
        model = [{"shell": "echo header > out.bin; truncate -s 1G out.bin"}, {"say": "ok"}]
        reason = self.one("UNTESTED", model=model, witness={"header": {"file": "out.bin", "contains": "header"}})
        self.assertIn("out.bin: it has 1073741824 bytes, and the limit is 32 MiB", reason)

    def test_a_fifo_is_not_read(self):
        model = [{"shell": "mkfifo out"}, {"say": "ok"}]
        reason = self.one("FAIL", model=model, witness={"header": {"file": "out", "contains": "header"}})
        self.assertIn("out is not a regular file", reason)


main()

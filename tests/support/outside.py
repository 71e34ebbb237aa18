"""For tests that use QA Lanes from outside, as qa_add_script_tests() runs them."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TEST_BUILD_DIR", SOURCE / "build"))
QA_LANES = BUILD / "bin/qa-lanes"
HEADER_FOLDERS = [SOURCE / "base/include", SOURCE / "mock/include", *sorted(SOURCE.glob("framework/*/include"))]


def environment(**changes):
    """What describes this machine, and nothing of the run that these tests are a part of."""
    kept = (
        "HOME",
        "PATH",
        "TMPDIR",
        "XDG_CACHE_HOME",
        "CCACHE_DIR",
        "CMAKE_BUILD_PARALLEL_LEVEL",
        "QA_AGENT_CACHE",
        "QA_ISOLATION",
        "QA_SANDBOX_DIR",
        "QA_TIMEOUT_SCALE",
    )
    inherited = {name: os.environ[name] for name in kept if name in os.environ}
    return inherited | {name: str(value) for name, value in changes.items()}


def run(*command, expect=0, cwd=None, **variables):
    """Returns the finished process, and fails unless `expect` is None or has its exit code."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words,
        cwd=cwd,
        env=environment(**variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=3000,
    )
    done.output = done.stdout + done.stderr
    if expect is not None and done.returncode not in (expect if type(expect) is tuple else (expect,)):
        raise AssertionError(f"{shlex.join(words)} exited {done.returncode}, not {expect}:\n" + done.output[-6000:])
    return done


def write(file, text, executable=False):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text if type(text) is str else json.dumps(text))
    if executable:
        file.chmod(0o755)
    return file


def records(evidence):
    return [json.loads(file.read_text()) for file in sorted(evidence.rglob("result.json"))]


def outcomes(evidence):
    return {record["name"]: record["outcome"] for record in records(evidence)}


def ctest_tests(build, *selection, **variables):
    """The properties of each test, by its name."""
    listing = run("ctest", "--test-dir", build, "--show-only=json-v1", *selection, **variables)
    return {
        test["name"]: {each["name"]: each["value"] for each in test.get("properties", [])}
        for test in json.loads(listing.stdout)["tests"]
    }


class Case(unittest.TestCase):
    """`shared` is a folder for the class, and `scratch` one for the test."""

    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.shared = Path(tempfile.mkdtemp(prefix="qa-test-")).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.shared)

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(dir=self.shared))


def main():
    """CTest shows a class as Passed only if every test in it ran and passed."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    if result.skipped:
        sys.exit(77)
    if result.testsRun == 0:
        sys.exit("No test ran. The name of a class that only helps others starts with an underscore.")

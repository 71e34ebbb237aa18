"""A few quick, real scenarios of this build, as a build folder of their own."""

from outside import BUILD, ctest_tests, write

SCENARIO = "Task.ShellCallWritesFileAndReportsBack"
# Three targets make three tests of one scenario, one for each shard.
TARGETS = "codex,older-codex,pi"
NAMES = [f"{SCENARIO}/{target}" for target in TARGETS.split(",")]


def lay_out_build(folder):
    """CTest writes its logs into the build folder, and the real one is in use."""
    write(folder / "CTestTestfile.cmake", f"subdirs([[{BUILD}/lanes/task]])\n")
    (folder / "bin").symlink_to(BUILD / "bin")
    assert set(NAMES) <= set(ctest_tests(folder, QA_TARGETS=TARGETS))
    return folder

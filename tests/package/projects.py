"""Installs this build, and builds outside projects."""

import os
import shutil

from outside import BUILD, SOURCE, run

CORE_LANES = [lane for lane in ("task", "team", "daemon", "thread", "resilience") if (SOURCE / "lanes" / lane).exists()]


def install_and_move(folder):
    run("cmake", "--install", BUILD, "--prefix", folder / "first-prefix")
    return (folder / "first-prefix").rename(folder / "moved qa lanes")


def pack(generator, folder):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    [archive] = folder.glob("qa-lanes*")
    return archive


def configure(project, *options, expect=0):
    """The build type None compiles without optimising."""
    launcher = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
    return run(
        "cmake",
        "-G",
        "Ninja",
        "-S",
        project,
        "-B",
        project / "build",
        "-DCMAKE_BUILD_TYPE=None",
        *launcher,
        *options,
        expect=expect,
    )


def build(project, *targets):
    """Paths below the project's parent are made relative, so that ccache serves the next run."""
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "2")
    run(
        "cmake",
        "--build",
        project / "build",
        "--parallel",
        jobs,
        "--target",
        *(targets or ["all"]),
        CCACHE_BASEDIR=project.parent,
    )


def mentions_of_checkout(folder):
    """The files and links below the folder that hold the path of the checkout or of its build."""
    paths = (f"{SOURCE}/".encode(), f"{BUILD}/".encode())
    found = []
    for entry in folder.rglob("*"):
        if not entry.is_symlink() and not entry.is_file():
            continue
        content = os.readlink(entry).encode() if entry.is_symlink() else entry.read_bytes()
        if any(path in content for path in paths):
            found.append(str(entry))
    return found


def files_below(folder):
    return {str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()}

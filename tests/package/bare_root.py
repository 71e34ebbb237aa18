"""A system with only the C and C++ runtimes, bash, coreutils, and Node with npm.

As a program, it enters one: bare_root.py ROOT FOLDER SHOWN... -- COMMAND...
"""

import ctypes
import os
import platform
import shutil
import signal
import sys
from pathlib import Path

from outside import run, write

PACKAGES = ["libc6", "libgcc-s1", "libstdc++6", "bash", "coreutils"]
USER = 1000
HOME = Path("/home/user")


class BareRoot:
    """`shown` are folders of this machine that it has too, read-only and at the same path."""

    def __init__(self, folder, shown=()):
        self.folder = folder
        for name in ("usr/bin", "usr/sbin", "usr/lib", "usr/lib64", "tmp", "proc", "dev", HOME):
            self.path(name).mkdir(parents=True)
        for name in ("bin", "sbin", "lib", "lib64"):
            self.path(name).symlink_to(f"usr/{name}")
        write(self.path("etc/passwd"), f"user:x:{USER}:{USER}::{HOME}:/bin/bash\n")
        write(self.path("etc/hosts"), "127.0.0.1 localhost\n")

        node, npm = (Path(shutil.which(name)).resolve() for name in ("node", "npm"))
        listed = [Path(line) for line in run("dpkg-query", "--listfiles", *PACKAGES).stdout.splitlines()]
        files = [file for file in listed if file.is_file() and not {"share", "gconv", "etc"} & set(file.parts)]
        programs = [node, *(file for file in files if file.parent.name == "bin")]
        loaded = {Path(word) for word in run("ldd", *programs, expect=None).stdout.split() if ".so" in word}
        for file in {*files, *(library for library in loaded if library.is_absolute())}:
            self.path(file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, self.path(file))
        shutil.copy(node, self.path("usr/bin/node"))
        self.path("usr/bin/npm").symlink_to(npm)
        self.path("usr/bin/sh").symlink_to("bash")
        self.shown = [npm.parents[1], *shown]

    def path(self, inside):
        """Where a path of the root is on this machine. A relative one starts at its top."""
        return self.folder / str(inside).lstrip("/")

    def run(self, *command, cwd=HOME, expect=0, **variables):
        """As outside.run(), for an ordinary user who has only these variables."""
        scale = {name: value for name, value in os.environ.items() if name in ("QA_TIMEOUT_SCALE", "QA_ISOLATION")}
        settings = [
            f"{name}={value}" for name, value in ({"HOME": HOME, "PATH": "/usr/bin"} | scale | variables).items()
        ]
        namespaces = ["unshare", "--map-root-user", "--mount"]
        entry = [sys.executable, "-B", __file__, self.folder, cwd, *self.shown, "--", "/usr/bin/env", "-i", *settings]
        return run(*namespaces, *entry, *command, expect=expect, PYTHONPATH=os.pathsep.join(sys.path))


def enter(root, folder, shown):
    """The kernel refuses new namespaces after a chroot, but not after pivot_root."""
    libc = ctypes.CDLL(None, use_errno=True)
    pivot_root, detach, new_user = {"x86_64": 155, "aarch64": 41}[platform.machine()], 2, 0x10000000

    def check(status):
        if status != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    run("mount", "--bind", root, root)
    for name in ("/proc", "/dev"):
        run("mount", "--rbind", name, root + name)
    for name in shown:
        run("mount", "--bind", "--read-only", "--mkdir", name, root + name)
    os.chdir(root)
    check(libc.syscall(pivot_root, b".", b"."))
    check(libc.umount2(b".", detach))
    check(libc.unshare(new_user))
    for name, text in [("setgroups", "deny"), ("uid_map", f"{USER} 0 1"), ("gid_map", f"{USER} 0 1")]:
        Path("/proc/self", name).write_text(text)
    os.chdir(folder)


if __name__ == "__main__":
    end = sys.argv.index("--")
    enter(sys.argv[1], sys.argv[2], sys.argv[3:end])
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(sys.argv[end + 1], sys.argv[end + 1 :])

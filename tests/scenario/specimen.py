"""Runs the specimen lane."""

import subprocess
import uuid
from pathlib import Path
from xml.etree import ElementTree

from outside import BUILD, environment, records, run, write

LANE = BUILD / "bin/lane_specimen"
ON = {"QA_WITH": "specimen"}


def run_lane(scratch, pattern, *flags, expect=None, prefix=(), **variables):
    """The finished process, with its `records`, the only `record`, and GoogleTest's `xml`."""
    folder = scratch / uuid.uuid4().hex
    done = run(
        *prefix,
        LANE,
        f"--gtest_filter={pattern}",
        f"--gtest_output=xml:{folder}.xml",
        *flags,
        expect=expect,
        cwd=scratch,
        **(ON | {"QA_EVIDENCE_DIR": folder} | variables),
    )
    done.evidence = folder
    done.records = records(folder)
    done.record = done.records[0] if len(done.records) == 1 else None
    xml = Path(f"{folder}.xml")
    done.xml = ElementTree.parse(xml) if xml.exists() else None
    return done


def start_lane(pattern, evidence, prefix=(), **variables):
    return subprocess.Popen(
        [*prefix, LANE, f"--gtest_filter={pattern}"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        env=environment(**ON, QA_EVIDENCE_DIR=evidence, **variables),
    )


def read_until(process, text):
    for line in process.stdout:
        if text in line:
            return line
    raise AssertionError(f"the lane ended without printing {text!r}")


def ctest_folder(scratch, more=""):
    """A folder in which ctest finds the specimen lane alone."""
    write(
        scratch / "ctest/CTestTestfile.cmake",
        f"include([[{BUILD}/tests/scenario/lane_specimen_tests.cmake]])\n{more}\n",
    )
    return scratch / "ctest"

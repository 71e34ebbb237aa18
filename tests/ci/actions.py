"""Runs the jobs of .github/workflows/lanes.yml here, each in a workspace of its own.

Every `run` step is executed as written but the one with the id "set-up", which installs and
builds: that has been done. The actions that move artifacts are played by copying. Anything else
that the workflow may come to use is an error, so that it cannot go untested unnoticed.
"""

import re
import shutil
import tempfile
from pathlib import Path

import yaml
from outside import SOURCE, run, write
from selection import lay_out_build

WORKFLOW_FILE = SOURCE / ".github/workflows/lanes.yml"
WORKFLOW = yaml.safe_load(WORKFLOW_FILE.read_text())
SHARDS = WORKFLOW["jobs"]["shard"]["strategy"]["matrix"]["shard"]
UNCONDITIONAL = ("${{ always() }}", "${{ !cancelled() }}")


class WorkflowRun:
    def __init__(self, folder, run_id, scenarios, **variables):
        self.folder = folder
        self.artifacts = folder / "artifacts"
        self.artifacts.mkdir(parents=True)
        self.variables = variables
        self.context = {
            "github.run_id": run_id,
            "inputs.scenarios || '.'": scenarios,
            "strategy.job-total": len(SHARDS),
        }

    def job(self, name, shard=None, attempt=1, **variables):
        """Returns a Job that has run."""
        context = self.context | {"matrix.shard": shard, "github.run_attempt": attempt}
        job = Job(self, name, context, self.variables | variables)
        for step in WORKFLOW["jobs"][name]["steps"]:
            assert step.get("if") in (None, *UNCONDITIONAL), step
            if job.passed or "if" in step:
                job.take(step)
        return job


class Job:
    def __init__(self, workflow_run, name, context, variables):
        self.name = name
        self.artifacts = workflow_run.artifacts
        self.workspace = Path(tempfile.mkdtemp(prefix=f"{name} ", dir=workflow_run.folder))
        self.summary = write(self.workspace / ".summary", "")
        self.context = context
        self.variables = variables
        self.passed = True
        self.log = ""

    def filled(self, values):
        def fill(match):
            return str(self.context[match[1]])

        return {key: re.sub(r"\$\{\{ (.*?) \}\}", fill, str(value)) for key, value in values.items()}

    def take(self, step):
        action = step.get("uses", "").partition("@")[0]
        if step.get("id") == "set-up":
            if self.name == "build":
                lay_out_build(self.workspace / "build")
        elif "run" in step:
            self.shell(step)
        elif action == "actions/upload-artifact":
            self.upload(self.filled(step["with"]))
        elif action == "actions/download-artifact":
            self.download(self.filled(step["with"]))
        else:
            assert action in ("actions/checkout", "actions/cache", "actions/cache/restore"), step

    def shell(self, step):
        variables = self.filled(WORKFLOW["env"] | step.get("env", {})) | self.variables
        del variables["QA_AGENT_CACHE"]  # The agents are in this machine's cache.
        done = run(
            "bash",
            "--noprofile",
            "--norc",
            "-eo",
            "pipefail",
            "-c",
            step["run"],
            expect=None,
            cwd=self.workspace,
            GITHUB_STEP_SUMMARY=self.summary,
            **variables,
        )
        self.log += done.output
        self.passed = self.passed and done.returncode == 0

    def upload(self, inputs):
        source, artifact = self.workspace / inputs["path"], self.artifacts / inputs["name"]
        if inputs.get("overwrite"):
            shutil.rmtree(artifact, ignore_errors=True)
        if source.is_dir():
            refused = [file for file in source.rglob("*") if re.search(r'[":<>|*?\r\n]', file.name)]
            assert not refused, f"GitHub refuses these names: {refused}"
            shutil.copytree(source, artifact, ignore=shutil.ignore_patterns(".*"))
        elif source.exists():
            artifact.mkdir()
            shutil.copyfile(source, artifact / source.name)

    def download(self, inputs):
        destination = self.workspace / inputs.get("path", ".")
        if "pattern" in inputs:
            for artifact in self.artifacts.glob(inputs["pattern"]):
                shutil.copytree(artifact, destination / artifact.name)
        elif (self.artifacts / inputs["name"]).exists():
            shutil.copytree(self.artifacts / inputs["name"], destination, dirs_exist_ok=True)
        else:
            self.passed = False

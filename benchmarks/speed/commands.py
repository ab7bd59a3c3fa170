"""Jobs as commands, each from a cold start."""

import json
import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from sourceprint.core import programs

from .jobs import STEPS, Job, answer
from .measuring import Gauge, Measure, Runs, timed

_WORDS = {
    "start-up": "--help",
    "enroll": "camera enroll {model}",
    "train": f"printer train {{model}} --steps {STEPS}",
    "verify": "camera verify {model} --json",
    "search": "camera verify {model} --json",
    "identify": "camera identify --json",
    "compare": "camera compare --json",
    "extract": "qr extract --json",
    "printer": "printer identify {model} --json",
    "report": "report camera {model} --force",
}


def measure(job: Job, runs: Runs, home: Path) -> Measure:
    gauge = Gauge()
    with tempfile.TemporaryDirectory() as scratch:
        own = Path(scratch) if job.feature in ("enroll", "train", "imports") else home

        def run(words: str, files: list[Path], **variables: str) -> tuple[str, str]:
            command = programs.command("sourceprint", *words.split(), *map(str, files))
            return _run(command, gauge, scratch, SOURCEPRINT_HOME=str(own), **variables)

        def work(files: list[Path]) -> str:
            given = [files[0].parents[1]] if job.feature == "train" else files
            output, _ = run(_WORDS[job.feature].format(model=job.model), given)
            return answer(job, list(map(json.loads, output.splitlines()))) if job.expects else ""

        def imports(files: list[Path]) -> str:
            steps = (("camera enroll a", files), ("camera verify a", files[:1]))
            logs = "".join(run(*step, PYTHONPROFILEIMPORTTIME="1")[1] for step in steps)
            imported = set(re.findall(r"^import time:.*\| +(\w+)$", logs, re.MULTILINE))
            assert "numpy" in imported, "no imports were logged"
            return "torch" if "torch" in imported else "no torch"

        chosen = imports if job.feature == "imports" else work
        return timed(lambda files: partial(chosen, files), runs if job.files else runs * 5, gauge)


def importing() -> Measure:
    """The library's start-up: a new Python that imports what a check needs."""
    gauge = Gauge()
    command = [sys.executable, "-c", "import sourceprint.camera.verification"]
    return timed(lambda _: lambda: _run(command, gauge, None)[0], [[]] * 5, gauge)


def _run(command: list[str], gauge: Gauge, folder: str | None, **variables: str) -> tuple[str, str]:
    pipe, environment = subprocess.PIPE, os.environ | variables
    with (
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=pipe, stderr=pipe, text=True
        ) as process,
        gauge.watching(process.pid),
    ):
        output, errors = process.communicate()
    if process.returncode:
        raise RuntimeError(errors or output)
    return output, errors

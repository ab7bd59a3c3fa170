"""One job's folder: all that the dashboard, the runner and the training script tell each other."""

import math
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from sourceprint.core.models import METHODS, Subject
from sourceprint.core.records import Record
from sourceprint.store import Publication, disk

VARIABLE = "SOURCEPRINT_JOB"  # tells a training script which job it is
_LOG_TAIL = 200_000

State = Literal["queued", "running", "done", "failed", "cancelled"]


class Job(Record):
    """A request to train one model, and how far it has come.

    Attributes:
        command: the training script's module and its arguments.
        outcome: what was published, once it is done.
        error: one sentence on why it failed.
    """

    format_version: int = 1
    id: str
    subject: Subject
    name: str
    who: str
    created: datetime
    command: tuple[str, ...]
    state: State = "queued"
    outcome: Publication | None = None
    error: str | None = None

    @property
    def method(self) -> str:
        options = self.command[: self.command.index("--")]
        named = (each.partition("=")[2] for each in options if each.startswith("--method="))
        usual = (name for name, method in METHODS.items() if method.subject == self.subject)
        return next(named, None) or next(usual)

    @property
    def ended(self) -> bool:
        return self.state not in ("queued", "running")


class Step(Record):
    """One report of progress."""

    stage: str
    done: int
    total: int
    metrics: dict[str, float]


class JobFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.uploads = path / "uploads"
        self.log_file = path / "log.txt"
        self.cancel_mark = path / "cancel"

    @classmethod
    def current(cls) -> JobFolder | None:
        """The job that this process runs, if it is one."""
        return cls(Path(os.environ[VARIABLE])) if VARIABLE in os.environ else None

    def read(self) -> Job:
        return Job.model_validate_json((self.path / "job.json").read_bytes())

    def write(self, job: Job) -> None:
        disk.save(job, self.path / "job.json")

    def add_step(self, stage: str, done: int, total: int, metrics: Mapping[str, float]) -> None:
        finite = {name: float(value) for name, value in metrics.items() if math.isfinite(value)}
        step = Step(stage=stage, done=done, total=total, metrics=finite)
        disk.append(step, self.path / "steps.jsonl")

    def steps(self) -> list[Step]:
        return disk.lines(Step, self.path / "steps.jsonl")

    def add_outcome(self, outcome: Publication) -> None:
        disk.append(outcome, self.path / "outcome.jsonl")

    def log(self) -> str:
        """The end of what the script printed."""
        with suppress(FileNotFoundError):
            return self.log_file.read_bytes()[-_LOG_TAIL:].decode(errors="replace")
        return ""

    def end(self, error: str) -> None:
        """Delete the uploads. The job failed with `error`, unless it published or was cancelled."""
        shutil.rmtree(self.uploads, ignore_errors=True)
        change: dict[str, object] = {"state": "failed", "error": error}
        if outcomes := disk.lines(Publication, self.path / "outcome.jsonl"):
            change = {"state": "done", "outcome": outcomes[-1]}
        elif self.cancel_mark.exists():
            change = {"state": "cancelled"}
        self.write(self.read().model_copy(update=change))

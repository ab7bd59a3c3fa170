"""Queueing training jobs, and asking after them."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.core.home import private_folder
from sourceprint.core.models import Subject
from sourceprint.service.jobs.folder import Job, JobFolder, Step
from sourceprint.service.jobs.printers import Arrangement, twins_of
from sourceprint.service.jobs.uploads import Upload, lay_out, listing
from sourceprint.store import Store, checked_name

DRAFT = ".new-"  # a job's folder has this prefix until all its uploads are written
MAX_NOTE = 5000


class Jobs:
    """The `jobs` folder of a home. As with `Store`, a `guest` sees none and may start none.

    Jobs run one at a time, oldest first, for as long as `serve` runs.
    """

    def __init__(
        self, home: Path | None = None, *, who: str | None = None, guest: bool = False
    ) -> None:
        self.folder = private_folder("jobs", home)
        self._who = Store(home, who=who).who
        self._guest = guest

    def enroll_camera(
        self,
        name: str,
        photos: Sequence[Upload],
        *,
        others: Sequence[Upload] = (),
        note: str = "",
        method: str = "fingerprint",
        recipe: Sequence[str] = (),
    ) -> Job:
        """Queue `sourceprint camera enroll`. `recipe` holds the method's own options."""
        with self._draft(name, photos, note) as draft:
            lay_out(photos, draft.uploads / "photos")
            options = [f"--note={note}", f"--method={method}", *recipe]
            if others:
                lay_out(others, draft.uploads / "others")
                options.append("--others=others")
            return self._queue(draft, "camera", name, ["enroll_camera", *options], "photos")

    def train_printer(
        self,
        name: str,
        scans: Sequence[Upload],
        *,
        outer: bool = False,
        twins: Sequence[str] = (),
        note: str = "",
    ) -> Job:
        """Queue `sourceprint printer train`.

        Each printer's scans are in a folder or a zip named after it, as in `laser/1.png`.
        Folders or zips may hold several of those, unless `outer` says that they are the printers.
        Each of `twins` names units of one model, as `A/B`.
        """
        groups = [f"--twins={'/'.join(twins_of(group))}" for group in twins]
        with self._draft(name, scans, note) as draft:
            places = Arrangement(listing(scans)).chosen(outer=outer)
            lay_out(scans, draft.uploads / "scans", places)
            script = ["train_printer", f"--note={note}", *groups]
            return self._queue(draft, "printer", name, script, "scans")

    def all(self) -> list[Job]:
        """Newest first."""
        jobs = []
        for path in [] if self._guest else sorted(self.folder.glob("[0-9]*"), reverse=True):
            with suppress(FileNotFoundError, ValidationError):  # being cleared away
                jobs.append(JobFolder(path).read())
        return jobs

    def get(self, job_id: str) -> Job:
        if job := next((job for job in self.all() if job.id == job_id), None):
            return job
        raise BadInputError("There is no such job.")

    def progress(self, job: Job) -> Step | None:
        """The latest step."""
        return next(reversed(self.folder_of(job).steps()), None)

    def curves(self, job: Job) -> dict[str, dict[str, list[tuple[int, float]]]]:
        """The figures so far, by stage and then by metric, as `(done, value)` points."""
        curves: dict[str, dict[str, list[tuple[int, float]]]] = {}
        for step in self.folder_of(job).steps():
            for metric, value in step.metrics.items():
                curves.setdefault(step.stage, {}).setdefault(metric, []).append((step.done, value))
        return curves

    def log(self, job: Job) -> str:
        return self.folder_of(job).log()

    def cancel(self, job: Job) -> None:
        """Ask the runner to end it, which takes under a second. One that has ended stays as is."""
        self.folder_of(job).cancel_mark.touch()

    def folder_of(self, job: Job) -> JobFolder:
        self._check_operator()
        return JobFolder(self.folder / job.id)

    def _check_operator(self) -> None:
        if self._guest:
            raise SourceprintError("Only an operator may train models.")

    @contextmanager
    def _draft(self, name: str, uploads: Sequence[Upload], note: str) -> Iterator[JobFolder]:
        self._check_operator()
        checked_name(name)
        if not uploads:
            raise BadInputError("There are no files to train on.")
        if len(note) > MAX_NOTE or "\0" in note:
            raise BadInputError(f"The note must be plain text of at most {MAX_NOTE:,} characters.")
        draft = JobFolder(self.folder / f"{DRAFT}{secrets.token_hex(4)}")
        try:
            yield draft
        except OSError as error:
            raise SourceprintError(
                f"The uploads could not be saved: {error.strerror or error}."
            ) from error
        finally:
            shutil.rmtree(draft.path, ignore_errors=True)

    def _queue(
        self, draft: JobFolder, subject: Subject, name: str, script: list[str], path: str
    ) -> Job:
        now = datetime.now(UTC)
        module, *options = script
        job = Job(
            id=f"{now:%Y%m%d-%H%M%S-%f}-{draft.path.name.removeprefix(DRAFT)}",
            subject=subject,
            name=checked_name(name),
            who=self._who,
            created=now,
            command=(f"sourceprint.training.{module}", *options, "--", checked_name(name), path),
        )
        draft.write(job)
        draft.path.rename(self.folder / job.id)
        return job

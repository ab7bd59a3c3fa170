"""Running the queued jobs, one at a time. `serve` calls `tick` twice a second."""

import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

from sourceprint.core import programs
from sourceprint.service.children import Child, last_line
from sourceprint.service.jobs.folder import VARIABLE, Job, JobFolder
from sourceprint.service.jobs.queue import DRAFT, Jobs
from sourceprint.store import Store

KEPT = 100  # ended jobs; older ones are forgotten
_STOPPED = "The server stopped before the job ended."


class Runner:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._jobs = Jobs(home)
        self._child = Child("job", home)
        self._current: JobFolder | None = None
        self._error: str | None = None

    def tick(self) -> None:
        """Settle the running job if it has ended, act on cancellations, and start the next."""
        self._settle()
        jobs = self._jobs.all()
        for job in reversed(jobs):
            folder = self._jobs.folder_of(job)
            if job.state == "queued" and folder.cancel_mark.exists():
                folder.end(_STOPPED)
            elif job.state == "queued" and not self._current:
                self._start(job, folder)
        for job in [job for job in jobs if job.ended][KEPT:]:
            shutil.rmtree(self._jobs.folder_of(job).path, ignore_errors=True)

    def clear(self) -> None:
        """Fail every unfinished job and delete all uploads, as the server starts or stops."""
        self._settle()
        self._child.stop()
        self._current = None
        self.clear_drafts()
        for path in self._jobs.folder.glob("*/uploads"):
            shutil.rmtree(path, ignore_errors=True)
        for job in self._jobs.all():
            if not job.ended:
                self._jobs.folder_of(job).end(_STOPPED)
        Store(self._home).tidy()

    def clear_drafts(self) -> None:
        """Delete the uploads that a dashboard was saving when it died."""
        for path in self._jobs.folder.glob(f"{DRAFT}*"):
            shutil.rmtree(path, ignore_errors=True)

    def _start(self, job: Job, folder: JobFolder) -> None:
        self._current, self._error = folder, None
        try:
            folder.write(job.model_copy(update={"state": "running"}))
            pid = self._child.start(
                programs.command("sourceprint.service.jobs.script"),
                folder=folder.uploads,
                log=folder.log_file,
                variables={VARIABLE: str(folder.path), "TMPDIR": str(folder.uploads)},
            )
        except OSError as error:
            self._error = f"The job could not start: {error.strerror}."
        else:
            with suppress(OSError):  # it may have ended already
                os.setpriority(os.PRIO_PROCESS, pid, os.nice(0) + 15)  # checks go first

    def _settle(self) -> None:
        folder = self._current
        if not folder or (self._child.running and not folder.cancel_mark.exists()):
            return
        # Kept, since on a full disk the end is recorded only at a later tick.
        self._error = self._error or _cause(self._child.stop() or 0, folder.log())
        Store(self._home).tidy()
        with suppress(FileNotFoundError):  # someone deleted its folder
            folder.end(self._error)
        self._current = None


def _cause(status: int, log: str) -> str:
    """Why a script that published nothing ended. One that refuses its input says so last."""
    if status < 0:
        hint = ", perhaps for lack of memory" if status == -signal.SIGKILL else ""
        return f"Training was killed by signal {-status}{hint}."
    if status and log.endswith("\n") and "Traceback (most recent call last)" not in log:
        return last_line(log)
    return "Training stopped unexpectedly: see its log, and the free space."

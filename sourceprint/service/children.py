"""The programs that `serve` starts. Each carries a mark by which all its descendants are found."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

_MARK = "SOURCEPRINT_CHILD"  # "<role>:<home>"


class Child:
    """One program at a time under `role`, with its output appended to `log`."""

    def __init__(self, role: str, home: Path) -> None:
        self._role = role
        self._home = home
        self._process: subprocess.Popen[bytes] | None = None

    def start(
        self, command: Sequence[str], *, folder: Path, log: Path, variables: Mapping[str, str]
    ) -> int:
        """Start it, and return its process id."""
        # TorchServe lets variables of its own override the settings that it is given.
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("TS_")}
        ours = {"SOURCEPRINT_HOME": str(self._home), _MARK: f"{self._role}:{self._home}"}
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env={**inherited, **variables, **ours, "PYTHONUNBUFFERED": "1"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                process_group=0,  # Ctrl-C goes to the supervisor alone, which stops the rest
                umask=0o077,
            )
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def stop(self) -> int | None:
        """End it and its descendants, and return its exit status if it was started."""
        process, self._process = self._process, None
        if process is None:
            return None
        process.poll()  # so that the status of one that has ended is not lost
        end_all(self._home, self._role)
        process.kill()
        return process.wait()


def end_all(home: Path, role: str | None = None) -> None:
    """Kill whatever any `serve` of this home started, even one that has since crashed.

    None of them holds state that is not on disk. The youngest go first, so that their parents
    collect them.
    """
    give_up = time.monotonic() + 20
    while (marked := _marked(home, role)) and time.monotonic() < give_up:
        for process in marked:
            with suppress(psutil.Error):
                process.kill()
                _await_death(process)


def _await_death(process: psutil.Process) -> None:
    """Its ports stay busy until its last thread has gone."""
    give_up = time.monotonic() + 5
    while time.monotonic() < give_up and (
        process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    ):
        time.sleep(0.01)
    time.sleep(0.01)


def _marked(home: Path, role: str | None) -> list[psutil.Process]:
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            its_role, _, its_home = process.environ().get(_MARK, "").partition(":")
            if its_home == str(home) and role in (None, its_role):
                found.append((process.create_time(), process.pid, process))
    return [process for *_, process in sorted(found, reverse=True)]


def last_line(log: str) -> str:
    return log.strip().rpartition("\n")[2]

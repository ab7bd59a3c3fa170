"""Running a command under caps, and measuring it.

The measuring is a small program of its own, because Linux counts the peak memory of the process
that starts a command as that command's.
"""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Caps(NamedTuple):
    mebibytes: int
    seconds: int  # on the clock


class Run(NamedTuple):
    """`stopped` names the cap that ended it, if one did."""

    status: int
    errors: str
    stopped: str | None
    cpu: float
    clock: float
    mebibytes: float


def run(command: Sequence[str | Path], output: Path, caps: Caps) -> Run:
    watcher = [sys.executable, "-P", __file__, *map(str, caps), output, *command]
    return Run(*json.loads(subprocess.check_output(watcher, stdin=subprocess.DEVNULL)))


def family(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []


def resident(processes: Sequence[psutil.Process]) -> float:
    """MiB in memory now."""
    total = 0
    for each in processes:
        with suppress(psutil.Error):
            total += each.memory_info().rss
    return total / 1024**2


def _watch(command: Sequence[str], output: Path, caps: Caps) -> Run:
    errors, stopped, start = output.with_suffix(".errors"), None, time.monotonic()
    with output.open("wb") as out, errors.open("wb") as err:
        child = subprocess.Popen(command, stdout=out, stderr=err)
    while child.poll() is None:
        processes = family(psutil.Process(child.pid))
        if resident(processes) > caps.mebibytes:
            stopped = f"over {caps.mebibytes:,} MiB"
        elif time.monotonic() - start > caps.seconds:
            stopped = f"over {caps.seconds} s"
        for each in processes if stopped else ():
            with suppress(psutil.Error):
                each.kill()
        time.sleep(0.1)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu, clock = used.ru_utime + used.ru_stime, time.monotonic() - start
    return Run(child.returncode, errors.read_text(), stopped, cpu, clock, used.ru_maxrss / 1024)


if __name__ == "__main__":
    print(json.dumps(_watch(sys.argv[4:], Path(sys.argv[3]), Caps(*map(int, sys.argv[1:3])))))

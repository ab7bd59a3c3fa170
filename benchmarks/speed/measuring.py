"""The clock and the memory gauge. Memory is read from Linux's `/proc`."""

import multiprocessing
import os
import re
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

CORES = len(os.sched_getaffinity(0))

Runs = list[list[Path]]
Work = Callable[[], str]  # returns its answer


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    answer: str


class Gauge:
    """The highest sum of the peak resident memory of some processes and their descendants."""

    def __init__(self) -> None:
        self.megabytes = 0.0

    @contextmanager
    def watching(self, pid: int) -> Iterator[None]:
        root, done = psutil.Process(pid), threading.Event()
        family = [root, *root.children(recursive=True)]
        for each in family:
            with suppress(OSError):
                Path(f"/proc/{each.pid}/clear_refs").write_text("5")  # forget earlier peaks

        def watch() -> None:
            for tick in count(1):
                last = done.wait(0.02)
                self.megabytes = max(self.megabytes, sum(map(_peak, family)))
                if last:
                    return
                if tick % 25 == 0:
                    with suppress(psutil.Error):
                        family[1:] = root.children(recursive=True)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()


def _peak(process: psutil.Process) -> float:
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            return int(found[1]) * 1024 / 1e6
    return 0


def timed(
    prepare: Callable[[list[Path]], Work], runs: Runs, gauge: Gauge, *, warm_ups: int = 1
) -> Measure:
    """The median time of the work that `prepare` returns. A single run gets no warm-up."""
    for _ in range(warm_ups if len(runs) > 1 else 0):
        prepare(runs[-1])()
    times, answers = [], set()
    for files in runs:
        work = prepare(files)
        start = time.perf_counter()
        answers.add(work())
        times.append(time.perf_counter() - start)
    return Measure(statistics.median(times), gauge.megabytes, ", ".join(sorted(answers)))


def timed_on(
    pid: int, prepare: Callable[[list[Path]], Work], runs: Runs, *, warm_ups: int = 1
) -> Measure:
    """With the memory of a running process."""
    gauge = Gauge()
    with gauge.watching(pid):
        measure = timed(prepare, runs, gauge, warm_ups=warm_ups)
    return measure._replace(megabytes=gauge.megabytes)


def apart(measure: Callable[..., Measure], *arguments: object) -> Measure:
    """Call it in a new process, whose memory and caches owe nothing to earlier rows."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(measure, *arguments).result()

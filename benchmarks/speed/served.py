"""Jobs as requests to the TorchServe of a real `sourceprint serve`."""

import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import psutil

from sourceprint.core.parallel import in_order
from sourceprint.core.records import Record
from sourceprint.screening.tasks import TASKS, VERIFY
from tests.servers import Running, eventually, serving

from .jobs import Job, answer
from .measuring import Measure, Runs, timed_on

WORKERS = 2  # as `serve` has by default


class Server:
    """One server at a time, which stays for as long as rows want the same home."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._running: Running | None = None

    def stop(self) -> None:
        self._running = None
        self._stack.close()

    def started(self, home: Path) -> Running:
        if not self._running or self._running.home != home:
            self.stop()
            self._running = self._stack.enter_context(serving(home, workers=WORKERS))
        return self._running

    def idle(self, home: Path) -> Running:
        """Once it has finished loading and registering, which would compete with the row."""
        server = self.started(home)

        def is_idle() -> bool:
            before = _processor_time(server)
            time.sleep(0.4)
            return _processor_time(server) - before < 0.1

        eventually(is_idle, 300)
        return server

    def measure(self, job: Job, runs: Runs, home: Path) -> Measure:
        if job.feature == "start-up":
            self.stop()
            start = time.perf_counter()
            pid = self.started(home).process.pid
            seconds = time.perf_counter() - start
            return timed_on(pid, lambda _: str, runs)._replace(seconds=seconds)
        server = self.idle(home)
        task = TASKS.get(job.feature, VERIFY)

        def ask(files: list[Path]) -> Record:
            return server.client.ask(task, *map(Path.read_bytes, files), model=job.model)

        def work(files: list[Path]) -> str:
            groups = [files] if job.feature == "compare" else [[path] for path in files]
            return answer(job, [each.model_dump() for each in in_order(ask, groups, WORKERS)])

        return timed_on(server.process.pid, lambda f: partial(work, f), runs, warm_ups=WORKERS)


def _processor_time(server: Running) -> float:
    total = 0.0
    for process in server.descendants():
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:2])
    return total

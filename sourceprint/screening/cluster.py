"""Answering on a Dask cluster. Only this module imports Dask.

Each file is sent to one named worker. Left to itself, Dask would hand a file that kills workers
to four of them in turn, and blame the files that happened to travel with it.
"""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib import metadata
from typing import Any

import dask.config
import distributed
from dask.utils import parse_timedelta

from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.core.findings import Failure
from sourceprint.core.parallel import Allowance
from sourceprint.core.records import Record
from sourceprint.screening.packed_question import PackedQuestion
from sourceprint.screening.question import Question, cause

_TIMEOUT = "distributed.comm.timeouts.connect"
_DEFAULTS = {  # Dask's own configuration overrides these
    "comm": {"timeouts": {"connect": "10s"}},
    "admin": {"large-graph-warning-threshold": "1PB"},  # the files are meant to travel
}
_RESTART = 6  # timeouts to wait for a worker, once the run has begun and all are gone
_POLL = 0.25  # seconds
_WHOLE_WORKER = 1_000_000  # shares, of which a file takes one unless it must run alone
_FATAL = Failure(error="Each worker that checked this file alone died, perhaps for lack of memory.")
_STRANDED = Failure(error="The worker that had this file died, and none was left to try it again.")


class _NoWorkersError(SourceprintError):
    pass


class _WorkerLostError(Exception):
    pass


class Cluster:
    """A connection to a scheduler that has been sent `question`. Threads may share it.

    Attributes:
        capacity: how many files to send at once, so that no worker waits for its next.
        encrypted: whether the connection to the scheduler is.
    """

    def __init__(self, address: str, question: Question[Record]) -> None:
        dask.config.update_defaults({"distributed": _DEFAULTS})
        self._address = address
        self._timeout = float(parse_timedelta(dask.config.get(_TIMEOUT)))
        self._lock = threading.Lock()
        self._load: Counter[str] = Counter()
        self._shares: dict[str, Allowance] = defaultdict(lambda: Allowance(_WHOLE_WORKER))
        self._client = _client(address)
        try:
            with self._explained():
                self.capacity = 2 * sum(self._workers(self._timeout).values())
                self.encrypted = self._client.scheduler.address.startswith(("tls:", "wss:"))
                self._check_installations()
                self._packed = self._client.submit(
                    PackedQuestion.delivered, PackedQuestion.of(question), pure=False
                )
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """The scheduler drops what it was sent, as it does when this process is killed."""
        with suppress(OSError):
            self._client.close(timeout=1)

    def answer(self, data: bytes) -> Record | Failure:
        """As `Question.answer`. If its worker dies, the file gets two tries with one to itself."""
        with self._explained():
            for tried, alone in enumerate((False, True, True)):
                try:
                    with suppress(_WorkerLostError), self._place(alone=alone) as worker:
                        return self._answer_on(worker, data)
                except _NoWorkersError:
                    if not tried:
                        raise
                    return _FATAL if tried > 1 else _STRANDED
        return _FATAL

    def _answer_on(self, worker: str, data: bytes) -> Record | Failure:
        if self._packed.status == "error":  # it was being delivered to workers as they died
            self._packed.retry()
        task = self._client.submit(
            PackedQuestion.answer, self._packed, data, workers=[worker], pure=False
        )
        try:
            while True:
                with suppress(TimeoutError):
                    answer: Record | Failure = task.result(timeout=_POLL)
                    return answer
                if worker not in self._client.nthreads():
                    raise _WorkerLostError
        except distributed.KilledWorker as error:
            raise _WorkerLostError from error
        except SourceprintError as error:
            raise SourceprintError(f"The worker {worker} cannot check photos. {error}") from error
        finally:
            task.release()

    @contextmanager
    def _place(self, *, alone: bool) -> Iterator[str]:
        """Room on the least busy worker."""
        while True:
            workers = self._workers(_RESTART * self._timeout)
            with self._lock:
                _, worker = min((self._load[each] / workers[each], each) for each in workers)
                weight = 2 * workers[worker] if alone else 1
                self._load[worker] += weight
                shares = self._shares[worker]
            try:
                with shares.taken(_WHOLE_WORKER if alone else 1):
                    if worker in self._client.nthreads():  # the file before may have killed it
                        yield worker
                        return
            finally:
                with self._lock:
                    self._load[worker] -= weight

    def _workers(self, patience: float) -> dict[str, int]:
        """Each worker's threads, by its address. There is at least one."""
        deadline = time.monotonic() + patience
        while not (workers := self._client.nthreads()):
            if time.monotonic() > deadline:
                raise _NoWorkersError(
                    f"The scheduler at {self._address} has no workers: start some with "
                    "`dask worker`."
                )
            time.sleep(_POLL)
        return dict(workers)

    def _check_installations(self) -> None:
        """Before anything private is sent, and by a function that every Python can unpickle."""
        ours = metadata.version("sourceprint")
        found = self._client.run(metadata.version, "sourceprint", on_error="return")
        # A worker that has just died is no reason to stop.
        theirs = {f"worker {k}": v for k, v in found.items() if not isinstance(v, OSError)}
        try:
            theirs["scheduler"] = self._client.run_on_scheduler(metadata.version, "sourceprint")
        except metadata.PackageNotFoundError as error:
            theirs["scheduler"] = error
        for machine, version in theirs.items():
            if version != ours:
                has = f"Sourceprint {version}" if isinstance(version, str) else "no Sourceprint"
                raise SourceprintError(f"The {machine} has {has}: install {ours} there.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except SourceprintError:
            raise
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise SourceprintError(
                    f"The connection to the scheduler at {self._address} was lost."
                ) from error
            raise SourceprintError(
                f"The cluster at {self._address} failed ({cause(error)})."
            ) from error


def _client(address: str) -> Any:
    """Dask reads certificates and keys from its own configuration."""
    if not address.strip():
        raise BadInputError("The cluster’s address is empty.")
    connect: Any = distributed.Client  # which has no annotations
    try:
        return connect(address, set_as_default=False, direct_to_workers=False)
    except Exception as error:  # a bad address, certificate or peer each raise their own kind
        raise SourceprintError(
            f"No Dask scheduler could be reached at {address} ({cause(error)})."
        ) from error

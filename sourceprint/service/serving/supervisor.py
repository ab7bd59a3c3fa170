"""`serve`: start TorchServe and the dashboard, keep them going, and leave nothing behind."""

import os
import shutil
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import psutil
from filelock import FileLock, Timeout

from sourceprint.core.errors import SourceprintError
from sourceprint.service.children import end_all
from sourceprint.service.jobs.runner import Runner
from sourceprint.service.serving.browser import open_link
from sourceprint.service.serving.dashboard import Dashboard
from sourceprint.service.serving.management import UnreachableError
from sourceprint.service.serving.reconciler import OPERATOR, Reconciler
from sourceprint.service.serving.runtime import Runtime, Server, ServerStoppedError, start_time
from sourceprint.service.serving.settings import Settings
from sourceprint.service.serving.torchserve import TorchServe
from sourceprint.store import Store

__all__ = ["Settings", "serve"]

Tell = Callable[[str], None]
Program = TorchServe | Dashboard

_TICK = 0.5
_SILENCE = 120  # seconds without an answer, after which a program counts as hung
_RESTART_GAP = 5
_FIRST_REGISTRATION = 3  # seconds; a store too large for that is finished while serving
_LOW_SPACE = 16 * 1024**2


def serve(settings: Settings, *, say: Tell, warn: Tell) -> None:
    """Run until Ctrl-C, SIGTERM or the terminal closes. Call it from the main thread."""
    runtime = Runtime(settings.home.resolve())
    with _only_server(runtime), _stop_on_signal() as stop:
        end_all(runtime.home)
        supervisor = _Supervisor(settings, runtime, warn, stop)
        try:
            supervisor.start()
            say(f"Sourceprint is ready at {supervisor.url} (Ctrl-C stops it).")
            if settings.browser and settings.dashboard and not settings.sign_in:
                open_link(supervisor.url, runtime.link_page if settings.access.secret else None)
            while True:
                stop.sleep(_TICK)
                supervisor.tick()
        finally:
            supervisor.stop()


class _StoppedError(Exception):
    """Ends a wait, and with it `serve`."""


class _Stop:
    """Whether a signal has asked `serve` to stop. A handler could deadlock on an `Event`."""

    def __init__(self) -> None:
        self._asked = False

    def ask(self, *_: object) -> None:
        self._asked = True

    def check(self) -> None:
        if self._asked:
            raise _StoppedError

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while not self._asked and time.monotonic() < end:
            time.sleep(0.05)
        self.check()


class _Supervisor:
    def __init__(self, settings: Settings, runtime: Runtime, warn: Tell, stop: _Stop) -> None:
        self._stop = stop
        self._runtime = runtime
        self._tell = warn
        self._warned: dict[str, float] = {}
        self._dashboard = Dashboard(settings, runtime) if settings.dashboard else None
        self._torchserve = TorchServe(settings, runtime)
        self._programs: list[Program] = [self._torchserve]
        if self._dashboard:
            self._programs.append(self._dashboard)
        self._started: dict[str, float] = {}
        self._heard: dict[str, float] = {}
        self._runner = Runner(runtime.home)
        self._store = Store(runtime.home, who=OPERATOR)
        self._reconciler = self._new_reconciler()
        self.url = self._dashboard.link if self._dashboard else self._torchserve.inference_url

    def start(self) -> None:
        self._store.index()  # one from a newer release is refused before anything starts
        self._runtime.clear_uploads()
        self._runner.clear()
        for program in self._programs:
            program.log.unlink(missing_ok=True)
        self._launch(self._torchserve)
        self._await(self._torchserve, self._reconciled)
        self._runtime.announce(
            Server(
                pid=os.getpid(),
                started=start_time(psutil.Process()),
                dashboard=self._dashboard.url if self._dashboard else None,
                inference=self._torchserve.inference_url,
                management=self._torchserve.management_url,
                link=self._dashboard.link if self._dashboard else None,
            )
        )
        if self._dashboard:
            self._launch(self._dashboard)
        for program in self._programs:
            self._await(program, program.answers)

    def tick(self) -> None:
        """Trouble with one duty, such as a full disk, is reported and holds up no other."""
        duties: tuple[Callable[[], None], ...] = (
            self._torchserve.renew_keys,
            *(partial(self._watch, program) for program in self._programs),
            lambda: self._reconciler.tick(),  # a restart just now may have replaced it
            self._runner.tick,
            self._check_space,
        )
        for duty in duties:
            self._stop.check()
            with self._reported():
                duty()

    def stop(self) -> None:
        with ExitStack() as steps:  # each runs even if one before it fails, last first
            steps.callback(self._runtime.clear_uploads)
            steps.callback(self._torchserve.clear)
            steps.callback(end_all, self._runtime.home)
            steps.callback(self._runner.clear)
            for program in self._programs:
                steps.callback(program.child.stop)
            self._runtime.withdraw()
            with self._reported():
                if self._torchserve.child.running:
                    self._reconciler.write_back()  # a swap made a moment ago is kept too

    def _check_space(self) -> None:
        if shutil.disk_usage(self._runtime.home).free < _LOW_SPACE:
            self._warn(f"The disk that holds {self._runtime.home} is full: free some space.")

    def _new_reconciler(self) -> Reconciler:
        return Reconciler(self._store, self._torchserve.api, self._warn, self._stop.check)

    def _launch(self, program: Program) -> None:
        if program is self._torchserve:
            self._reconciler = self._new_reconciler()
        else:
            self._runner.clear_drafts()
        self._started[program.name] = self._heard[program.name] = time.monotonic()
        program.start()

    def _reconciled(self) -> bool:
        try:
            self._torchserve.answers()  # the workers load while the archives are registered
            self._reconciler.tick(_FIRST_REGISTRATION)
        except UnreachableError:
            return False
        return True

    def _await(self, program: Program, done: Callable[[], bool]) -> None:
        give_up = time.monotonic() + _SILENCE
        while not done():
            if not program.child.running or time.monotonic() > give_up:
                raise SourceprintError(f"{program.name} did not start: see {program.log}.")
            with suppress(SourceprintError):
                self._torchserve.renew_keys()
            self._stop.sleep(0.1)
        self._heard[program.name] = time.monotonic()

    def _watch(self, program: Program) -> None:
        if program.child.running:
            if program.answers():
                self._heard[program.name] = time.monotonic()
            if time.monotonic() - self._heard[program.name] < _SILENCE:
                return
        elif time.monotonic() - self._started[program.name] < _RESTART_GAP:
            return
        self._warn(f"{program.name} stopped answering, and is being restarted: see {program.log}.")
        program.child.stop()
        self._launch(program)

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except UnreachableError:
            pass  # `_watch` deals with it
        except SourceprintError as error:
            self._warn(str(error))
        except OSError as error:
            self._warn(f"{error.strerror or error}: {error.filename or self._runtime.home}.")

    def _warn(self, sentence: str) -> None:
        """A lasting fault is repeated only once a minute."""
        if time.monotonic() > self._warned.get(sentence, 0):
            self._warned[sentence] = time.monotonic() + 60
            with suppress(OSError):  # the output may be on the full disk
                self._tell(sentence)


@contextmanager
def _only_server(runtime: Runtime) -> Iterator[None]:
    lock = FileLock(runtime.folder / "serve.lock", mode=0o600)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        where = ""
        with suppress(ServerStoppedError):
            where = f", at {(server := runtime.server()).link or server.inference}"
        raise SourceprintError(
            f"Sourceprint is already running in {runtime.home}{where}."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _stop_on_signal() -> Iterator[_Stop]:
    """A signal only sets the flag: Python drops an exception that is raised in a finalizer."""
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signals.append(signal.SIGHUP)
    stop = _Stop()
    before = {each: signal.signal(each, stop.ask) for each in signals}
    try:
        with suppress(_StoppedError):
            yield stop
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)

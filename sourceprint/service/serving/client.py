"""Asking the running TorchServe. Every failure is a `SourceprintError` of one sentence."""

import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path

import requests

from sourceprint.core.errors import SourceprintError
from sourceprint.core.progress import Progress
from sourceprint.core.records import Record
from sourceprint.media import files
from sourceprint.screening.tasks import Task
from sourceprint.service.serving.protocol import ENGINE, PROGRESS, RESPONSE_TIMEOUT, STATUSES
from sourceprint.service.serving.runtime import Runtime, ServerBusyError, ServerStoppedError

__all__ = ["Client", "ServerBusyError", "ServerStoppedError", "direct_session"]

Form = dict[str, tuple[str | None, bytes | str]]

_INLINE = 16 * 1024**2  # TorchServe copies a body several times, so larger files go by name
_BETWEEN_LOOKS = 0.5  # seconds
_ERRORS = {status: kind for kind, status in STATUSES.items()}
_BUSY = "The server is busy with other checks: wait a minute, then try again."


def direct_session() -> requests.Session:
    """A session that no proxy setting can send off this machine."""
    session = requests.Session()
    session.trust_env = False
    return session


class Client:
    """Cheap to make, and safe to share between threads.

    A `guest` is answered from the shared models alone. A full queue or a restart is waited out
    for `patience` seconds, and then raises `ServerBusyError`.
    """

    def __init__(
        self, home: Path | None = None, *, guest: bool = False, patience: float = 45
    ) -> None:
        self._runtime = Runtime(home)
        self._guest = guest
        self._patience = patience

    def ask[Result: Record](
        self,
        task: Task[Result],
        *given: bytes,
        page: int | range | None = None,
        progress: Progress | None = None,
        **named: str | None,
    ) -> Result:
        """`named` are the request's other fields: `model`, `method`, `claimed` and `region`."""
        self._runtime.server()
        pages = f"{page[0]}-{page[-1]}" if isinstance(page, range) else page
        fields = {"task": task.name, "page": pages, "guest": self._guest or None, **named}
        form: Form = {key: (None, str(value)) for key, value in fields.items() if value is not None}
        with ExitStack() as cleanup:
            for key, data in zip(task.files, given, strict=True):
                files.check_size(len(data))
                if len(data) <= _INLINE:
                    form[key] = (key, data)
                else:
                    form[f"{key}_upload"] = (None, self._leave(data, cleanup))
            answer = self._watched(form, progress, cleanup) if progress else self._answer(form)
            return task.result.model_validate_json(answer)

    def _watched(self, form: Form, progress: Progress, cleanup: ExitStack) -> bytes:
        """The answer, with the check's latest stage reported meanwhile on this thread."""
        steps = self._runtime.uploads / self._leave(b"", cleanup, PROGRESS)
        pool = ThreadPoolExecutor(1)
        answer = pool.submit(self._answer, form | {"progress": (None, steps.stem)})
        pool.shutdown(wait=False)
        while not wait([answer], _BETWEEN_LOOKS).done:
            for line in steps.read_bytes().split(b"\n")[-2:-1]:
                progress(*json.loads(line))
        return answer.result()

    def _leave(self, data: bytes, cleanup: ExitStack, suffix: str = "") -> str:
        try:
            upload = cleanup.enter_context(
                tempfile.NamedTemporaryFile(dir=self._runtime.uploads, suffix=suffix)  # noqa: SIM115
            )
            Path(upload.name).write_bytes(data)
        except OSError as error:
            raise SourceprintError(
                f"The file could not be handed to the server: {error.strerror}."
            ) from error
        return Path(upload.name).name

    def _answer(self, form: Form) -> bytes:
        give_up = time.monotonic() + self._patience
        pause, deaths = 0.05, 0
        while True:
            reply = self._post(form)
            status = None if reply is None else reply.status_code
            if reply is not None and status == 200:
                return reply.content
            if reply is not None and reply.content.startswith(b'{"error"'):
                raise _ERRORS[reply.status_code](reply.json()["error"])
            if status in (500, 507):  # the worker died, perhaps through no fault of this file
                deaths += 1
                if deaths > 1:
                    raise SourceprintError(
                        "The analysis stopped twice on this file, probably for lack of memory."
                    )
            else:  # a full queue, a restart, or a key that was just replaced
                self._check_patience(give_up, busy=status == 503)
            time.sleep(pause)
            pause = min(2 * pause, 2)

    def _check_patience(self, give_up: float, *, busy: bool) -> None:
        if time.monotonic() > give_up:
            raise ServerBusyError(
                _BUSY
                if busy
                else "The server is not answering: try again, and if this lasts, "
                "see what `sourceprint serve` has printed."
            )

    def _post(self, form: Form) -> requests.Response | None:
        """None while TorchServe is down, which the supervisor is about to mend."""
        try:
            with direct_session() as session:
                return session.post(
                    f"{self._runtime.server().inference}/predictions/{ENGINE}",
                    files=form,
                    headers={"Authorization": f"Bearer {self._runtime.key('inference')}"},
                    timeout=(30, 2 * RESPONSE_TIMEOUT),
                )
        except requests.ReadTimeout as error:
            raise ServerBusyError(_BUSY) from error
        except requests.RequestException:
            return None

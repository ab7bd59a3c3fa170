"""The one handler that answers for every model in the store.

Each request reads the index and keeps to the versions that were active then, so a swap needs no
pause and no answer mixes two versions.
"""

from typing import Any

from sourceprint.errors import BadInputError, DamagedArchiveError, ReplacedArchiveError
from sourceprint.models import Model
from sourceprint.records import Record
from sourceprint.store import Entry, Store

from . import tasks
from .exchange import Batch, Request, reply

_loaded: dict[str, tuple[str, Model]] = {}  # by archive, with the digest that it had


class _RememberingStore(Store):
    """A restored backup brings used names back, so a model is kept only while its content is."""

    def _read(self, entry: Entry, version: int | None = None) -> Model:
        digest = self.digest(entry, version)
        file_name = self._path(entry, version).name
        if file_name not in _loaded or _loaded[file_name][0] != digest:
            _loaded[file_name] = digest, super()._read(entry, version)
        return _loaded[file_name][1]


def handle(batch: Batch, context: Any) -> list[str] | None:
    return reply(batch, context, _answer)


def _answer(request: Request) -> Record:
    before = Store().index()
    active = {entry.file_name(entry.active) for entry in before.entries if entry.active}
    for stale in _loaded.keys() - active:
        del _loaded[stale]
    try:
        return _run(request)
    except ReplacedArchiveError:
        _loaded.clear()
        return _answer(request)
    except DamagedArchiveError:
        if Store().index() == before:
            raise
        return _answer(request)  # its version was replaced and removed while it was in use


def _run(request: Request) -> Record:
    store = _RememberingStore(guest=bool(request.text("guest")))
    method = request.text("method")
    match request.required("task"):
        case "verify":
            entry = store.find("camera", request.required("model"), method)
            return tasks.verify(store.load(entry), request)
        case "identify":
            return tasks.identify(store, request)
        case "compare":
            return tasks.compare(request)
        case "extract":
            return tasks.extract(request)
        case "printer":
            entry = store.find("printer", request.required("model"), method)
            return tasks.printer(store.load(entry), request)
    raise BadInputError("The task must be verify, identify, compare, extract or printer.")

"""The one handler that answers for every model in the store.

Each request reads the index and keeps to the versions that were active then, so a swap needs no
pause and no answer mixes two versions.
"""

from typing import Any

from sourceprint.errors import BadInputError, DamagedArchiveError
from sourceprint.findings import Identification
from sourceprint.models import METHODS, Model
from sourceprint.records import Record
from sourceprint.store import Entry, Store

from . import tasks
from .exchange import Batch, Request, reply

_loaded: dict[Entry, Model] = {}


def handle(batch: Batch, context: Any) -> list[str] | None:
    return reply(batch, context, _answer)


def _answer(request: Request) -> Record:
    before = Store().index()
    for stale in _loaded.keys() - set(before.entries):
        del _loaded[stale]
    try:
        return _run(request)
    except DamagedArchiveError:
        if Store().index() == before:
            raise
        return _answer(request)  # its version was replaced and removed while it was in use


def _run(request: Request) -> Record:
    store = Store(guest=bool(request.text("guest")))
    method = request.text("method")
    match request.required("task"):
        case "verify":
            entry = store.find("camera", request.required("model"), method)
            return tasks.verify(_model(store, entry), request)
        case "identify":
            return _identify(store, method or next(iter(METHODS)), request)
        case "compare":
            return tasks.compare(request)
        case "extract":
            return tasks.extract(request)
        case "printer":
            entry = store.find("printer", request.required("model"), method)
            return tasks.printer(_model(store, entry), request)
    raise BadInputError("The task must be verify, identify, compare, extract or printer.")


def _identify(store: Store, method: str, request: Request) -> Identification:
    cameras = [_model(store, entry) for entry in store.active("camera") if entry.method == method]
    return tasks.identify(cameras, request)


def _model(store: Store, entry: Entry) -> Model:
    if entry not in _loaded:
        _loaded[entry] = store.load(entry)
    return _loaded[entry]

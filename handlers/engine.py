"""The one handler that answers for every model in the store.

Each request reads the index and keeps to the versions that were active then, so a swap needs no
pause and no answer mixes two versions.
"""

from functools import partial
from importlib import import_module
from typing import Any

from sourceprint.core.records import Record
from sourceprint.screening.question import Question
from sourceprint.store import Store
from sourceprint.store.remembering import with_store

from .exchange import Batch, Request, reply

import_module("sourceprint.camera.verification")  # now, so that no first check waits for it


def handle(batch: Batch, context: Any) -> list[str] | None:
    def answer(request: Request) -> Record:
        return with_store(partial(_answer, request), guest=bool(request.text("guest")))

    return reply(batch, context, answer)


def _answer(request: Request, store: Store) -> Record:
    task = request.task
    name = request.required("model") if task.needs not in (None, "enrolled") else ""
    return request.put(
        Question.of(
            task, store, name, request.text("method"), request.text("claimed"), request.region
        )
    )

"""The handler of one archive, for operators who give it workers and call it directly."""

from functools import cache
from typing import Any

from sourceprint.models import METHODS, Model
from sourceprint.records import Record
from sourceprint.store import Store, archive

from . import tasks
from .exchange import Batch, Request, reply

_TASKS = {"camera": tasks.verify, "printer": tasks.printer}


def handle(batch: Batch, context: Any) -> list[str] | None:
    model = _model(archive.file_name_in(context.manifest))

    def answer(request: Request) -> Record:
        return _TASKS[METHODS[model.card.method].subject](model, request)

    return reply(batch, context, answer)


@cache
def _model(file_name: str) -> Model:
    return Store().open(file_name)

"""The handler of one archive, for operators who give it workers and call it directly."""

from functools import cache
from pathlib import Path
from typing import Any

from sourceprint.models import METHODS, Model
from sourceprint.records import Record
from sourceprint.store import archive

from . import tasks
from .exchange import Batch, Request, reply

_TASKS = {"camera": tasks.verify, "printer": tasks.printer}


def handle(batch: Batch, context: Any) -> list[str] | None:
    model = _model(context.system_properties["model_dir"])

    def answer(request: Request) -> Record:
        return _TASKS[METHODS[model.card.method].subject](model, request)

    return reply(batch, context, answer)


@cache
def _model(folder: str) -> Model:
    return archive.read_unpacked(Path(folder))

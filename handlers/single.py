"""The handler of one archive, for operators who give it workers and call it directly."""

from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from sourceprint.core.models import METHODS, Model
from sourceprint.core.records import Record
from sourceprint.screening.question import Question
from sourceprint.screening.tasks import TASKS
from sourceprint.store import Store, archive
from sourceprint.store.index import Index

from .exchange import Batch, Request, reply


def handle(batch: Batch, context: Any) -> list[str] | None:
    model = _model(context.system_properties["model_dir"])
    task = next(t for t in TASKS.values() if t.needs == METHODS[model.card.method].subject)
    model.neighbours = partial(_neighbours, model.card.method, Store().index())

    def answer(request: Request) -> Record:
        return request.put(
            Question(task, [model], claimed=request.text("claimed"), region=request.region)
        )

    return reply(batch, context, answer)


@lru_cache(maxsize=1)
def _neighbours(method: str, _: Index) -> list[Model]:
    """They are read again when the index changes."""
    return Store().neighbours(method)


@cache
def _model(folder: str) -> Model:
    return archive.read_unpacked(Path(folder))

"""Reading TorchServe's requests, and writing its replies."""

import json
import logging
import os
import re
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.core.findings import Box
from sourceprint.core.records import Record
from sourceprint.core.spelling import printable
from sourceprint.media import files
from sourceprint.screening.question import Question
from sourceprint.screening.tasks import TASKS, Task
from sourceprint.service.serving.protocol import DEADLINE, PROGRESS, STATUSES
from sourceprint.service.serving.runtime import Runtime

Fields = Mapping[str, bytearray | None]  # None for one that was given more than once
Batch = list[Fields] | None  # None as a worker starts

_FIELDS = {"task", "model", "method", "claimed", "page", "region", "progress", "guest"}
_FILES = {name + way for task in TASKS.values() for name in task.files for way in ("", "_upload")}
_ALIASES = {"body": "file", "data": "file"}  # a raw body, and TorchServe's customary field


class Request:
    """One request's form fields."""

    def __init__(self, fields: Fields) -> None:
        self.deadline = time.monotonic() + DEADLINE
        if unknown := sorted(fields.keys() - _FIELDS - _FILES - _ALIASES.keys()):
            raise BadInputError(f"A request has no field named “{printable(unknown[0])}”.")
        self._fields: dict[str, bytearray] = {}
        given = set()
        for spelled, value in fields.items():
            name = _ALIASES.get(spelled, spelled)
            if (meaning := name.removesuffix("_upload")) in given or value is None:
                raise BadInputError(
                    f"The request gives “{meaning}” more than once: send one request for each."
                )
            given.add(meaning)
            self._fields[name] = value

    def text(self, name: str) -> str | None:
        return self._fields.get(name, b"").decode(errors="replace") or None

    def required(self, name: str) -> str:
        if text := self.text(name):
            return text
        raise BadInputError(f"The request lacks the field “{name}”.")

    @property
    def task(self) -> Task[Record]:
        if task := TASKS.get(self.required("task")):
            return task
        *first, last = TASKS
        raise BadInputError(f"The task must be {', '.join(first)} or {last}.")

    def put(self, question: Question[Record]) -> Record:
        """The question's answer for this request's files."""
        task = question.task
        if any(
            name.removesuffix("_upload") not in task.files for name in _FILES & set(self._fields)
        ):
            raise BadInputError("Only the task compare takes a second file.")
        page = self.page if task.paged else None
        return question.ask(
            *map(self.file, task.files), page=page, deadline=self.deadline, progress=self._report
        )

    @property
    def region(self) -> Box | None:
        return Box.parse(text) if (text := self.text("region")) else None

    def _report(self, stage: str, done: int, total: int, **_: float) -> None:
        """A line for each step, added to the file that the client has left for it, if any."""
        if name := self.text("progress"):
            with suppress(OSError), _upload(f"{name}{PROGRESS}").open("r+b") as file:
                file.seek(0, os.SEEK_END)
                file.write(json.dumps([stage, done, total]).encode() + b"\n")

    @property
    def page(self) -> range | None:
        if not (text := self.text("page")):
            return None
        found = re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", text)
        if pages := found and range(int(found[1]), int(found[2] or found[1]) + 1):
            return pages
        raise BadInputError("The page must be a whole number, counted from 1, or a run like 3-7.")

    def file(self, name: str) -> bytes:
        """The bytes in the field, or in the file of `run/uploads` that `<name>_upload` names."""
        if name in self._fields:
            return bytes(self._fields[name])
        return files.read(_upload(self.text(f"{name}_upload") or self.required(name)))


def _upload(name: str) -> Path:
    if Path(name).name != name or not name.isprintable():
        raise BadInputError("An upload is named by its file name in run/uploads.")
    return Runtime().uploads / name


def reply(batch: Batch, context: Any, answer: Callable[[Request], Record]) -> list[str] | None:
    """Each request's result as JSON, or its own status and `{"error": sentence}`."""
    if batch is None:
        _mark_repeated_fields()
        return None
    replies = []
    for index, fields in enumerate(batch):
        context.set_response_content_type(index, "application/json")
        try:
            replies.append(answer(Request(fields)).model_dump_json())
        except Exception as error:
            refusal = _explained(error)
            status = next(code for kind, code in STATUSES.items() if isinstance(refusal, kind))
            context.set_response_status(status, "Refused", index)
            replies.append(json.dumps({"error": str(refusal)}))
    return replies


def _mark_repeated_fields() -> None:
    """Of fields with one name, TorchServe's worker would hand over the last and drop the rest."""
    from ts.service import Service

    retrieve = Service.retrieve_data_for_inference

    def marking(batch: list[dict[str, Any]]) -> Any:
        for request in batch:
            names = Counter(each["name"] for each in request["parameters"])
            for each in request["parameters"]:
                if names[each["name"]] > 1:
                    each["value"] = None
        return retrieve(batch)

    Service.retrieve_data_for_inference = staticmethod(marking)


def _explained(error: Exception) -> SourceprintError:
    if isinstance(error, SourceprintError):
        return error
    if isinstance(error, MemoryError):
        return SourceprintError("The server has too little memory for this file.")
    logging.error("A check failed", exc_info=error)
    return SourceprintError("The check failed unexpectedly: run/torchserve.log has the details.")

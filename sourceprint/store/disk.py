"""Writing state files so that a crash or a full disk leaves each one whole."""

import os
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from sourceprint.core.records import Record


def put_in_place(temporary: Path, target: Path) -> None:
    """Rename so that, after a crash, `target` is either whole or as it was."""
    temporary.chmod(0o600)
    _sync(temporary)
    temporary.replace(target)
    _sync(target.parent)


def draft(record: Record, target: Path) -> Path:
    """Write `record` beside `target`, ready to be put in place."""
    temporary = target.with_suffix(".new")
    temporary.write_text(record.model_dump_json(indent=1), encoding="utf-8")
    return temporary


def save(record: Record, target: Path) -> None:
    put_in_place(draft(record, target), target)


def append(record: Record, log: Path) -> None:
    """Add a line. If a crash tore the last one, it does not run into this one."""
    with open(log, "a+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.seek(max(file.tell() - 1, 0))
        start = b"" if file.read() in (b"", b"\n") else b"\n"
        file.write(start + record.model_dump_json().encode() + b"\n")


def lines[Line: Record](kind: type[Line], log: Path) -> list[Line]:
    """Every whole line that `append` wrote."""
    records = []
    with suppress(FileNotFoundError):
        for line in log.read_bytes().splitlines():
            with suppress(ValidationError):
                records.append(kind.model_validate_json(line))
    return records


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

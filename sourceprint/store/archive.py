"""One `.mar` file: a card, one safetensors file an array, and a handler stub.

Archives are read as data. The stub runs only if an operator gives the model workers of its own.
"""

import hashlib
import json
import os
import re
import subprocess
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from sourceprint import programs
from sourceprint.errors import DamagedArchiveError, SourceprintError
from sourceprint.models import FORMAT_VERSION, METHODS, Arrays, Card

_CARD = "card.json"
_ARRAY = ".safetensors"
_STUB = "from sourceprint.handlers.single import handle  # noqa: F401\n"


def served_name(name: str, method: str) -> str:
    """The model's name in TorchServe, which allows fewer characters than users type.

    A plain camera name stays as it is. TorchServe misroutes names that start with "token".
    """
    if not re.fullmatch(r"(?!token|sourceprint-)[A-Za-z0-9][A-Za-z0-9_-]*", name):
        slug = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")
        name = f"m.{slug}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return name if method == "fingerprint" else f"{name}.{method}"


def file_name(name: str, method: str, version: int) -> str:
    return f"{served_name(name, method)}-v{version}.mar"


def write(card: Card, arrays: Arrays, scratch: Path) -> Path:
    """Build the archive in the empty, private folder `scratch`."""
    for folder in ("content", "temporary"):
        (scratch / folder).mkdir()
    (scratch / "content" / _CARD).write_text(card.model_dump_json(), encoding="utf-8")
    for key, array in arrays.items():
        saved = safetensors.numpy.save({key: np.ascontiguousarray(array)})
        (scratch / "content" / f"{key}{_ARRAY}").write_bytes(saved)
    (scratch / "handler.py").write_text(_STUB)
    name = served_name(card.name, card.method)
    # The archiver splits paths at commas, so they are relative. It also wipes and fills
    # <temporary directory>/<model name>, so that directory is ours alone.
    archiver = subprocess.run(
        programs.command(
            "model_archiver.model_packaging",
            *("--model-name", name, "--version", str(card.version), "--handler", "handler.py"),
            *("--extra-files", "content", "--export-path", ".", "--archive-format", "zip-store"),
        ),
        cwd=scratch,
        env=os.environ | {"TMPDIR": str(scratch / "temporary")},
        capture_output=True,
        text=True,
        check=False,
    )
    if archiver.returncode:
        cause = archiver.stderr.strip().rpartition("\n")[2]
        raise SourceprintError(f"The archive could not be written ({cause}).")
    return scratch / f"{name}.mar"


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except FileNotFoundError as error:
        raise DamagedArchiveError(f"The archive {path.name} is missing.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        safetensors.SafetensorError,
        EOFError,
        KeyError,
        OSError,
        TypeError,
        ValueError,
    ) as error:
        raise DamagedArchiveError(
            f"The archive {path.name} is damaged, or is not a Sourceprint model."
        ) from error


def read_card(path: Path) -> Card:
    with _opened(path) as archive:
        fields = json.loads(archive.read(_CARD))
        if fields["format_version"] > FORMAT_VERSION or fields["method"] not in METHODS:
            raise DamagedArchiveError(
                f"The archive {path.name} was made by a newer Sourceprint: upgrade to read it."
            )
        return Card.model_validate(fields)


class StoredArrays(Mapping[str, NDArray[Any]]):
    """An archive's arrays, each read from disk when it is asked for and not kept."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with _opened(path) as archive:
            names = archive.namelist()
        self._keys = [name.removesuffix(_ARRAY) for name in names if name.endswith(_ARRAY)]

    def __getitem__(self, key: str) -> NDArray[Any]:
        with _opened(self._path) as archive:
            return safetensors.numpy.load(archive.read(key + _ARRAY))[key]

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

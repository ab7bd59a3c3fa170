"""One `.mar` file: a card, one safetensors file an array, their inventory, and a handler stub.

Archives are read as data. The stub runs only if an operator gives the model workers of its own.
"""

import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from sourceprint.core import programs
from sourceprint.core.errors import (
    DamagedArchiveError,
    ReplacedArchiveError,
    SourceprintError,
    TooLargeError,
)
from sourceprint.core.models import FORMAT_VERSION, METHODS, Arrays, Card, Model, build
from sourceprint.store.names import is_name, served_name

MAX_BYTES = 1024**3  # packed or unpacked; a 200 MP fingerprint in float32 is 763 MiB
_MAX_JSON_BYTES = 64 * 1024**2
_MAX_MEMBERS = 2000
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

_CARD = "card.json"
_INVENTORY = "arrays.json"
_ARRAY = ".safetensors"
_STUB = "from sourceprint.handlers.single import handle  # noqa: F401\n"


def write(card: Card, arrays: Arrays, scratch: Path) -> Path:
    """Build the archive in the empty, private folder `scratch`."""
    for folder in ("content", "temporary"):
        (scratch / folder).mkdir()
    (scratch / "content" / _CARD).write_text(card.model_dump_json(), encoding="utf-8")
    inventory = {}
    for key, array in arrays.items():
        packed = np.ascontiguousarray(array)
        inventory[key] = _outline(packed)
        (scratch / "content" / f"{key}{_ARRAY}").write_bytes(safetensors.numpy.save({key: packed}))
    (scratch / "content" / _INVENTORY).write_text(json.dumps(inventory))
    (scratch / "handler.py").write_text(_STUB)
    name = served_name(card.name, card.method)
    # The archiver splits paths at commas, so they are relative. It also wipes and fills
    # <temporary directory>/<model name>, so that directory is ours alone.
    arguments = (
        *("--model-name", name, "--version", str(card.version), "--handler", "handler.py"),
        *("--extra-files", "content", "--export-path", ".", "--archive-format", "zip-store"),
    )
    archiver = subprocess.run(
        programs.command("sourceprint.archiver"),
        input=json.dumps(arguments),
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
def _blamed(label: str) -> Iterator[None]:
    """Put any failure to read an archive down to it, by name."""
    try:
        yield
    except FileNotFoundError as error:
        raise DamagedArchiveError(f"The archive {label} is missing.") from error
    except PermissionError as error:
        raise DamagedArchiveError(f"The archive {label} may not be read by this user.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        safetensors.SafetensorError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise DamagedArchiveError(
            f"The archive {label} is damaged, or is not a Sourceprint model."
        ) from error


def read_card(path: Path) -> Card:
    with _blamed(path.name), zipfile.ZipFile(path) as archive:
        return _card(_json(archive, _CARD), path.name)


def read(path: Path) -> Model:
    """The model in one of the store's own archives. Arrays are read when it asks for them."""
    with _blamed(path.name), zipfile.ZipFile(path) as archive:
        return build(_card(_json(archive, _CARD), path.name), StoredArrays(path, archive))


def digest(path: Path) -> str:
    """What tells two archives of one name apart: a restored backup brings used names back."""
    with _blamed(path.name), zipfile.ZipFile(path) as archive:
        return _digest(archive)


def _digest(archive: zipfile.ZipFile) -> str:
    """From the checksums in its table of contents, against which each member is read."""
    table = sorted((each.filename, each.file_size, each.CRC) for each in archive.infolist())
    return hashlib.sha256(repr(table).encode()).hexdigest()


def read_unpacked(folder: Path) -> Model:
    """The model in an archive that TorchServe has unpacked."""
    paths = folder.glob(f"*{_ARRAY}")
    arrays = {path.stem: safetensors.numpy.load_file(path)[path.stem] for path in paths}
    return build(_card(json.loads((folder / _CARD).read_bytes()), folder.name), arrays)


def read_foreign(source: Path | bytes, label: str) -> Model:
    """The model in an archive from elsewhere, with every array read and checked."""
    with _blamed(label):
        _check_size(label, source.stat().st_size if isinstance(source, Path) else len(source))
        with zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source)) as archive:
            members = archive.infolist()
            _check_size(label, sum(member.file_size for member in members))
            if len(members) > _MAX_MEMBERS or any(
                m.compress_type not in _PACKINGS for m in members
            ):
                raise ValueError("not as the archiver packs it")
            card = _card(_json(archive, _CARD), label)
            arrays = {key: _array(archive, key) for key in _keys(archive)}
            inventory = _json(archive, _INVENTORY)
        if not is_name(card.name) or inventory != {k: _outline(a) for k, a in arrays.items()}:
            raise ValueError("not what was published")
        for key, array in arrays.items():
            # A key becomes a file name when the model is published.
            if not re.fullmatch(r"\w[\w.-]{0,200}", key) or not np.isfinite(array).all():
                raise ValueError(key)
        return build(card, arrays)


def _check_size(label: str, size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(
            f"The archive {label} holds {size / 1024**2:,.0f} MiB, "
            f"over the limit of {MAX_BYTES >> 20:,} MiB."
        )


def _card(fields: Any, label: str) -> Card:
    if fields["format_version"] > FORMAT_VERSION or fields["method"] not in METHODS:
        raise DamagedArchiveError(
            f"The archive {label} was made by a newer Sourceprint: upgrade to read it."
        )
    return Card.model_validate(fields)


def _outline(array: NDArray[Any]) -> str:
    return f"{array.dtype.name}{list(array.shape)}"


def _json(archive: zipfile.ZipFile, name: str) -> Any:
    if archive.getinfo(name).file_size > _MAX_JSON_BYTES:
        raise ValueError(f"{name} is oversized")
    return json.loads(_member(archive, name))


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the size that the archive declares is ever unpacked."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)


def _keys(archive: zipfile.ZipFile) -> list[str]:
    return [name.removesuffix(_ARRAY) for name in archive.namelist() if name.endswith(_ARRAY)]


def _array(archive: zipfile.ZipFile, key: str) -> NDArray[Any]:
    return safetensors.numpy.load(_member(archive, key + _ARRAY))[key]


class StoredArrays(Mapping[str, NDArray[Any]]):
    """An archive's arrays, each read from disk when it is asked for and not kept."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path = path
        self._keys = _keys(archive)
        self._digest = _digest(archive)

    def __getitem__(self, key: str) -> NDArray[Any]:
        with _blamed(self._path.name), zipfile.ZipFile(self._path) as archive:
            if _digest(archive) != self._digest:
                raise ReplacedArchiveError(
                    f"The archive {self._path.name} was replaced while it was in use: try again."
                )
            return _array(archive, key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


def clear_unpacked(folder: Path, is_doomed: Callable[[str], bool]) -> None:
    """Delete the copies that TorchServe has unpacked into `folder`, by their archives' names."""
    for path in folder.glob("models/*/MAR-INF/MANIFEST.json"):
        with suppress(OSError, ValueError, KeyError):  # TorchServe is writing or deleting it
            model = json.loads(path.read_bytes())["model"]
            if is_doomed(f"{model['modelName']}-v{model['modelVersion']}.mar"):
                shutil.rmtree(path.parent.parent, ignore_errors=True)

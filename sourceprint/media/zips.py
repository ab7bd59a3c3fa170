"""Reading the files in a zip, in memory. Nothing is unpacked to disk."""

import io
import lzma
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from sourceprint.core.errors import BadInputError, TooLargeError

SIGNATURE = b"PK\x03\x04"
MAX_FILES = 100_000
_ENTRY = b"PK\x01\x02"  # starts each line of a zip's table of contents


class Zip:
    """Threads may share one.

    Attributes:
        members: by a path that stays within the zip, in name order. Of two that have one name,
            the later gets a number.
    """

    def __init__(self, source: Path | bytes) -> None:
        if isinstance(source, bytes) and source.count(_ENTRY) > MAX_FILES:
            # An upload's table of millions of entries would itself take gigabytes.
            raise TooLargeError(f"The zip holds more than the limit of {MAX_FILES:,} files.")
        with _unzipping():
            self._zip = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
        members: dict[str, zipfile.ZipInfo] = {}
        copies: Counter[PurePosixPath] = Counter()
        for member in filter(is_content, self._zip.infolist()):
            path = wanted = PurePosixPath(*steps(name_of(member)))
            while str(path) in members:
                copies[wanted] += 1
                path = wanted.with_stem(f"{wanted.stem} ({copies[wanted] + 1})")
            members[str(path)] = member
        self.members = dict(sorted(members.items()))

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        with _unzipping(), self._zip.open(self.members[name]) as content:
            yield content


def at(path: Path) -> Zip:
    """The zip in this file. Its table is read once for all its members."""
    status = path.stat()
    return _recent(path.absolute(), status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=4)
def _recent(path: Path, *_identity: int) -> Zip:
    return Zip(path)


def packed(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Files by name, uncompressed."""
    with zipfile.ZipFile(packing := io.BytesIO(), "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a repeated name, which reading gives a number
        for name, data in files:
            archive.writestr(name, data)
    return packing.getvalue()


def steps(name: str) -> list[str]:
    """The steps of a path, less any that would leave its folder."""
    return [step for step in name.replace("\\", "/").split("/") if step.strip(".")] or ["unnamed"]


def name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def is_content(member: zipfile.ZipInfo) -> bool:
    """Not a folder, nor the attributes that macOS adds to every zip."""
    return not member.filename.endswith(("/", "\\")) and "__MACOSX" not in steps(member.filename)


@contextmanager
def _unzipping() -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError) as error:
        raise BadInputError("The zip is cut off or damaged.") from error
    except RuntimeError as error:
        raise BadInputError(
            "The zip has a password or an unusual compression: unpack it, and use the folder."
        ) from error

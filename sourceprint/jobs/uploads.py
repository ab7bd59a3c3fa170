"""Laying out uploaded files, folders and zips on disk, as a training script expects them."""

import io
import lzma
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from sourceprint import files
from sourceprint.errors import BadInputError, TooLargeError

MAX_FILES = 20_000
MAX_BYTES = 20 * 1024**3
_MAX_NAME_BYTES = 200
_MAX_DEPTH = 12
_ENTRY = b"PK\x01\x02"  # starts each line of a zip's table of contents
_ENTRIES_A_FILE = 10  # at most, with folders, attributes and the contents of zips within


class Upload(NamedTuple):
    """A file from the browser. Its name may have folders in it, and it may be a zip."""

    name: str
    data: bytes


def lay_out(uploads: Iterable[Upload], folder: Path) -> None:
    """Write the uploads under `folder`, each zip as a folder of its name."""
    folder.mkdir(parents=True)
    count = size = 0
    tree = _Tree(folder)
    for upload in uploads:
        parts = _parts(upload.name)
        if not upload.data.startswith(b"PK\x03\x04"):
            count, size = _within_limits(count + 1, size + len(upload.data))
            tree.write(io.BytesIO(upload.data), parts)
            continue
        parts[-1] = PurePosixPath(parts[-1]).stem
        # Reading a table of millions of entries would itself take gigabytes.
        _within_limits(upload.data.count(_ENTRY) // _ENTRIES_A_FILE, 0)
        with _unzipping(upload.name), zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
            members = [member for member in archive.infolist() if _is_content(member)]
            unpacked = sum(member.file_size for member in members)
            count, size = _within_limits(count + len(members), size + unpacked)
            for member in members:
                with archive.open(member) as content:
                    tree.write(content, _parts("/".join([*parts, _name(member)])))


def innermost(folder: Path) -> Path:
    """The folder of folders that is left when those that merely wrap it are taken off."""
    inside = [path for path in folder.iterdir() if path.is_dir() or not files.clutter(path.name)]
    if len(inside) == 1 and inside[0].is_dir() and any(map(Path.is_dir, inside[0].iterdir())):
        return innermost(inside[0])
    return folder


def _parts(name: str) -> list[str]:
    """The steps of a path that cannot leave its folder, and that any file system takes."""
    steps = (step for step in name.replace("\\", "/").split("/") if step.strip("."))
    cut = [files.printable(step).encode()[-_MAX_NAME_BYTES:] for step in steps]
    return [step.decode(errors="ignore") for step in cut][-_MAX_DEPTH:] or ["unnamed"]


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _is_content(member: zipfile.ZipInfo) -> bool:
    """Not a folder, nor the attributes that macOS adds to every zip."""
    return not member.filename.endswith(("/", "\\")) and "__MACOSX" not in _parts(member.filename)


def _within_limits(count: int, size: int) -> tuple[int, int]:
    if count > MAX_FILES or size > MAX_BYTES:
        raise TooLargeError(
            f"The upload unpacks to more than the limit of {MAX_FILES:,} files "
            f"or {MAX_BYTES >> 30} GiB."
        )
    return count, size


class _Tree:
    """Of two that want one name, the later gets a number: cameras reuse their file names."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._copies: Counter[Path] = Counter()
        self._folders: dict[Path, Path] = {}

    def write(self, content: IO[bytes], parts: list[str]) -> None:
        folder = self._root
        for step in parts[:-1]:
            if (wanted := folder / step) not in self._folders:
                self._folders[wanted] = wanted if wanted.is_dir() else self._free(wanted)
                self._folders[wanted].mkdir(exist_ok=True)
            folder = self._folders[wanted]
        with self._free(folder / parts[-1]).open("wb") as file:
            shutil.copyfileobj(content, file)

    def _free(self, wanted: Path) -> Path:
        path = wanted
        while path.exists():
            self._copies[wanted] += 1
            path = wanted.with_stem(f"{wanted.stem} ({self._copies[wanted] + 1})")
        return path


@contextmanager
def _unzipping(name: str) -> Iterator[None]:
    damaged = BadInputError(f"The zip {files.printable(name)} is cut off or damaged.")
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError) as error:
        raise damaged from error
    except OSError as error:
        if error.errno:  # the disk's trouble. Bzip2 raises one with no number
            raise
        raise damaged from error
    except RuntimeError as error:
        raise BadInputError(
            f"The zip {files.printable(name)} has a password or an unusual compression: "
            "unpack it, and upload the folder."
        ) from error

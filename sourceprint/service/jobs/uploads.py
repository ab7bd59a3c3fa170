"""Laying out uploaded files, folders and zips on disk, as a training script expects them."""

import io
import lzma
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.core.spelling import printable
from sourceprint.media import files, zips

MAX_FILES = 20_000
MAX_BYTES = 20 * 1024**3
_MAX_NAME_BYTES = 200
_MAX_DEPTH = 12
_ENTRY = b"PK\x01\x02"  # starts each line of a zip's table of contents
_ENTRIES_A_FILE = 10  # at most, with folders, attributes and the contents of zips within

Steps = tuple[str, ...]  # of a path


class Upload(NamedTuple):
    """A file from the browser. Its name may have folders in it, and it may be a zip."""

    name: str
    data: bytes


def lay_out(
    uploads: Iterable[Upload], folder: Path, places: Mapping[Steps, Steps] | None = None
) -> None:
    """Write the uploads under `folder`, each at its path in `listing` or at its place for that."""
    folder.mkdir(parents=True)
    tree = _Tree(folder)
    _visit(uploads, lambda path, content: tree.write(content, places[path] if places else path))


def listing(uploads: Iterable[Upload]) -> list[Steps]:
    """The path of every file, with each zip as a folder of its name. Nothing is unpacked."""
    paths: list[Steps] = []
    _visit(uploads, lambda path, _: paths.append(path))
    return paths


def is_picture(path: Steps, *, videos: bool = False) -> bool:
    """Whether training would try it."""
    return files.clutter(path[-1]) in ((None, files.VIDEO) if videos else (None,))


def _visit(uploads: Iterable[Upload], use: Callable[[Steps, IO[bytes]], None]) -> None:
    count = size = 0
    for upload in uploads:
        path = _steps(upload.name)
        if not upload.data.startswith(zips.SIGNATURE):
            count, size = _within_limits(count + 1, size + len(upload.data))
            use(path, io.BytesIO(upload.data))
            continue
        path = (*path[:-1], PurePosixPath(path[-1]).stem)
        # Reading a table of millions of entries would itself take gigabytes.
        _within_limits(upload.data.count(_ENTRY) // _ENTRIES_A_FILE, 0)
        with _unzipping(upload.name), zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
            members = [member for member in archive.infolist() if zips.is_content(member)]
            unpacked = sum(member.file_size for member in members)
            count, size = _within_limits(count + len(members), size + unpacked)
            for member in members:
                with archive.open(member) as content:
                    use(_steps("/".join([*path, zips.name_of(member)])), content)


def _steps(name: str) -> Steps:
    """The steps of a path that cannot leave its folder, and that any file system takes."""
    cut = [printable(step).encode()[-_MAX_NAME_BYTES:] for step in zips.steps(name)]
    return tuple(step.decode(errors="ignore") for step in cut)[-_MAX_DEPTH:]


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

    def write(self, content: IO[bytes], parts: Steps) -> None:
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
    damaged = BadInputError(f"The zip {printable(name)} is cut off or damaged.")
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
            f"The zip {printable(name)} has a password or an unusual compression: "
            "unpack it, and upload the folder."
        ) from error

"""Finding and reading the files that a user names.

A file in a zip has the path that it would have if the zip were a folder.
"""

import os
import stat
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.media import zips

MAX_BYTES = 1024**3  # an uncompressed 16-bit A4 scan at 1200 dpi is 836 MB

# What sits beside pictures in real folders. Anything else is tried, whatever its extension.
VIDEO = "a video"
_CLUTTER = {
    VIDEO: ".3gp .m4v .mkv .mov .mp4 .webm",
    "sound, or a video of a kind that Sourceprint does not read": (
        ".avi .lrv .m4a .mp3 .mts .wav .wmv"
    ),
    "a sidecar or text file": (
        ".aae .csv .dop .htm .html .json .log .md .pp3 .srt .thm .tsv .txt .xml .xmp"
    ),
    "a system file": ".db .ini .lnk .url",
}
_STILL_BRANDS = (b"hei", b"hev", b"mif", b"msf", b"avi", b"crx")  # of HEIF, AVIF and Canon's raw


@dataclass(frozen=True)
class Found:
    """A file to try, or one that is left out because of what it is."""

    path: str
    left_out: str | None = None


class Named(NamedTuple):
    """A file of a set, which is read when it is needed, and perhaps twice."""

    name: str
    read: Callable[[], bytes]


def find(
    paths: Iterable[str | Path | Found], *, videos: bool = False, in_zips: bool = True
) -> Iterator[Found]:
    """Each named file as given, and every file under each named folder, in name order.

    A `.zip` of several pictures counts as a folder. What cannot be listed or examined is found as
    a file, and reading it reports the cause. Without `videos`, a folder's are left out.
    """
    wanted = (None, VIDEO) if videos else (None,)
    for given in paths:
        for found in [given] if isinstance(given, Found) else _walk(str(given)):
            for each in _zipped(found, wanted) if in_zips else [found]:
                yield Found(each.path) if each.left_out in wanted else each


def named(found: Iterable[Found]) -> list[Named]:
    """Those that are not left out. A pipe's bytes are kept."""
    readers = ((each.path, partial(read, each.path)) for each in found if not each.left_out)
    return [Named(path, cache(reader) if is_piped(path) else reader) for path, reader in readers]


def in_zip(data: bytes) -> list[Named]:
    if not data.startswith(zips.SIGNATURE):
        raise BadInputError("This task takes its files together, in one zip.")
    archive = zips.Zip(data)
    return [Named(name, partial(_unzipped, archive, name)) for name in archive.members]


def video_container(data: bytes) -> str | None:
    """FFmpeg's name for it, if the file starts as a video does."""
    box, brand = data[4:8], data[8:12]
    if box in (b"moov", b"mdat", b"wide", b"free") and not data.startswith((b"\xff", b"II", b"MM")):
        return "mov"
    if box == b"ftyp":
        return None if brand.startswith(_STILL_BRANDS) else "mov"
    return "matroska" if data.startswith(b"\x1aE\xdf\xa3") else None


def _walk(given: str) -> Iterator[Found]:
    visited = set()
    waiting = [given]  # not by recursion, which folders can be nested too deeply for
    while waiting:
        path = waiting.pop()
        try:
            if not is_folder(path):
                yield Found(path, None if path == given else _unwanted(path))
            elif (identity := ((status := Path(path).stat()).st_dev, status.st_ino)) in visited:
                yield Found(path, "a link to a folder that was already searched")
            else:
                visited.add(identity)
                waiting += sorted((entry.path for entry in os.scandir(path)), reverse=True)
        except OSError:
            yield Found(path)


def _unwanted(path: str) -> str | None:
    """Reading a pipe that merely lies in a folder could wait for ever."""
    special = "a pipe, socket or device"
    if (kind := clutter(path)) not in (None, VIDEO):
        return kind
    return kind if stat.S_ISREG(Path(path).stat().st_mode) else special


def _zipped(found: Found, wanted: Container[str | None]) -> list[Found]:
    path = Path(found.path)
    with suppress(BadInputError, OSError):
        if path.suffix.lower() == ".zip" and path.is_file():
            held = [Found(f"{found.path}/{name}", clutter(name)) for name in zips.at(path).members]
            if sum(each.left_out in wanted for each in held) > 1:
                return held
    return [found]


def is_folder(path: str | Path) -> bool:
    """False too for what cannot be examined, where `Path.is_dir` may raise."""
    return os.path.isdir(path)  # noqa: PTH112


def is_piped(path: str | Path) -> bool:
    """Whether it can be read only once."""
    with suppress(OSError):
        return Path(path).is_fifo() or Path(path).is_socket()
    return False


def clutter(name: str) -> str | None:
    """What a file of this name is, if it is plainly not a picture."""
    path = Path(name)
    if path.name == ".DS_Store" or path.name.startswith("._"):
        return "a system file"
    suffix = path.suffix.lower()
    return next((kind for kind, endings in _CLUTTER.items() if suffix in endings.split()), None)


def is_system_folder(name: str) -> bool:
    """Whether a folder of this name is a program's, and so names no camera or printer."""
    return name.startswith(".") or name == "__MACOSX"


def check_size(size: int) -> None:
    """Refuse a file of `size` bytes if it is empty or past the limit."""
    if size == 0:
        raise BadInputError("The file is empty.")
    if size > MAX_BYTES:
        raise TooLargeError(
            f"The file is {size / 1024**2:,.0f} MiB, over the limit of {MAX_BYTES >> 20:,} MiB."
        )


def size(path: str | Path) -> int:
    """The bytes that reading will take. 0 for a pipe, and for a file that will be refused."""
    with suppress(BadInputError, OSError):
        member = _member(Path(path))
        stated = member[0].members[member[1]].file_size if member else Path(path).stat().st_size
        return stated if stated <= MAX_BYTES else 0
    return 0


def read(path: str | Path) -> bytes:
    """The bytes of a file, or of a pipe, within the limit."""
    try:
        if member := _member(Path(path)):
            return _unzipped(*member)
        with Path(path).open("rb") as file:
            if stated := os.fstat(file.fileno()).st_size if file.seekable() else 0:
                check_size(stated)
            data = file.read(-1 if stated else MAX_BYTES + 1)
    except OSError as error:
        raise BadInputError(f"The file cannot be read: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"The file is over the limit of {MAX_BYTES >> 20:,} MiB.")
    check_size(len(data))
    return data


def unwrapped(data: bytes) -> bytes:
    """The one picture or document in a zip, such as a Live Photo's `.livp`. Other bytes stay."""
    if not data.startswith(zips.SIGNATURE):
        return data
    archive = zips.Zip(data)
    names = [name for name in archive.members if not clutter(name)]
    if not names:
        raise BadInputError("The file is a zip with no picture in it.")
    if len(names) > 1:
        raise BadInputError(
            f"The file is a zip of {len(names):,} files, and one picture is checked at a time: "
            "unpack it, and use the folder."
        )
    return _unzipped(archive, names[0])


def _member(path: Path) -> tuple[zips.Zip, str] | None:
    """The zip that `path` leads into, and the rest of the path."""
    for outer in path.parents:
        if outer.suffix.lower() == ".zip" and outer.is_file():
            archive, name = zips.at(outer), path.relative_to(outer).as_posix()
            return (archive, name) if name in archive.members else None
    return None


def _unzipped(archive: zips.Zip, name: str) -> bytes:
    """No more than the size that the zip declares is ever unpacked."""
    check_size(declared := archive.members[name].file_size)
    with archive.open(name) as content:
        return content.read(declared + 1)

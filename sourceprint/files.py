"""Finding and reading the files that a user names."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sourceprint.errors import BadInputError, TooLargeError

MAX_BYTES = 1024**3  # an uncompressed 16-bit A4 scan at 1200 dpi is 836 MB

# What sits beside pictures in real folders. Anything else is tried, whatever its extension.
_CLUTTER = {
    "a video or sound file": ".3gp .avi .lrv .m4a .m4v .mkv .mov .mp3 .mp4 .mts .wav .webm .wmv",
    "a sidecar or text file": ".aae .csv .dop .json .log .md .pp3 .srt .thm .tsv .txt .xml .xmp",
    "a system file": ".db .ini .lnk .url",
}


@dataclass(frozen=True)
class Found:
    """A file to try, or one that is left out because of what it is."""

    path: str
    left_out: str | None = None


def find(paths: Iterable[str | Path]) -> Iterator[Found]:
    """Each named file as given, and every file under each named folder, in name order."""
    for given in map(str, paths):
        if Path(given).is_dir():
            yield from _walk(given, set())
        else:
            yield Found(given)


def _walk(folder: str, visited: set[Path]) -> Iterator[Found]:
    real = Path(folder).resolve()
    if real in visited:
        yield Found(folder, "a link to a folder that was already searched")
        return
    visited.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield Found(folder)  # reading it reports the cause
        return
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry.path, visited)
        else:
            yield Found(entry.path, clutter(entry.name))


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


def read(path: str | Path) -> bytes:
    """The file's bytes, within the limit."""
    try:
        check_size(Path(path).stat().st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise BadInputError(f"The file cannot be read: {error.strerror}.") from error


def printable(text: str) -> str:
    """Users' text with control characters and undecodable bytes spelled out as escapes."""
    return "".join(c if c.isprintable() or c in "\u00a0\u202f" else ascii(c)[1:-1] for c in text)

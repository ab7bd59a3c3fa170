"""Noticing that a name in the store has come to hold another archive, as after a restore."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from sourceprint.core.errors import DamagedArchiveError
from sourceprint.store import archive
from sourceprint.store.index import Entry


class Contents:
    """Remembers the digest of every version that it is asked about."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen: dict[str, str | None] = {}

    def replaced(self, entry: Entry) -> bool:
        """Whether, since it was last asked, a version has changed or has become readable."""
        replaced = False
        for name in map(entry.file_name, entry.versions):
            digest = self._digest(self._folder / name)
            if digest and digest != self._seen.get(name, digest):
                replaced = True
            self._seen[name] = digest or self._seen.get(name)
        return replaced

    def _digest(self, path: Path) -> str | None:
        with suppress(OSError, DamagedArchiveError):
            status = path.stat()
            return _digest_while(path, status.st_ino, status.st_size, status.st_ctime_ns)
        return None


@lru_cache(maxsize=100_000)
def _digest_while(path: Path, *_unchanged: int) -> str:
    """Every archive is asked about twice a second."""
    return archive.digest(path)

"""Keeping loaded models between one process's questions."""

from collections.abc import Callable
from pathlib import Path

from sourceprint.core.errors import DamagedArchiveError, ReplacedArchiveError
from sourceprint.core.models import Model
from sourceprint.store.index import Entry
from sourceprint.store.store import Store

_loaded: dict[Path, tuple[str, Model]] = {}  # by archive, with the digest that it had


class _RememberingStore(Store):
    """A restored backup brings used names back, so a model is kept only while its content is."""

    def _read(self, entry: Entry, version: int | None = None) -> Model:
        digest, path = self.digest(entry, version), self._path(entry, version)
        kept = _loaded.get(path)
        if not kept or kept[0] != digest:
            kept = _loaded[path] = digest, super()._read(entry, version)
        return kept[1]


def with_store[Result](work: Callable[[Store], Result], *, guest: bool = False) -> Result:
    """Do `work` on the home's store, and again if a model is swapped away from under it."""
    before = (store := Store()).index()
    active = {store.folder / e.file_name(e.active) for e in before.entries if e.active}
    for stale in _loaded.keys() - active:
        _loaded.pop(stale, None)
    try:
        return work(_RememberingStore(guest=guest))
    except ReplacedArchiveError:
        _loaded.clear()
    except DamagedArchiveError:
        if store.index() == before:
            raise
    return with_store(work, guest=guest)

"""The index: which versions exist, and which one is active."""

from sourceprint.records import Record
from sourceprint.store import archive

INDEX_VERSION = 1


class Entry(Record):
    """One name under one method. `latest` is the highest version ever given, removed or not."""

    name: str
    method: str
    versions: tuple[int, ...] = ()
    active: int | None = None
    latest: int = 0

    @property
    def served_name(self) -> str:
        return archive.served_name(self.name, self.method)

    def file_name(self, version: int) -> str:
        return archive.file_name(self.name, self.method, version)


class Index(Record):
    format_version: int = INDEX_VERSION
    entries: tuple[Entry, ...] = ()

    def entry(self, name: str, method: str) -> Entry:
        """The entry, or a new one with no versions."""
        known = (each for each in self.entries if (each.name, each.method) == (name, method))
        return next(known, Entry(name=name, method=method))

    def with_entry(self, entry: Entry) -> "Index":
        others = (e for e in self.entries if (e.name, e.method) != (entry.name, entry.method))
        return Index(entries=tuple(sorted((*others, entry), key=lambda e: (e.name, e.method))))

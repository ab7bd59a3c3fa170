"""The index of which versions exist and which one is active, and the log of changes to it."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import Field

from sourceprint.core.models import METHODS, Card, Subject
from sourceprint.core.records import Record
from sourceprint.store import names

INDEX_VERSION = 1

Action = Literal[
    "published",
    "imported",
    "activated",
    "rolled back",
    "deactivated",
    "removed",
    "exported",
    "shared",
    "unshared",
]


class Entry(Record):
    """One name under one method.

    Attributes:
        latest: the highest version ever given, removed or not.
        earlier: the versions that were active before, the most recent last.
        shared: visitors who are not operators may see and use it.
    """

    name: str
    method: str
    versions: tuple[int, ...] = ()
    active: int | None = None
    latest: int = 0
    earlier: tuple[int, ...] = ()
    shared: bool = False

    @property
    def subject(self) -> Subject:
        return METHODS[self.method].subject

    @property
    def served_name(self) -> str:
        return names.served_name(self.name, self.method)

    @property
    def previous(self) -> int | None:
        """The version that a rollback returns to."""
        return self.earlier[-1] if self.earlier else None

    def file_name(self, version: int) -> str:
        return names.file_name(self.name, self.method, version)

    def but(self, **changes: Any) -> Entry:
        return self.model_copy(update=changes)

    def adding(self, version: int) -> Entry:
        versions = tuple(sorted({*self.versions, version}))
        return self.but(versions=versions, latest=max(version, self.latest))

    def using(self, version: int | None) -> Entry:
        earlier = tuple(each for each in (*self.earlier, self.active) if each and each != version)
        return self.but(active=version, earlier=earlier)

    def keeping(self, versions: Iterable[int]) -> Entry:
        """With only these versions. A name that has none left is no longer shared."""
        kept = tuple(sorted(versions))
        return self.but(
            versions=kept,
            active=self.active if self.active in kept else None,
            earlier=tuple(each for each in self.earlier if each in kept),
            shared=self.shared and bool(kept),
        )


class Change(Record):
    """One line of the log. `entry` is the model's state afterwards."""

    format_version: int = INDEX_VERSION
    when: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    who: str
    action: Action
    version: int | None
    entry: Entry

    @property
    def what(self) -> str:
        """Such as "activated version 2 of “Desk Nikon” (fingerprint)"."""
        version = f"version {self.version} of " if self.version else ""
        action = "rolled back to" if self.action == "rolled back" else self.action
        return f"{action} {version}“{self.entry.name}” ({self.entry.method})"


class Index(Record):
    format_version: int = INDEX_VERSION
    entries: tuple[Entry, ...]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Index:
        """In name order. Of two entries for one model, the later counts."""
        by_key = {(entry.name, entry.method): entry for entry in entries}
        return cls(entries=tuple(by_key[key] for key in sorted(by_key)))

    @classmethod
    def rebuilt(cls, cards: Iterable[Card], changes: Iterable[Change]) -> Index:
        """From the archives at hand, as the log last left them, or else with the newest active."""
        logged = cls.of(change.entry for change in changes if change.entry.method in METHODS)
        found: dict[tuple[str, str], list[int]] = {(e.name, e.method): [] for e in logged.entries}
        for card in cards:
            found.setdefault((card.name, card.method), []).append(card.version)
        entries = []
        for (name, method), versions in found.items():
            entry = known = logged.entry(name, method)
            for version in sorted(versions):
                entry = entry.adding(version)
                entry = entry if known.latest else entry.using(version)
            entries.append(entry.keeping(versions))
        return cls.of(entries)

    def entry(self, name: str, method: str) -> Entry:
        """The entry, or a new one with no versions."""
        known = (each for each in self.entries if (each.name, each.method) == (name, method))
        return next(known, None) or Entry(name=name, method=method)

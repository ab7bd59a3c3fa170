"""Finding and loading the store's models."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from filelock import FileLock

from sourceprint.core import spelling
from sourceprint.core.errors import (
    BadInputError,
    DamagedArchiveError,
    SourceprintError,
    UnknownModelError,
)
from sourceprint.core.home import private_folder
from sourceprint.core.models import METHODS, Card, Model, Subject
from sourceprint.core.spelling import printable
from sourceprint.store import archive, disk, names
from sourceprint.store.index import INDEX_VERSION, Change, Entry, Index
from sourceprint.store.names import checked_name


class Catalog:
    """The reading half of `Store`. To a `guest`, models that are not shared do not exist."""

    def __init__(self, home: Path | None = None, *, guest: bool = False) -> None:
        self.folder = private_folder("model_store", home)
        self.guest = guest
        self._index_file = self.folder / "index.json"
        self._log_file = self.folder / "changes.jsonl"
        self._lock = FileLock(self.folder / "index.lock", mode=0o600)

    def index(self) -> Index:
        """The index, rebuilt from the cards and the log if it is lost or damaged."""
        index = self._whole_index()
        return Index.of(entry for entry in index.entries if entry.shared) if self.guest else index

    def entries(self) -> list[Entry]:
        """Every model that has a version, active or not, in name order."""
        return [entry for entry in self.index().entries if entry.versions]

    def active(self, subject: Subject) -> list[Entry]:
        """Every camera or printer set with an active version."""
        return [entry for entry in self.entries() if entry.active and entry.subject == subject]

    def find(self, subject: Subject, name: str, method: str | None = None) -> Entry:
        """The active model of this name, under `method` or else the first that it has."""
        entries = self.entries()
        active = [entry for entry in entries if entry.active and entry.subject == subject]
        return _named(active, f"{subject} model", _spelled(name, entries), method)[0]

    def named(self, name: str, method: str | None = None, *, unlisted: bool = False) -> Entry:
        """The one model of this name, active or not. With `unlisted`, as the folder holds it."""
        index = self.index()
        for card in self.unlisted().values() if unlisted else ():
            index = Index.of(
                (*index.entries, index.entry(card.name, card.method).adding(card.version))
            )
        entries = [entry for entry in index.entries if entry.versions]
        entry, *others = _named(entries, "model", _spelled(name, entries), method)
        if others:
            methods = " and ".join(each.method for each in (entry, *others))
            raise BadInputError(f"“{entry.name}” has the methods {methods}: name one of them.")
        return entry

    def spelled(self, name: str) -> str:
        """The name as the store has it, if it differs only in case or spacing from one there."""
        return _spelled(name, self.entries())

    def unlisted(self) -> dict[Path, Card]:
        """The archives that the index lacks, as when an older one was copied back."""
        listed = self._listed()
        paths = (path for path in sorted(self.folder.glob("*.mar")) if path.name not in listed)
        return {} if self.guest else dict(_cards(paths))

    def digest(self, entry: Entry, version: int | None = None) -> str:
        """What to remember a version by. After a restore, its name and number may be another's."""
        return archive.digest(self._path(entry, version))

    def sha256(self, entry: Entry, version: int | None = None) -> str:
        """Of the archive's file, as `export` writes it."""
        with self._path(entry, version).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def card(self, entry: Entry, version: int | None = None) -> Card:
        """The card of a version, by default the active one."""
        return archive.read_card(self._path(entry, version))

    def load(self, entry: Entry, version: int | None = None) -> Model:
        """A version of the model, by default the active one."""
        model = self._read(entry, version)
        model.neighbours = cache(partial(self.neighbours, entry.method))
        return model

    def open(self, file_name: str) -> Model:
        """The model in one of the store's archives."""
        if Path(file_name).name != file_name:
            raise UnknownModelError("An archive is named by its file name in the store.")
        return archive.read(self.folder / file_name)

    def changes(self) -> list[Change]:
        """Who did what and when, newest first. A guest is shown none."""
        return [] if self.guest else disk.lines(Change, self._log_file)[::-1]

    def _read(self, entry: Entry, version: int | None = None) -> Model:
        return self.open(self._path(entry, version).name)

    def neighbours(self, method: str) -> list[Model]:
        """A method's active models, shared or not: a guest's answer must be as right as any."""
        models = []
        for entry in self._whole_index().entries:
            with suppress(DamagedArchiveError):  # it is reported when it is asked for itself
                models += [self._read(entry)] if entry.active and entry.method == method else []
        return models

    def _whole_index(self) -> Index:
        return self._saved_index() or self._rebuilt_index()

    def _path(self, entry: Entry, version: int | None) -> Path:
        chosen = entry.active if version is None else version
        if chosen is None or chosen not in entry.versions:
            known = ", ".join(map(str, entry.versions)) or "none"
            wanted = "in use" if version is None else version
            raise UnknownModelError(f"“{entry.name}” has no version {wanted} (known: {known}).")
        return self.folder / entry.file_name(chosen)

    def _saved_index(self) -> Index | None:
        try:
            fields = json.loads(self._index_file.read_bytes())
            if fields["format_version"] <= INDEX_VERSION:
                index = Index.model_validate(fields)
                if all(entry.method in METHODS for entry in index.entries):
                    return index
        except FileNotFoundError, KeyError, TypeError, ValueError:
            return None
        raise SourceprintError("The store was written by a newer Sourceprint: upgrade to read it.")

    def _listed(self) -> set[str]:
        return {entry.file_name(each) for entry in self.entries() for each in entry.versions}

    def _rebuilt_index(self) -> Index:
        index = self._index_from_cards()
        # With nothing to save, the lock is left alone: taking it would make the folder anew.
        if index.entries:
            with suppress(OSError), self._lock:  # a full or read-only disk can still be read
                if saved := self._saved_index():
                    return saved
                disk.save(index := self._index_from_cards(), self._index_file)
        return index

    def _index_from_cards(self) -> Index:
        cards = (
            card
            for path, card in _cards(self.folder.glob("*.mar"))
            if path.name == names.file_name(card.name, card.method, card.version)
        )
        return Index.rebuilt(cards, disk.lines(Change, self._log_file))


def _cards(paths: Iterable[Path]) -> Iterator[tuple[Path, Card]]:
    for path in paths:
        with suppress(DamagedArchiveError):
            yield path, archive.read_card(path)


def _spelled(name: str, entries: Sequence[Entry]) -> str:
    name = checked_name(name)
    first, *others = spelling.matching(name, (entry.name for entry in entries)) or [name]
    if others:
        raise BadInputError(f"“{name}” could be “{first}” or “{others[0]}”: spell it exactly.")
    return first


def _named(entries: Sequence[Entry], kind: str, name: str, method: str | None) -> list[Entry]:
    """The entries of this name, the default method's first. There is at least one."""
    entries = [entry for entry in entries if method in (None, entry.method)]
    if found := [entry for entry in entries if entry.name == name]:
        return sorted(found, key=lambda entry: list(METHODS).index(entry.method))
    others = sorted({entry.name for entry in entries})
    known = ", ".join(others[:10]) + (" and more" if len(others) > 10 else "") or "none"
    raise UnknownModelError(
        f"There is no {kind} named “{name}”"
        f"{f' with the method {printable(method)}' if method else ''} (known: {known})."
    )

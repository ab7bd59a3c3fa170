"""Publishing and loading models, under one lock."""

import os
import tempfile
import unicodedata
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from sourceprint.errors import (
    BadInputError,
    DamagedArchiveError,
    SourceprintError,
    UnknownModelError,
)
from sourceprint.files import printable
from sourceprint.home import private_folder
from sourceprint.models import METHODS, Arrays, Card, Model, Subject, build
from sourceprint.store import archive
from sourceprint.store.index import INDEX_VERSION, Entry, Index

MAX_NAME = 80


def checked_name(name: str) -> str:
    """A model's name in the form that the store keeps."""
    name = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable() or "/" in name or "\\" in name:
        raise BadInputError(
            f"A name needs 1 to {MAX_NAME} printable characters and no slash, "
            f"which rules out “{printable(name[: MAX_NAME + 1])}”."
        )
    return name


def _put_in_place(temporary: Path, target: Path) -> None:
    """Rename so that, after a crash, `target` is either whole or as it was."""
    temporary.chmod(0o600)
    _sync(temporary)
    temporary.replace(target)
    _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Store:
    """The `model_store` folder of a home."""

    def __init__(self, home: Path | None = None) -> None:
        self.folder = private_folder("model_store", home)
        self._index_file = self.folder / "index.json"
        self._lock = FileLock(self.folder / "index.lock", mode=0o600)

    def index(self) -> Index:
        """The index, rebuilt from the cards if it is lost or damaged."""
        try:
            index = Index.model_validate_json(self._index_file.read_bytes())
        except (FileNotFoundError, ValidationError):
            return self._rebuilt_index()
        if index.format_version > INDEX_VERSION:
            raise SourceprintError("The store was written by a newer Sourceprint: upgrade.")
        return index

    def active(self, subject: Subject) -> list[Entry]:
        """Every camera or printer set with an active version."""
        entries = self.index().entries
        return [e for e in entries if e.active and METHODS[e.method].subject == subject]

    def find(self, subject: Subject, name: str, method: str | None = None) -> Entry:
        """The active model of this name, under `method` or else the first that it has."""
        entries = self.active(subject)
        name = checked_name(name)
        for each in [method] if method else METHODS:
            for entry in entries:
                if (entry.name, entry.method) == (name, each):
                    return entry
        names = sorted({entry.name for entry in entries if method in (None, entry.method)})
        known = ", ".join(names[:10]) + (" and more" if len(names) > 10 else "") or "none"
        raise UnknownModelError(
            f"There is no {subject} model named “{name}”"
            f"{f' with the method {printable(method)}' if method else ''} (known: {known})."
        )

    def load(self, entry: Entry, version: int | None = None) -> Model:
        """A version of the model, by default the active one."""
        chosen = version or entry.active
        if chosen is None or chosen not in entry.versions:
            raise UnknownModelError(f"“{entry.name}” has no version {version or 'in use'}.")
        return self.open(entry.file_name(chosen))

    def open(self, file_name: str) -> Model:
        """The model in one of the store's archives."""
        if Path(file_name).name != file_name:
            raise UnknownModelError("An archive is named by its file name in the store.")
        path = self.folder / file_name
        return build(archive.read_card(path), archive.StoredArrays(path))

    def publish(self, card: Card, arrays: Arrays, *, activate: bool = True) -> Card:
        """Add the next version, whole or not at all, and return its card."""
        with self._lock, tempfile.TemporaryDirectory(prefix=".new-", dir=self.folder) as scratch:
            index = self.index()
            entry = index.entry(checked_name(card.name), card.method)
            version = entry.latest + 1
            while (self.folder / entry.file_name(version)).exists():
                version += 1  # a crash left an archive that the index never listed
            card = card.model_copy(update={"name": entry.name, "version": version})
            built = archive.write(card, arrays, Path(scratch))
            _put_in_place(built, self.folder / entry.file_name(version))
            change = {
                "versions": (*entry.versions, version),
                "latest": version,
                "active": version if activate else entry.active,
            }
            self._save(index.with_entry(entry.model_copy(update=change)))
        return card

    def _save(self, index: Index) -> None:
        temporary = self._index_file.with_suffix(".new")
        temporary.write_text(index.model_dump_json(indent=1), encoding="utf-8")
        _put_in_place(temporary, self._index_file)

    def _rebuilt_index(self) -> Index:
        """An index of the readable archives, each name's newest version active."""
        index = Index()
        for path in self.folder.glob("*.mar"):
            try:
                card = archive.read_card(path)
            except DamagedArchiveError:
                continue
            entry = index.entry(card.name, card.method)
            versions = tuple(sorted({*entry.versions, card.version}))
            change = {"versions": versions, "active": versions[-1], "latest": versions[-1]}
            index = index.with_entry(entry.model_copy(update=change))
        return index

"""Changing the store: each change is made under one lock, whole or not at all, and logged."""

import getpass
import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from sourceprint.core.errors import (
    BadInputError,
    DamagedArchiveError,
    SourceprintError,
    UnknownModelError,
)
from sourceprint.core.models import Arrays, Card, Model
from sourceprint.core.records import Record
from sourceprint.core.spelling import printable
from sourceprint.media import outputs
from sourceprint.media.files import is_folder
from sourceprint.store import archive, disk, names
from sourceprint.store.catalog import Catalog
from sourceprint.store.index import Action, Change, Entry, Index

UNPACKED = Path("run", "torchserve")  # under the home: where TorchServe unpacks what it registers
_SCRATCH = ".new-"
_MAX_IMPORTED_VERSION = 10**6


class Publication(Record):
    """What became of a new version.

    Attributes:
        predecessor: the version that was active before, if any.
        objection: why the new one is not in use. None when the new version took over.
        remarks: what training found that a user should know.
    """

    name: str
    method: str
    version: int
    predecessor: int | None
    objection: str | None
    remarks: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        published = f"Published “{self.name}” version {self.version}"
        if self.objection:
            kept = (
                f"version {self.predecessor} stays active"
                if self.predecessor
                else "it is not in use"
            )
            return f"{published}; {kept}. {self.objection}"
        replaced = f" in place of version {self.predecessor}" if self.predecessor else ""
        return f"{published}, now active{replaced}."


class Store(Catalog):
    """The `model_store` folder of a home.

    The log puts changes down to `who`, by default the account. A `guest` may make none.
    Methods that take an entry act on that model's present state, and return its new one.
    """

    def __init__(
        self, home: Path | None = None, *, who: str | None = None, guest: bool = False
    ) -> None:
        super().__init__(home, guest=guest)
        self.who = who or _account()

    def publish(self, card: Card, arrays: Arrays, *, activate: bool = True) -> Card:
        """Add the next version, and return its card."""
        with self._changing():
            return self._add(card, arrays, "published", activate=activate)

    def offer(self, model: Model, *, force: bool = False) -> Publication:
        """Add the next version. It takes over unless the active one objects, or with `force`."""
        return self._offer(model, "published", force=force)

    def import_archive(
        self, source: Path | bytes, label: str, *, force: bool = False
    ) -> Publication:
        """Offer the model in an exported archive, whose file name is `label`.

        Its card and arrays go into a new archive, and nothing else of it is kept or run. It keeps
        its version number unless this store has used that number. One that is already here is
        refused, or with `force` is activated.
        """
        self._check_operator()
        model = archive.read_foreign(source, printable(label))
        return self._offer(model, "imported", force=force)

    def adopt(self, file_name: str) -> Card:
        """Import, without activating it, an archive that was copied into the folder by hand."""
        path = self.folder / Path(file_name).name
        with self._changing():
            model = archive.read_foreign(path, printable(path.name))
            card = self._add(model.card, model.arrays, "imported", activate=False, over=path)
            if path.name != names.file_name(card.name, card.method, card.version):
                path.unlink()
            return card

    def activate(self, entry: Entry, version: int) -> Entry:
        with self._changing():
            entry = self._now(entry)
            self.card(entry, version)  # a missing or damaged version must not take over
            return self._commit(entry.using(version), "activated", version)

    def roll_back(self, entry: Entry) -> Entry:
        """Return to `entry.previous`. Doing it again goes further back."""
        with self._changing():
            entry = self._now(entry)
            if not (version := entry.previous):
                raise UnknownModelError(f"“{entry.name}” has no earlier version to return to.")
            self.card(entry, version)
            entry = entry.but(active=version, earlier=entry.earlier[:-1])
            return self._commit(entry, "rolled back", version)

    def deactivate(self, entry: Entry) -> Entry:
        """Take the model out of use, and keep its versions."""
        with self._changing():
            return self._commit(self._now(entry).using(None), "deactivated")

    def share(self, entry: Entry, shared: bool = True) -> Entry:
        with self._changing():
            entry = self._now(entry).but(shared=shared)
            return self._commit(entry, "shared" if shared else "unshared")

    def remove(self, entry: Entry, version: int | None = None) -> Entry:
        """Delete one version for good, or with None all of them, listed in the index or not."""
        with self._changing():
            self.tidy()
            found = self.named(entry.name, entry.method, unlisted=True)
            entry = self.index().entry(found.name, found.method).but(latest=found.latest)
            if version is not None:
                self._path(found, version)  # refuses one that does not exist
            kept = set() if version is None else set(entry.versions) - {version}
            if kept and entry.active == version:
                raise BadInputError(
                    f"Version {version} of “{entry.name}” is in use: activate another first."
                )
            self._delete(entry, version)  # before the index, so that this works on a full disk
            return self._commit(entry.keeping(kept), "removed", version)

    def export(self, entry: Entry, version: int | None = None) -> tuple[str, bytes]:
        """The file name and bytes of a version, by default the active one. This too is logged."""
        with self._exporting(entry, version) as exported:
            return exported

    def export_to(self, path: Path, entry: Entry, version: int | None = None) -> Path:
        """Export to a new, private file, or to one in the folder `path`. Returns that file."""
        with self._exporting(entry, version) as (file_name, data):
            target = path / file_name if is_folder(path) else path
            outputs.write({target: data}, mode=0o600)
            return target

    def tidy(self) -> None:
        """Delete what a publisher that was killed left behind."""
        with self._lock:
            for scratch in self.folder.glob(f"{_SCRATCH}*"):
                self._discard(scratch)

    def _delete(self, entry: Entry, version: int | None) -> None:
        """Every copy: by its name, which a damaged one still has, or else by its card."""

        def is_doomed(file_name: str) -> bool:
            number = names.version_in(file_name, entry.served_name)
            return number is not None and version in (None, number)

        for path, card in self.unlisted().items():
            if is_doomed(names.file_name(card.name, card.method, card.version)):
                path.unlink()
        for path in list(self.folder.glob("*.mar")):
            if is_doomed(path.name):
                path.unlink()
        archive.clear_unpacked(self.folder.parent / UNPACKED, is_doomed)

    @contextmanager
    def _exporting(self, entry: Entry, version: int | None) -> Iterator[tuple[str, bytes]]:
        """Logged once the block has succeeded. A store that cannot be written still exports."""
        self._check_operator()
        entry = self._now(entry)
        card, path = self.card(entry, version), self._path(entry, version)
        yield path.name, path.read_bytes()
        try:
            with self._changing():
                entry = self.index().entry(entry.name, entry.method)
                self._log(entry, "exported", card.version)
        except SourceprintError as error:
            logging.getLogger(__name__).warning(
                "The export of %s by %s is not in the log. %s", path.name, self.who, error
            )

    def _offer(self, model: Model, action: Action, *, force: bool) -> Publication:
        with self._changing():
            entry = self.index().entry(self.spelled(model.card.name), model.card.method)
            copy = self._copy_of(entry, model) if action == "imported" else None
            if copy and (copy == entry.active or not force):
                state = "is in use" if copy == entry.active else "can be activated"
                raise BadInputError(
                    f"Nothing was imported: this is version {copy} of “{entry.name}”, which is "
                    f"already here and {state}."
                )
            objection = None if force else self._objection(entry, model)
            if copy:
                card = self.card(self.activate(entry, copy))
            else:
                card = self._add(model.card, model.arrays, action, activate=objection is None)
        return Publication(
            name=card.name,
            method=card.method,
            version=card.version,
            predecessor=entry.active,
            objection=objection,
            remarks=card.remarks,
        )

    def _objection(self, entry: Entry, model: Model) -> str | None:
        """Of the active version, or of another method's model of the same name."""
        for each in self.active(entry.subject):
            with suppress(DamagedArchiveError):  # any whole version beats a damaged one
                if each.name == entry.name and (found := _objection(self.load(each), model)):
                    return found
        return None

    def _copy_of(self, entry: Entry, model: Model) -> int | None:
        """The whole version, if any, that is `model` under another number."""
        for version in entry.versions:
            card = model.card.model_copy(update={"name": entry.name, "version": version})
            with suppress(DamagedArchiveError):
                if self.card(entry, version) == card:
                    held, new = self.load(entry, version).arrays, model.arrays
                    if set(held) == set(new) and all(np.array_equal(held[k], new[k]) for k in new):
                        return version
        return None

    def _add(
        self,
        card: Card,
        arrays: Arrays,
        action: Action,
        *,
        activate: bool,
        over: Path | None = None,
    ) -> Card:
        self.tidy()
        index = self.index()
        disk.save(index, self._index_file)  # or a rebuild would list an archive left by a crash
        entry = index.entry(self.spelled(card.name), card.method)
        version = entry.latest + 1
        if action == "imported" and version < card.version < _MAX_IMPORTED_VERSION:
            version = card.version
        while (target := self.folder / entry.file_name(version)) != over and target.exists():
            version += 1
        card = card.model_copy(update={"name": entry.name, "version": version})
        entry = entry.adding(version)
        scratch = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=self.folder))
        try:
            built = archive.write(card, arrays, scratch)
            if target != over:
                (scratch / f"{target.name}.target").touch()
            disk.put_in_place(built, target)
            self._commit(entry.using(version) if activate else entry, action, version)
        finally:
            self._discard(scratch)
        return card

    def _discard(self, scratch: Path) -> None:
        """Delete a scratch folder, and its archive if that was put in place but never listed."""
        listed = self._listed()
        for note in scratch.glob("*.target"):
            if note.stem not in listed:
                (self.folder / note.stem).unlink(missing_ok=True)
        shutil.rmtree(scratch, ignore_errors=True)

    def _now(self, entry: Entry) -> Entry:
        return self.named(entry.name, entry.method)

    def _commit(self, entry: Entry, action: Action, version: int | None = None) -> Entry:
        drafted = disk.draft(Index.of((*self.index().entries, entry)), self._index_file)
        self._log(entry, action, version)
        disk.put_in_place(drafted, self._index_file)
        return entry

    def _log(self, entry: Entry, action: Action, version: int | None) -> None:
        change = Change(who=self.who, action=action, version=version, entry=entry)
        disk.append(change, self._log_file)

    def _check_operator(self) -> None:
        if self.guest:
            raise SourceprintError("Only an operator may change or export models.")

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._check_operator()
        try:
            with self._lock:
                yield
        except OSError as error:
            raise SourceprintError(
                f"The model store could not be written: {error.strerror or error}."
            ) from error


def _objection(active: Model, new: Model) -> str | None:
    if active.card.method == new.card.method:
        return active.objection_to(new)
    return active.conflict_with(new) or new.conflict_with(active)


def _account() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # a container may run under a number with no name
        return f"user {os.getuid()}"

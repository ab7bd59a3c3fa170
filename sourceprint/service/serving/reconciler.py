"""Keeping TorchServe's registered models and the store's index in step, both ways.

Every version of an active model is registered, with no workers, and the active one is the default.
A default that an operator changes or deletes is written back. If both changed, the index wins.
"""

import time
from collections.abc import Callable

from sourceprint.core.errors import SourceprintError
from sourceprint.service.serving.management import (
    Management,
    RefusedError,
    Registered,
    UnreachableError,
)
from sourceprint.service.serving.protocol import ENGINE, RESPONSE_TIMEOUT
from sourceprint.store import Entry, Store, archive, names
from sourceprint.store.contents import Contents

OPERATOR = "management API"


class Reconciler:
    """For one life of TorchServe, which starts with nothing registered.

    `check_stop` is called between models, and raises to cut a tick short.
    """

    def __init__(
        self,
        store: Store,
        api: Management,
        warn: Callable[[str], None],
        check_stop: Callable[[], None],
    ) -> None:
        self._check_stop = check_stop
        self._store = store
        self._api = api
        self._warn = warn
        self._applied: dict[str, Entry] = {}
        self._defaults: dict[str, str] = {}  # as last seen or set
        self._adopted: dict[str, int] = {}  # still registered as an operator brought them
        self._retiring: dict[tuple[str, str], float] = {}
        self._contents = Contents(store.folder)
        self._stale: set[str] = set()  # TorchServe's unpacked copies are of other archives

    def tick(self, seconds: float = 2) -> None:
        """Work for about `seconds` at most. Checks need no registration, so the rest can wait."""
        stop = time.monotonic() + seconds
        self.write_back()
        entries = {entry.served_name: entry for entry in self._store.index().entries}
        for name in self._applied.keys() - entries.keys():  # an older index is back
            entries[name] = self._applied[name].keeping(())
        self._stale |= {name for name, entry in entries.items() if self._contents.replaced(entry)}
        for name, entry in entries.items():
            due = name in self._stale or entry != self._applied.get(name)
            if due and time.monotonic() < stop:
                self._check_stop()
                self._apply(entry)
        self._retire()

    def write_back(self) -> None:
        defaults = self._api.defaults()
        defaults.pop(ENGINE, None)
        entries = {entry.served_name: entry for entry in self._store.index().entries}
        for name in sorted({*defaults, *self._defaults}):
            url = defaults.get(name)
            if url == self._defaults.get(name):
                continue
            entry, applied = entries.get(name), self._applied.get(name)
            if (entry and entry.active) != (applied and applied.active):
                continue
            try:
                self._record(name, url, entry)
            except UnreachableError:
                raise
            except SourceprintError as error:
                self._warn(f"The change to {name} in TorchServe has no effect. {error}")
                self._applied.pop(name, None)  # so that the active version is the default again
            self._note_default(name, url)

    def _record(self, name: str, url: str | None, entry: Entry | None) -> None:
        if url is None:
            if entry and entry.active:
                self._applied[name] = self._store.deactivate(entry)
            return
        known = {entry.file_name(each): each for each in entry.versions} if entry else {}
        if url in self._adopted and not self._in_store(url):
            known[url] = self._adopted[url]
        if entry and url in known:
            if known[url] != entry.active:
                self._store.activate(entry, known[url])
        else:
            self._adopt(name, url)

    def _adopt(self, name: str, url: str) -> None:
        """Make an archive that an operator copied in and registered the active version."""
        card = archive.read_card(self._store.folder / url)
        own_name = names.served_name(self._store.spelled(card.name), card.method)
        if own_name != name:
            raise SourceprintError(f"Register {url} under its own name, {own_name}.")
        version = self._store.adopt(url).version
        self._adopted[url] = version
        self._store.activate(self._store.named(card.name, card.method), version)

    def _apply(self, entry: Entry) -> None:
        name = entry.served_name
        try:
            if not entry.active:
                self._withdraw(name)
            elif name in self._stale:
                self._serve_anew(entry, entry.active)
            else:
                self._serve(entry, entry.active)
        except RefusedError as error:
            self._warn(f"“{entry.name}” could not be updated in TorchServe. {error}")
            self._note_default(name, self._api.defaults().get(name))
        self._applied[name] = entry
        self._stale.discard(name)

    def _serve_anew(self, entry: Entry, active: int) -> None:
        """Workers that an operator gave it are started again, on what the store holds now."""
        name = entry.served_name
        workers = max((each.workers for each in self._api.versions(name).values()), default=0)
        self._withdraw(name)
        self._applied.pop(name, None)
        self._serve(entry, active)
        if workers and name in self._defaults:
            self._api.scale(name, active, workers)

    def _serve(self, entry: Entry, active: int) -> None:
        name = entry.served_name
        before = self._applied.get(name)
        offered = before.versions if before and before.active else ()
        present = self._api.versions(name) if name in self._defaults else {}
        if str(active) in present and self._is_idle_import(name, present[str(active)]):
            self._api.unregister(name, active)  # workers that we start must run our stub, not its
            del self._adopted[present.pop(str(active)).url]
        if str(active) not in present and not self._register(entry, active):
            self._withdraw(name)
            return
        if not present:
            self._note_default(name, entry.file_name(active))
        # A spare version that an operator unregistered stays so, until it is activated.
        for version in set(entry.versions) - {active, *offered}:
            if str(version) not in present:
                self._register(entry, version)
        wanted = present[str(active)].url if str(active) in present else entry.file_name(active)
        if self._defaults[name] != wanted:
            self._hand_over_workers(name, active)
            self._api.set_default(name, active)
            self._note_default(name, wanted)
        for number, each in present.items():
            if number not in map(str, entry.versions) and not self._in_store(each.url):
                self._api.unregister(name, number)

    def _is_idle_import(self, name: str, version: Registered) -> bool:
        spare = version.url != self._defaults[name] and not version.workers
        return spare and version.url in self._adopted

    def _in_store(self, url: str) -> bool:
        return (self._store.folder / url).exists()

    def _register(self, entry: Entry, version: int) -> bool:
        try:
            self._store.card(entry, version)
            self._api.register(entry.file_name(version))
        except UnreachableError:
            raise
        except SourceprintError as error:
            if isinstance(error, RefusedError) and error.status == 409:
                return True  # an operator was quicker
            self._warn(f"Version {version} of “{entry.name}” is not registered. {error}")
            return False
        return True

    def _withdraw(self, name: str) -> None:
        """TorchServe lets the default version go only when it is the last."""
        present = self._api.versions(name) if name in self._defaults else {}
        for version in sorted(present, key=lambda each: present[each].url == self._defaults[name]):
            self._api.unregister(name, version)
        self._note_default(name, None)

    def _hand_over_workers(self, name: str, active: int) -> None:
        """If an operator gave the outgoing version workers, the incoming one gets as many first."""
        present = self._api.versions(name)
        for version, outgoing in present.items():
            if outgoing.url == self._defaults[name] and outgoing.workers:
                self._api.scale(name, active, outgoing.workers)
                # Requests that it still holds would hang if its workers went now.
                self._retiring[name, version] = time.monotonic() + RESPONSE_TIMEOUT

    def _retire(self) -> None:
        for (name, version), due in list(self._retiring.items()):
            if time.monotonic() > due:
                del self._retiring[name, version]
                outgoing = self._api.versions(name).get(version)
                if outgoing and outgoing.url != self._defaults.get(name):
                    self._api.scale(name, version, 0)

    def _note_default(self, name: str, url: str | None) -> None:
        if url:
            self._defaults[name] = url
        else:
            self._defaults.pop(name, None)

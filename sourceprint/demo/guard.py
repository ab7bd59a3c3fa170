"""Keeping real cameras that someone tried out in the demo away from its examples and its room."""

from contextlib import suppress

from filelock import FileLock

from sourceprint.core import spelling
from sourceprint.core.errors import BadInputError, DamagedArchiveError
from sourceprint.demo import tour
from sourceprint.store import Entry, Store


def check_name(name: str) -> None:
    """Refuse to train under one of the demo's own names."""
    if tour.is_here() and spelling.matching(name, tour.MODELS):
        raise BadInputError(f"“{name}” is one of the demo’s own models: choose another name.")


def missing(store: Store) -> set[str]:
    """The demo's models that are not in use."""
    return set(tour.MODELS) - {each.name for each in _under_its_names(store) if each.active}


def move_strangers(store: Store) -> list[str]:
    """Give each real version under one of the demo's names a name of its own, and say so."""
    said = []
    with FileLock(store.folder.parent / "demo.lock", mode=0o600):
        for entry in _under_its_names(store):
            for version in entry.versions:
                with suppress(DamagedArchiveError):  # it is reported where it is used
                    if not store.card(entry, version).simulated:
                        said.append(_move(store, store.named(entry.name, entry.method), version))
    return said


def share_only_its_own(store: Store) -> None:
    own = [entry for entry in _under_its_names(store) if _is_simulated(store, entry)]
    for entry in store.entries():
        if entry.shared != (entry in own):
            store.share(entry, entry in own)


def _under_its_names(store: Store) -> list[Entry]:
    return [entry for entry in store.entries() if tour.MODELS.get(entry.name) == entry.method]


def _move(store: Store, entry: Entry, version: int) -> str:
    model, name = store.load(entry, version), f"{entry.name} (yours)"
    store.publish(model.card.model_copy(update={"name": name}), model.arrays)
    if entry.active == version and (others := set(entry.versions) - {version}):
        store.activate(entry, entry.previous or max(others))
    store.remove(entry, version)
    return f"“{entry.name}” is the demo’s own, so its version {version} is now “{name}”."


def _is_simulated(store: Store, entry: Entry) -> bool:
    try:
        return all(store.card(entry, version).simulated for version in entry.versions)
    except DamagedArchiveError:
        return False

"""The cameras that a photo can be identified among."""

from sourceprint.core.errors import DamagedArchiveError
from sourceprint.core.models import METHODS, Model
from sourceprint.store import Store


def enrolled(store: Store) -> tuple[list[Model], list[str]]:
    """Every camera that has a fingerprint, and a sentence for each that cannot be searched."""
    entries, cameras, unsearched = store.active("camera"), [], []
    searchable = {each.name: each for each in entries if METHODS[each.method].identifies}
    for entry in searchable.values():
        try:
            cameras.append(store.load(entry))
        except DamagedArchiveError as error:
            unsearched.append(f"{error} Its camera was not searched.")
    unsearched += [
        f"“{each.name}” was not searched: it has no fingerprint, and a network cannot pick one "
        "camera out of many."
        for each in entries
        if each.name not in searchable
    ]
    # One reading of the store serves them all. A guest's must include cameras that it cannot see.
    neighbours = cameras[0].neighbours if cameras and store.guest else lambda: cameras
    for each in cameras:
        each.neighbours = neighbours
    return cameras, unsearched

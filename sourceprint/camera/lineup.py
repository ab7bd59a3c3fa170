"""Searching a store's cameras, for the command line and the handler alike."""

from collections.abc import Sequence

from sourceprint.camera.identification import identify
from sourceprint.camera.model import Camera, enrolled
from sourceprint.errors import DamagedArchiveError
from sourceprint.findings import Identification
from sourceprint.images import Picture
from sourceprint.store import Store

_INCOMPLETE = "We cannot tell which camera took this photo: not every camera could be searched."


class Lineup:
    """The enrolled cameras. Every answer names those that could not be searched."""

    def __init__(self, store: Store) -> None:
        self.unsearched: list[str] = []
        self.cameras = enrolled(store, on_damage=self._note_damage)
        entries = store.active("camera")
        searchable = {each.name for each in entries if each.method == "fingerprint"}
        self.unsearched += [
            f"“{each.name}” was not searched: it has no fingerprint, and a network cannot pick "
            "one camera out of many."
            for each in entries
            if each.name not in searchable
        ]

    def _note_damage(self, error: DamagedArchiveError) -> None:
        self.unsearched.append(f"{error} Its camera was not searched.")

    def identify(self, picture: Picture, *, deadline: float | None = None) -> Identification:
        return identify_among(self.cameras, self.unsearched, picture, deadline=deadline)


def identify_among(
    cameras: Sequence[Camera],
    unsearched: Sequence[str],
    picture: Picture,
    *,
    deadline: float | None = None,
) -> Identification:
    """A lineup's answer, where there is no store to read it from."""
    found = identify(cameras, picture, deadline=deadline)
    verdict, *reasons = found.reasons
    ruled_out = sum(each.verdict == "mismatch" for each in found.candidates)
    if unsearched and ruled_out == len(cameras):
        verdict = _INCOMPLETE  # the camera that is missing may be the one
    return found.model_copy(update={"reasons": (verdict, *reasons, *unsearched)})

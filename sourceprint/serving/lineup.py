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
    """The enrolled cameras. Every answer names the archives that could not be read."""

    def __init__(self, store: Store) -> None:
        self.damaged: list[DamagedArchiveError] = []
        self.cameras = enrolled(store, on_damage=self.damaged.append)

    def identify(self, picture: Picture, *, deadline: float | None = None) -> Identification:
        return identify_among(self.cameras, self.damaged, picture, deadline=deadline)


def identify_among(
    cameras: Sequence[Camera],
    damaged: Sequence[DamagedArchiveError],
    picture: Picture,
    *,
    deadline: float | None = None,
) -> Identification:
    """A lineup's answer, where there is no store to read it from."""
    found = identify(cameras, picture, deadline=deadline)
    verdict, *reasons = found.reasons
    ruled_out = sum(each.verdict == "mismatch" for each in found.candidates)
    if damaged and ruled_out == len(cameras):
        verdict = _INCOMPLETE  # the camera that is missing may be the one
    reasons += [f"{error} Its camera was not searched." for error in damaged]
    return found.model_copy(update={"reasons": (verdict, *reasons)})

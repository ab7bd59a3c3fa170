"""The real devices of a data folder: `<set>/<model>_<unit>/enroll` and `probe`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.core.errors import BadInputError
from sourceprint.media.orientation import inverse, orient
from sourceprint.media.pictures import Picture
from sourceprint.store import Store

from .peer import Colour

SETS = ("cameras", "phones", "messengers")


@dataclass(frozen=True)
class Device:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    def files(self, part: str) -> list[Path]:
        return sorted((self.folder / part).glob("*"))

    def is_twin_of(self, other: Device) -> bool:
        """The names of `messengers` give a data set in place of a model."""
        model, theirs = (each.name.rpartition("_")[0] for each in (self, other))
        return self != other and model == theirs and "_" in model

    def camera(self, store: Store) -> Camera | None:
        """Its model, enrolled now unless the store has it. None if it has none, or is refused.

        It stands alone: no other enrolled unit helps to cancel what their model shares.
        """
        if not store.index().entry(self.name, "fingerprint").active:
            try:
                made = enroll(self.name, [self.folder / "enroll"])
            except BadInputError:
                return None
            store.publish(made.card, made.arrays)
        camera = store.load(store.find("camera", self.name))
        assert isinstance(camera, Camera)
        camera.neighbours = tuple
        return camera


def devices(data: Path, *sets: str) -> list[Device]:
    return [Device(f) for each in sets or SETS[:1] for f in sorted((data / each).iterdir())]


def stored_colour(path: Path) -> Colour:
    picture = Picture.read(path)
    return np.ascontiguousarray(orient(picture.rgb(), inverse(picture.orientation)))

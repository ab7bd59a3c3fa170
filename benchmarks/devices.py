"""The real cameras of a data folder: `cameras/<model>_<unit>/enroll` and `probe`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sourceprint.camera.enrollment import enroll
from sourceprint.camera.model import Camera
from sourceprint.images import Picture
from sourceprint.orientation import inverse, orient
from sourceprint.store import Store

from .peer import Colour


@dataclass(frozen=True)
class Device:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    def files(self, part: str) -> list[Path]:
        return sorted((self.folder / part).glob("*"))

    def is_twin_of(self, other: "Device") -> bool:
        return self != other and self.name.rpartition("_")[0] == other.name.rpartition("_")[0]

    def camera(self, store: Store) -> Camera:
        """Its model, enrolled now unless the store has it."""
        if not store.index().entry(self.name, "fingerprint").active:
            made = enroll(self.name, [self.folder / "enroll"])
            store.publish(made.card, made.arrays)
        camera = store.load(store.find("camera", self.name))
        assert isinstance(camera, Camera)
        return camera


def devices(data: Path) -> list[Device]:
    return [Device(folder) for folder in sorted((data / "cameras").iterdir())]


def stored_colour(path: Path) -> Colour:
    picture = Picture.read(path)
    return np.ascontiguousarray(orient(picture.rgb(), inverse(picture.orientation)))

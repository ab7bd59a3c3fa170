"""How a file stands to a camera by its own signs, before any pixel is compared."""

from dataclasses import dataclass
from typing import Self

from sourceprint.camera.decide import other_make
from sourceprint.camera.fingerprint.model import Camera, Sensor
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.search.state import Situation


@dataclass(frozen=True)
class Standing:
    """
    Attributes:
        covering: the sensors whose references were taken as the file says that it was.
        differences: the signs that it is another camera's original, if they are enough.
        edited: why it cannot be taken for a camera original, as the end of "the file ...".
        shows_editing: whether that reason would hold whatever the camera.
        may_accuse: whether enough references stand behind the camera for it to be ruled out.
    """

    photo: DecodedPhoto
    covering: tuple[Sensor, ...]
    differences: tuple[str, ...]
    edited: str | None
    shows_editing: bool
    may_accuse: bool

    @classmethod
    def of(cls, photo: DecodedPhoto, camera: Camera) -> Self:
        meta, size = photo.meta, photo.probe.size
        encoders = {encoder for each in camera.sensors for encoder in each.profile.encoders}
        sign = edited = photo.sign_of_editing(encoders)
        stills = [each for each in camera.sensors if each.profile.kind != "video"]
        found = [other_make.differences(meta, size, each.profile) for each in stills]
        differences = tuple(found[0]) if found and all(found) and not sign else ()
        if not (sign or differences or meta.encoder in encoders):
            edited = "is not laid out as the camera’s references are"
        covering = tuple(each for each in camera.sensors if each.profile.covers(meta, size))
        return cls(photo, covering, differences, edited, bool(sign), camera.is_measured)

    def situation(self, sensor: Sensor, *, ruled_out: bool = False) -> Situation:
        meta, profile = self.photo.meta, sensor.profile
        copy = self.shows_editing or sorted(self.photo.probe.size) != sorted(profile.size)
        optics = any(map(meta.lens.same_optics, profile.lenses)) or meta.names(profile.model)
        return Situation(
            other_camera=bool(self.differences),
            copy=copy,
            same_optics=optics,
            new_focal_length=meta.lens not in profile.lenses,
            new_mode=not self.covering,
            accusing=ruled_out and optics and bool(self.covering) and not (copy or self.edited),
            raw="raw" in (meta.kind, profile.kind),
        )

"""An enrolled camera: one sensor, or one for each of a phone's lenses."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from statistics import median
from typing import Self

import numpy as np

from sourceprint.calibration import Roc
from sourceprint.camera.evidence import Evidence
from sourceprint.camera.geometry import Fingerprint, Geometry, Size
from sourceprint.camera.metadata import Lens, Shot
from sourceprint.camera.power import Condition, State, Strength
from sourceprint.camera.residual import Noise, Pixels
from sourceprint.errors import DamagedArchiveError
from sourceprint.models import Arrays, Card, Model
from sourceprint.records import Record
from sourceprint.store import Store

WINDOW = 1024  # pixels a side of the fingerprint's centre, which screens many cameras quickly


class Profile(Record):
    """What the card records of one sensor.

    Attributes:
        references: the names of the files, in the order of their marks.
        model, lenses, encoders: as its original references state them.
        conditions: of its trials, originals first.
        typical_score: of a held-out reference. 0 when none could be held out.
    """

    size: Size
    references: tuple[str, ...]
    model: str
    lenses: tuple[Lens, ...]
    encoders: tuple[str, ...]
    strength: Strength
    conditions: tuple[Condition, ...]
    typical_score: float

    def covers(self, shot: Shot, size: Size) -> bool:
        """Whether an original so described was taken as the references were."""
        same_lens = any(shot.lens.same_framing(lens) for lens in self.lenses)
        return same_lens and sorted(size) == sorted(self.size) and not shot.computed


class Details(Record):
    sensors: tuple[Profile, ...]


def centre(plane: Pixels) -> Pixels:
    """The central window. A half turn of the plane is a half turn of its window."""
    rows, columns = (slice(cut := max(side - WINDOW, 0) // 2, side - cut) for side in plane.shape)
    return np.ascontiguousarray(plane[rows, columns])


def arrays_of(index: int, fingerprint: Fingerprint, marks: Noise) -> dict[str, Noise]:
    """What the archive holds for one sensor."""
    planes = {"full": fingerprint.full(), "half": fingerprint.half(), "marks": marks}
    planes["window"] = centre(planes["full"])
    return {f"{kind}-{index}": plane for kind, plane in planes.items()}


class Sensor:
    """One sensor of a camera. Its large arrays are read when needed, and the last few are kept."""

    def __init__(self, card: Card, arrays: Arrays, index: int, profile: Profile) -> None:
        self.profile = profile
        self._card = card
        self._arrays = arrays
        self._index = index

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(
            self.profile.size, partial(_recent, self, "full"), partial(_recent, self, "half")
        )

    @cached_property
    def window(self) -> Noise:
        return self.read("window")

    @cached_property
    def marks(self) -> Noise:
        return self.read("marks")

    def read(self, kind: str) -> Noise:
        array = self._arrays[f"{kind}-{self._index}"]
        fits = kind != "full" or array.shape[::-1] == self.profile.size
        if array.dtype != np.int8 or array.ndim != 2 or not fits:
            raise DamagedArchiveError(f"The fingerprint of “{self._card.name}” is damaged.")
        return array

    def roc(self, state: State) -> Roc | None:
        """The trials nearest to `state` among those degraded at least as much."""
        return next((roc for condition, roc in self._rocs if state.no_worse_than(condition)), None)

    @cached_property
    def _rocs(self) -> list[tuple[Condition, Roc]]:
        """The strongest first."""
        conditions, calibration = self.profile.conditions, self._card.calibration
        rocs = [(each, roc) for each in conditions if (roc := calibration.roc(each.name))]
        return sorted(rocs, key=lambda each: -median(each[1].genuine.scores))


@lru_cache(maxsize=8)
def _recent(sensor: Sensor, kind: str) -> Noise:
    return sensor.read(kind)


class Camera(Model):
    def __init__(self, card: Card, arrays: Arrays) -> None:
        super().__init__(card, arrays)
        profiles = Details.model_validate(card.details).sensors
        self.sensors = [Sensor(card, arrays, *each) for each in enumerate(profiles)]

    def objection_to(self, successor: Self) -> str | None:
        for old in self.sensors:
            new = next((each for each in successor.sensors if _same_sensor(old, each)), None)
            if new is None and old is self.sensors[0]:
                return "Its references come from a different sensor, or another resolution of it."
            if new is None:
                return "It lacks a lens that the active version covers."
            before, after = old.profile.typical_score, new.profile.typical_score
            if after < 0.8 * before:
                return f"Its fingerprint is weaker: references score {after:.0f}, not {before:.0f}."
        return None


def enrolled(store: Store, *, on_damage: Callable[[DamagedArchiveError], object]) -> list[Camera]:
    """The active version of every camera that has a fingerprint."""
    cameras = []
    for entry in store.active("camera"):
        try:
            cameras += [store.load(entry)] if entry.method == "fingerprint" else []
        except DamagedArchiveError as error:
            on_damage(error)
    return [each for each in cameras if isinstance(each, Camera)]


def _same_sensor(first: Sensor, second: Sensor) -> bool:
    size = first.profile.size
    if sorted(size) != sorted(second.profile.size):
        return False
    turns = (1, 3) if size == second.profile.size else (6, 8)
    frames = (Geometry.centred(second.profile.size, turn, size) for turn in turns)
    pattern = first.fingerprint.full()
    return any(Evidence.of(pattern, second.fingerprint.seen(at, size)).score > 6 for at in frames)

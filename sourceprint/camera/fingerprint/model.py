"""An enrolled camera: one sensor, or one for each of a phone's lenses."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from statistics import median
from typing import Self

import numpy as np

from sourceprint.camera.fingerprint import known_models, repeats
from sourceprint.camera.fingerprint.evidence import Evidence
from sourceprint.camera.fingerprint.expected_scores import Condition, State, Strength
from sourceprint.camera.fingerprint.kinship import Kin, Others, Unit, relate
from sourceprint.camera.fingerprint.planes import Fingerprint, oriented
from sourceprint.camera.fingerprint.repeats import Lag
from sourceprint.camera.fingerprint.same_scene import Marks
from sourceprint.camera.residual.denoising import Noise, Pixels, Reading
from sourceprint.core.calibration import Roc
from sourceprint.core.errors import DamagedArchiveError
from sourceprint.core.models import Arrays, Card, Model
from sourceprint.core.records import Record
from sourceprint.media.generations import is_single_frame
from sourceprint.media.metadata import Kind, Lens, Metadata
from sourceprint.media.orientation import TURNS
from sourceprint.media.sizes import Size, turned

WINDOW = 1024  # pixels a side of the fingerprint's centre, which screens many cameras quickly
ENOUGH_REFERENCES = 5  # to hold some out for trials
_LEAST_OVERLAP = 0.5  # of two versions' fingerprints, for one to replace the other unasked
_MOST_KIN = 4  # enrolled sensors that a match is set against


class Profile(Record):
    """What the card records of one sensor. Format 1 lacks the fields that have defaults.

    Attributes:
        references: the names of the files, in the order of their marks.
        model, lenses, encoders: as its original references state them.
        conditions: of its trials, originals first.
        typical_score: of a held-out reference. 0 when none could be held out.
        make, notes: as its references state them. See `Metadata`.
        tried_against: the models of the other cameras in its trials.
        residual: the one that made its calibration, and so the one that reads its probes.
        single_frame: whether its references show a camera that merges no frames.
        purity: the share of the fingerprint's energy that is pattern and not noise.
        repeats: the lags at which the fingerprint repeats.
        kind: of file, that most of its references are.
    """

    size: Size
    references: tuple[str, ...]
    model: str
    lenses: tuple[Lens, ...]
    encoders: tuple[str, ...]
    strength: Strength
    conditions: tuple[Condition, ...]
    typical_score: float
    make: str = ""
    notes: str | None = None
    tried_against: tuple[str, ...] = ()
    residual: Reading = "one-scale"
    single_frame: bool | None = None
    purity: float | None = None
    repeats: tuple[Lag, ...] | None = None
    others: Others | None = None
    kind: Kind = "photo"

    @property
    def known_sharing(self) -> str | None:
        """The name of its pipeline, if all units of that are known to share a pattern."""
        resized = not self.has_originals and self.kind != "video"
        return known_models.known_sharing(self.model, self.size, resized=resized)

    @property
    def has_originals(self) -> bool:
        return bool(self.lenses)

    @property
    def may_merge_frames(self) -> bool:
        known = self.single_frame
        return not (is_single_frame("", self.model) if known is None else known)

    @property
    def is_known_distinct(self) -> bool:
        """Whether units of its model are known to have patterns of their own."""
        return not self.may_merge_frames or known_models.was_told_apart(self.model, self.size)

    def has_optics_of(self, other: Profile) -> bool:
        return any(mine.same_optics(theirs) for mine in self.lenses for theirs in other.lenses)

    def covers(self, meta: Metadata, size: Size) -> bool:
        """Whether an original so described was taken as the references were."""
        same_lens = any(meta.lens.same_framing(lens) for lens in self.lenses)
        return same_lens and sorted(size) == sorted(self.size) and not meta.computed


class Details(Record):
    sensors: tuple[Profile, ...]


def centre(plane: Pixels) -> Pixels:
    """The central window. A half turn of the plane is a half turn of its window."""
    rows, columns = (slice(cut := max(side - WINDOW, 0) // 2, side - cut) for side in plane.shape)
    return np.ascontiguousarray(plane[rows, columns])


def arrays_of(
    index: int, fingerprint: Fingerprint, marks: Marks, others: Kin | None
) -> dict[str, Noise]:
    """What the archive holds for one sensor."""
    assert marks.broad is not None
    planes = {"full": fingerprint.full(), "half": fingerprint.half()}
    planes |= {"window": centre(planes["full"]), "marks": marks.fine, "broad-marks": marks.broad}
    if others and others.relation == "sharing":
        planes |= {
            "others-full": others.fingerprint.full(),
            "others-half": others.fingerprint.half(),
        }
    return {f"{kind}-{index}": plane for kind, plane in planes.items()}


class Sensor:
    """One sensor of a camera. Its large arrays are read when needed, and the last few are kept."""

    def __init__(self, card: Card, arrays: Arrays, index: int, profile: Profile) -> None:
        self.profile = profile
        self._card = card
        self._arrays = arrays
        self._index = index
        self._nearest: tuple[tuple[Sensor, ...], list[tuple[Sensor, Kin]]] = (), []

    @property
    def fingerprint(self) -> Fingerprint:
        return self._planes("")

    @property
    def unit(self) -> Unit:
        profile, purity = self.profile, self.profile.purity
        if purity is None and not profile.typical_score:  # of one scene, which passes for pattern
            purity = 0.5
        elif purity is None:
            # A score is the root of the independent pixels, times the roots of two purities.
            count, alike = len(profile.references), 3 * profile.typical_score**2
            alike /= math.prod(profile.size)
            half = alike * (count - 1) / 2
            purity = min(count * alike / max(math.sqrt(half**2 + count * alike) + half, 1e-9), 1)
        return Unit(self.fingerprint, purity, profile.model)

    @property
    def given_kin(self) -> tuple[Kin, ...]:
        """From the photos given as other cameras' when it was enrolled."""
        others = self.profile.others
        return (others.with_fingerprint(self._planes("others-")),) if others else ()

    @cached_property
    def repeats(self) -> tuple[Lag, ...]:
        stored = self.profile.repeats
        return repeats.lags_in(self.fingerprint.full()) if stored is None else stored

    def nearest(self, others: tuple[Sensor, ...]) -> list[tuple[Sensor, Kin]]:
        """How the likeliest few of these sensors of its size stand to it. The answer is kept."""
        known, found = self._nearest
        if known != others:
            found = []
            for each in sorted(others, key=self._distance) if len(others) > _MOST_KIN else others:
                with suppress(DamagedArchiveError):  # it is reported when it is asked for itself
                    kin = relate(self.unit, each.unit)
                    if kin.relation != "same_sensor":
                        twin = kin.twin and each.profile.has_optics_of(self.profile)
                        # Its archive may be removed while a batch still needs it.
                        held = (
                            kin.fingerprint.held() if kin.relation == "sharing" else kin.fingerprint
                        )
                        found.append((each, kin._replace(twin=twin, fingerprint=held)))
                if len(found) == _MOST_KIN:
                    break
            self._nearest = others, found
        return found

    def _distance(self, other: Sensor) -> tuple[bool, float]:
        """Its own model first, and then by how the central windows agree, either way up."""
        scores = [0.0]
        with suppress(DamagedArchiveError):
            turns = (t for t in TURNS if turned(other.profile.size, t) == self.profile.size)
            scores += [Evidence.of(self.window, oriented(other.window, t)).score for t in turns]
        return other.profile.model != self.profile.model and max(scores) < 4, -max(scores)

    def _planes(self, prefix: str) -> Fingerprint:
        full, half = (partial(_recent, self, prefix + kind) for kind in ("full", "half"))
        return Fingerprint(self.profile.size, full, half)

    @cached_property
    def window(self) -> Noise:
        return self.read("window")

    @cached_property
    def marks(self) -> Marks:
        has_broad = f"broad-marks-{self._index}" in self._arrays
        return Marks(self.read("marks"), self.read("broad-marks") if has_broad else None)

    def read(self, kind: str) -> Noise:
        array = self._arrays[f"{kind}-{self._index}"]
        fits = not kind.endswith("full") or array.shape[::-1] == self.profile.size
        if array.dtype != np.int8 or array.ndim != 2 or not fits:
            raise DamagedArchiveError(f"The fingerprint of “{self._card.name}” is damaged.")
        return array

    def roc(self, state: State | None) -> Roc | None:
        """The trials nearest to `state` among those degraded at least as much.

        An untouched original has no state, and is rated on the references as they came.
        """
        if state is None:
            return self._card.calibration.roc(self.profile.conditions[0].name)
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

    @property
    def is_measured(self) -> bool:
        """Whether it has the references to measure its own rates, and so to be ruled out."""
        main = self.sensors[0].profile
        return len(main.references) >= ENOUGH_REFERENCES and main.kind != "video"

    def kin(self, sensor: Sensor) -> tuple[Kin, ...]:
        """The other units that one of its sensors can be set against: given, and enrolled."""
        return sensor.given_kin + tuple(kin for _, kin in self._enrolled_kin(sensor))

    def relatives(self) -> Sequence[Model]:
        kin = {other for each in self.sensors for other, _ in self._enrolled_kin(each)}
        return [each for each in self._fellows() if kin.intersection(each.sensors)]

    def _fellows(self) -> list[Camera]:
        cameras = (each for each in self.neighbours() if isinstance(each, Camera))
        return [each for each in cameras if each.card.name != self.card.name]

    def _enrolled_kin(self, sensor: Sensor) -> list[tuple[Sensor, Kin]]:
        size = sorted(sensor.profile.size)
        others = (other for camera in self._fellows() for other in camera.sensors)
        return sensor.nearest(tuple(each for each in others if sorted(each.profile.size) == size))

    def objection_to(self, successor: Self) -> str | None:
        for old in self.sensors:
            new = next((each for each in successor.sensors if _same_sensor(old, each)), None)
            if new is None and old is self.sensors[0]:
                return "Its references come from a different sensor, or another resolution of it."
            if new is None:
                return "It lacks a lens that the active version covers."
            before, after = old.profile.typical_score, new.profile.typical_score
            if before and not after:
                return "It has too few references, or scenes, to measure its own rates."
            if after < 0.8 * before and old.profile.residual == new.profile.residual:
                return f"Its fingerprint is weaker: references score {after:.0f}, not {before:.0f}."
        return None


def _same_sensor(first: Sensor, second: Sensor) -> bool:
    if sorted(first.profile.size) != sorted(second.profile.size):
        return False
    kin = relate(first.unit, second.unit)
    return kin.relation in ("same_sensor", "sharing") and kin.overlap > _LEAST_OVERLAP

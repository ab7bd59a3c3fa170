"""Measuring a sensor's own error rates, while its references are still at hand."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from sourceprint.camera.fingerprint.evidence import Evidence
from sourceprint.camera.fingerprint.expected_scores import QUALITIES, Condition, Strength
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.planes import Fingerprint, oriented
from sourceprint.camera.residual import denoising
from sourceprint.camera.residual.denoising import Noise
from sourceprint.camera.residual.probe import Probe, shrunk
from sourceprint.core.calibration import Kind, Trial
from sourceprint.media.pictures import Grey
from sourceprint.media.sizes import Size, scaled, size_of

_SHRUNK_TO = (640, 1600)  # pixels: a thumbnail, and what messengers send
_CROPPED_TO = 1408  # pixels: a crop at full resolution


class Copy(NamedTuple):
    """A part of the frame at some size, and the conditions tried on it."""

    geometry: Geometry
    size: Size
    conditions: list[Condition]


@dataclass
class Measurement:
    """One photo's trials, and its strength in each condition when it is genuine."""

    trials: list[Trial]
    strengths: dict[str, float]


class Plan:
    """The conditions in which a sensor is tried. `label` tells a further lens's from the first."""

    def __init__(self, sensor: Size, quality: float, label: str) -> None:
        self._label = label
        self._quality = quality
        whole = Geometry.centred(sensor, 1, sensor)
        self.original = Condition(name=f"{label}originals", scale=1, quality=quality - 5, area=1)
        self._originals = Copy(whole, sensor, [self.original])
        self._copies = [
            self._copy(whole, scaled(sensor, longest), f"shrunk to {longest} px")
            for longest in _SHRUNK_TO
            if longest < 0.9 * max(sensor)
        ]
        width, height = scaled(sensor, min(_CROPPED_TO, 0.6 * max(sensor)))
        crop = Geometry(
            sensor, 1, (sensor[0] - width) // 2, (sensor[1] - height) // 2, width, height
        )
        self._copies.append(self._copy(crop, (width, height), f"cropped to {crop.area:.0%}"))
        self._quarters = {
            each.name: each.model_copy(
                update={"name": f"{each.name}, a quarter of it", "area": 0.25}
            )
            for copy in self._copies[:-1]
            for each in copy.conditions
        }

    @property
    def conditions(self) -> tuple[Condition, ...]:
        whole = (each for copy in self._copies for each in copy.conditions)
        return self.original, *whole, *self._quarters.values()

    def patterns(self, fingerprint: Fingerprint) -> list[Noise]:
        """The fingerprint as each copy shows it, whatever size of sensor it came from."""
        copies = (self._originals, *self._copies)
        if fingerprint.size != self._originals.size:
            cut = Geometry(fingerprint.size, 1, 0, 0, *self._originals.size)
            fingerprint = Fingerprint.of(fingerprint.seen(cut, self._originals.size))
        return [fingerprint.seen(copy.geometry, copy.size) for copy in copies]

    def run(
        self,
        photo: str,
        probe: Probe,
        against: Sequence[tuple[Kind, list[Noise]]],
        own_share: float = 1,
    ) -> Measurement:
        """Score a photo of the sensor's size, in every condition, against each set of patterns.

        Args:
            own_share: of its genuine scores, once a repeating pattern is discounted.
        """
        measurement = Measurement([], {})
        for index, condition, noise in self._residuals(probe):
            for kind, patterns in against:
                found = Evidence.of(noise, patterns[index])
                if kind == "genuine":
                    found = replace(found, sums=found.sums * own_share)
                    measurement.strengths[condition.name] = found.strength
                measurement.trials += self._trials(photo, kind, condition, found)
        return measurement

    def strength(self, measurements: Sequence[Measurement], iso: float | None) -> Strength:
        def typical(condition: Condition) -> float:
            found = [each.strengths[condition.name] for each in measurements if each.strengths]
            return max(float(np.median(found)), 0) if len(found) >= 3 else 0

        return Strength(
            original=typical(self.original),
            quality=self._quality,
            iso=iso,
            scales=tuple(copy.conditions[0].scale for copy in self._copies),
            copies=tuple(tuple(map(typical, copy.conditions)) for copy in self._copies),
        )

    def _copy(self, geometry: Geometry, size: Size, edit: str) -> Copy:
        conditions = [
            Condition(
                name=f"{self._label}{edit}, JPEG {quality}",
                scale=max(size) / geometry.longest,
                quality=quality,
                area=geometry.area,
            )
            for quality in QUALITIES
        ]
        return Copy(geometry, size, conditions)

    def _residuals(self, probe: Probe) -> Iterator[tuple[int, Condition, Noise]]:
        yield 0, self.original, probe.quick
        for index, (geometry, size, conditions) in enumerate(self._copies, start=1):
            left, top, right, bottom = map(int, geometry.on_sensor)
            image = Image.fromarray(shrunk(probe.luma[top:bottom, left:right], size))
            for condition in conditions:
                image.save(file := io.BytesIO(), "JPEG", quality=int(condition.quality))
                yield index, condition, denoising.careful(np.asarray(Image.open(file)))

    def _trials(self, photo: str, kind: Kind, condition: Condition, found: Evidence) -> list[Trial]:
        scores = [(condition, found.score)]
        if quarter := self._quarters.get(condition.name):
            lower, right = (2 * np.arange(count) // count for count in found.sums.shape)
            corner = np.add.outer(2 * lower, right)
            scores += [(quarter, found.within(corner == each).score) for each in range(4)]
        return [
            Trial(photo=photo, kind=kind, condition=each.name, score=round(score, 2))
            for each, score in scores
        ]


def misaligned(patterns: list[Noise]) -> list[list[Noise]]:
    """Surrogates for another camera: the fingerprint mirrored, each way."""
    return [[oriented(pattern, mirror) for pattern in patterns] for mirror in (2, 4)]


def on_sensor(luma: Grey, sensor: Size) -> Grey:
    """Another camera's photo on this sensor's pixels: cut or mirrored out, never resampled."""
    if (luma.shape[1] >= luma.shape[0]) != (sensor[0] >= sensor[1]):
        luma = np.rot90(luma)
    width, height = size_of(luma)
    padded = np.pad(
        luma, ((0, max(sensor[1] - height, 0)), (0, max(sensor[0] - width, 0))), "reflect"
    )
    return np.ascontiguousarray(padded[: sensor[1], : sensor[0]])

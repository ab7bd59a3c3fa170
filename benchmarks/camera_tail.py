"""Counting how often other cameras' photos score high, beside what the thresholds assume."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from sourceprint.camera.decide import shared_patterns
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.model import Sensor
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.residual.denoising import Noise
from sourceprint.camera.residual.probe import Probe
from sourceprint.camera.search.stages import WHOLE_FRAME
from sourceprint.camera.search.state import Search
from sourceprint.core.parallel import cores, in_order
from sourceprint.media.pictures import Picture
from sourceprint.media.sizes import Size

from .camera_checks import Cameras, Check, Lines, share
from .devices import Device
from .edits import shrunk

_SIZES = (640, 1080, 1600)  # pixels, at JPEG 80
_LABELS = (*(f"{each} px" for each in _SIZES), "full size")
_CHANCES = (1e-2, 1e-3, 1e-4, 1e-5)


class _Trial(NamedTuple):
    """One photo against one camera. Each way up has a score, which passes each level or not."""

    size: str
    twin: bool
    scores: list[float]
    passes: list[list[bool]]
    matched: bool


@dataclass(frozen=True)
class _Kept(Fingerprint):
    """Most photos have one of a few sizes, at which it is resampled once."""

    planes: dict[tuple[Geometry, Size], Noise] = field(default_factory=dict)

    def seen(self, geometry: Geometry, size: Size) -> Noise:
        if (geometry, size) not in self.planes:
            self.planes[geometry, size] = super().seen(geometry, size)
        return self.planes[geometry, size]


def tail(cameras: Cameras, devices: list[Device], every: int) -> Lines:
    """Every probe against every other camera at the whole-frame stage, both ways up.

    Each goes at three small sizes, and at full size where the sensor is of that size too. Cameras
    whose pipeline is known to share a pattern give no match alone, and are left out.
    """
    cameras = {d: c for d, c in cameras.items() if not c.sensors[0].profile.known_sharing}
    files = [(device, path) for device in devices for path in device.files("probe")][::every]
    copies = list(in_order(_copies, files, cores()))

    def against(device: Device) -> list[_Trial]:
        sensor = cameras[device].sensors[0]
        whole = sensor.fingerprint
        kept = _Kept(whole.size, cache(whole.full), cache(whole.half))
        trials = []
        for (owner, _), probes in zip(files, copies, strict=True):
            alike = sorted(probes[-1].size) == sorted(whole.size)
            for label, probe in zip(_LABELS, probes, strict=True):
                if owner != device and (alike or label != _LABELS[-1]):
                    hits = list(WHOLE_FRAME.hits(Search(probe, kept)))
                    trials.append(_trial(label, owner.is_twin_of(device), hits, sensor))
        return trials

    trials = [each for found in in_order(against, cameras, cores()) for each in found]
    groups = {label: [each for each in trials if each.size == label] for label in _LABELS}
    groups |= {"twins": [each for each in trials if each.twin], "all": trials}
    for label, group in groups.items():
        if scores := [score for each in group for score in each.scores]:
            spread = f"mean {np.mean(scores):.2f}, deviation {np.std(scores):.2f}"
            yield label, f"{len(scores)} scores: {spread}, highest {max(scores):.2f}"
            passed = np.sum([passes for each in group for passes in each.passes], axis=0)
            for chance, count in zip(_CHANCES, passed, strict=True):
                yield (
                    f"{label}: past the {chance:g} level",
                    f"{count}; {chance * len(scores):.2g} modelled",
                )
            yield f"{label}: false matches", share([each.matched for each in group])


def _copies(file: tuple[Device, Path]) -> list[Probe]:
    picture = Picture.read(file[1])
    image = Image.fromarray(picture.stored_rgb())
    small = [Picture(shrunk(image, longest, 80).data) for longest in _SIZES]
    return [Probe(each.stored_luma()) for each in (*small, picture)]


def _trial(size: str, twin: bool, hits: list[Hit], sensor: Sensor) -> _Trial:
    """A repeating pattern is discounted, as it would be, wherever that could matter."""
    trial = _Trial(size, twin, [], [], matched=False)
    for hit in hits:
        evidence, scale = hit.evidence, max(hit.measured) / hit.geometry.longest
        discount = (
            shared_patterns.discount(hit, sensor.repeats)
            if hit.found
            else shared_patterns.Discount()
        )
        beyond = evidence.score - sum(discount)
        trial.scores.append(evidence.score - discount.shared)
        trial.passes.append([beyond > evidence.threshold(each, scale) for each in _CHANCES])
        trial = trial._replace(matched=trial.matched or (hit.found and beyond > hit.threshold))
    return trial


CHECKS: dict[str, Check] = {"tail": tail}

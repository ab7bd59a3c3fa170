"""One probe's search on one sensor: what every stage is given, and how it measures."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.residual.denoising import LATEST, Reading
from sourceprint.camera.residual.probe import Probe
from sourceprint.core.progress import Progress, silent
from sourceprint.media.sizes import Size

FALSE_MATCH = 1e-5  # the budget of one check
_HINT = 0.1  # stands in for the budget, where a search need only raise a doubt


class Situation(NamedTuple):
    """What a file's own signs say may have happened to it.

    Attributes:
        other_camera: it is an original of another make or model.
        copy: it may have been edited in any way. Otherwise only a camera zoomed or bent it.
        same_optics: it was taken through the references' lens, or names their model.
        new_focal_length: no reference was taken at it, and a camera may bend each its own way.
        new_mode: no reference was taken at its size, zoom and mode.
        accusing: unless something is found, it will be called a mismatch.
        raw: it, or the references, are raw files, which show a little more of the sensor.
    """

    other_camera: bool = False
    copy: bool = False
    same_optics: bool = True
    new_focal_length: bool = False
    new_mode: bool = False
    accusing: bool = False
    raw: bool = False


@dataclass
class Search:
    """
    Attributes:
        budget: the chance of a false match, for all stages together.
        previous: the hits of the last stage that had any.
        expected: what a genuine photo would score in place of a hit, where that is known.
    """

    probe: Probe
    fingerprint: Fingerprint
    situation: Situation = field(default_factory=Situation)
    budget: float = FALSE_MATCH
    deadline: float | None = None
    reading: Reading = LATEST
    previous: list[Hit] = field(default_factory=list)
    cut_short: bool = False
    expected: Callable[[Hit], float] = lambda _: math.inf
    progress: Progress = silent

    @property
    def sensor(self) -> Size:
        return self.fingerprint.size

    def upright(self, probe: Probe) -> list[int]:
        """The two turns that keep the frame's longer side along the probe's."""
        along = (probe.size[0] >= probe.size[1]) == (self.sensor[0] >= self.sensor[1])
        return [1, 3] if along else [6, 8]

    def measure(
        self, probe: Probe, geometry: Geometry, chance: float, longest: float = math.inf
    ) -> Hit:
        """By the careful residual. `longest` caps the work."""
        residual = probe.careful(min(longest, geometry.longest), self.reading)
        return Hit(probe, self.fingerprint, geometry, residual, chance)

    def out_of_time(self) -> bool:
        self.cut_short = self.deadline is not None and time.monotonic() > self.deadline
        return self.cut_short


def hint_level(hit: Hit) -> float:
    """A score that another camera reaches once in some 300 searches like the hit's."""
    return hit.evidence.threshold(min(hit.chance * _HINT / FALSE_MATCH, 1e-4), scale=0)

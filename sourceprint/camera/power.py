"""What a genuine photo should score, and so whether a low score means anything."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, stdtrit

from sourceprint.camera.search import Hit
from sourceprint.records import Record

FALSE_ACCUSATION = 1 / 500
SHOULD_HAVE_SHOWN = 1 / 20  # the chance of so low a score under which a copy "should have" matched
QUALITIES = (45, 70, 90)

# Genuine scores over expected ones, in 4,000 equally likely steps. Their logarithm has the spread
# seen on real cameras, and a heavier tail, for the night modes and denoisers not seen yet.
_RATIOS = np.exp(-0.15 + 0.42 * stdtrit(6, (np.arange(4000) + 0.5) / 4000))


class Condition(Record):
    """A state that held-out references were put in. `area` is the share of the frame left."""

    name: str
    scale: float
    quality: float
    area: float


class State(NamedTuple):
    """A probe's own degradation, in a condition's terms."""

    scale: float
    quality: float
    area: float

    def no_worse_than(self, condition: Condition) -> bool:
        return (
            condition.scale <= self.scale * 1.02
            and condition.quality <= self.quality + 1
            and condition.area <= self.area * 1.02
        )


class Strength(Record):
    """`Evidence.strength` of held-out references.

    Attributes:
        original: as they came, by the quick residual.
        quality: their JPEG quality.
        copies: by the careful residual, for each of `scales` (rising) and each of `QUALITIES`.
    """

    original: float
    quality: float
    scales: tuple[float, ...]
    copies: tuple[tuple[float, ...], ...]

    def expected(self, hit: Hit, quality: float) -> float:
        """The strength of a genuine photo of this quality, measured as `hit` was."""
        scale = max(hit.measured) / hit.geometry.longest
        if max(hit.measured) < max(hit.probe.size):  # shrinking it hid some of the compression
            quality = 100 - (100 - quality) * max(hit.measured) / max(hit.probe.size)
        if not hit.quick:
            return self._of_copy(scale, quality)
        usual = self._of_copy(1, self.quality)
        return self.original * (min(self._of_copy(1, quality) / usual, 1) if usual else 1)

    def _of_copy(self, scale: float, quality: float) -> float:
        by_scale = [np.interp(quality, (0, *QUALITIES), (0, *row)) for row in self.copies]
        return float(np.interp(scale, (self.scales[0] / 2, *self.scales), (0, *by_scale)))


def chance_so_low(score: float, expected: float) -> float:
    """How often a genuine photo, for which `expected` was predicted, scores this or less.

    A negative score is only noise, and is no more telling than 0.
    """
    return float(ndtr(max(score, 0) - expected * _RATIOS).mean())

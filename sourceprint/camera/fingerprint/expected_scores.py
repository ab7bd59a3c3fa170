"""What a genuine photo should score, and so whether a low score means anything."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, stdtrit

from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.core.records import Record
from sourceprint.media.metadata import Metadata

FALSE_ACCUSATION = 1 / 500
SHOULD_HAVE_SHOWN = 2 / 3  # the share of genuine copies like it that would have matched
_UNSEEN = 3  # a score that can hide among a merged photo's echoes
_DISGUISED = 1 / 20  # the share of seeming originals taken to be turned, or zoomed with no tag
# The score that those searches take for a hint, and the share of a score that reaches them.
_TURN_HINT, _TURN_KEEPS = 6, 0.8
_ZOOM_HINT, _ZOOM_KEEPS = 5, 0.4
QUALITIES = (45, 70, 90)

# Genuine scores over expected ones, in 4,000 equally likely steps. Their logarithm has the spread
# seen on real cameras, and a heavier tail, for the night modes and denoisers not seen yet.
_RATIOS = np.exp(-0.3 + 0.55 * stdtrit(8, (np.arange(4000) + 0.5) / 4000))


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
        iso: the highest sensitivity among them, where stated.
        copies: by the careful residual, for each of `scales` (rising) and each of `QUALITIES`.
    """

    original: float
    quality: float
    iso: float | None
    scales: tuple[float, ...]
    copies: tuple[tuple[float, ...], ...]

    def expected(self, hit: Hit, meta: Metadata) -> float:
        """The strength of a genuine photo so taken and saved, measured as `hit` was."""
        # Cameras denoise harder as the light fails, and the pattern goes with the noise.
        denoising = min(self.iso / meta.iso, 1) ** 0.7 if self.iso and meta.iso else 1
        return float(denoising * self._as_saved(hit, meta.quality))

    def _as_saved(self, hit: Hit, quality: float) -> float:
        shrinking = max(hit.measured) / max(hit.probe.size)
        quality = 100 - (100 - quality) * shrinking  # measuring a smaller copy hides compression
        if not hit.quick:
            return self._of_copy(max(hit.measured) / hit.geometry.longest, quality)
        usual = self._of_copy(1, self.quality)
        measured = self._of_copy(1, quality) / usual if usual else 1
        # Smooth references understate what compression costs a scene, hence this second bound.
        coarser = max(100 - quality, 5) / max(100 - self.quality, 5)
        return self.original * min(measured, math.pow(coarser, -0.5), 1)

    def _of_copy(self, scale: float, quality: float) -> float:
        by_scale = [np.interp(quality, (0, *QUALITIES), (0, *row)) for row in self.copies]
        return float(np.interp(scale, (self.scales[0] / 2, *self.scales), (0, *by_scale)))


def chance_so_low(score: float, expected: float) -> float:
    """How often a genuine photo, for which `expected` was predicted, scores this or less.

    A negative score is only noise, and is no more telling than 0.
    """
    return float(ndtr(max(score, 0) - expected * _RATIOS).mean())


def rules_out(score: float, expected: float, *, merged: bool) -> bool:
    """Whether a genuine photo would almost never score this low.

    Args:
        merged: whether it may be merged from frames, whose faint echoes no search can find.
    """
    return chance_so_low(max(score, _UNSEEN * merged), expected) < FALSE_ACCUSATION


def search_would_tell(expected: float, *, states_zoom: bool) -> bool:
    """Whether a genuine photo would have raised a doubt, had it been turned or zoomed unsaid."""
    hint, kept = (_TURN_HINT, _TURN_KEEPS) if states_zoom else (_ZOOM_HINT, _ZOOM_KEEPS)
    return chance_so_low(hint, kept * expected) < FALSE_ACCUSATION / _DISGUISED

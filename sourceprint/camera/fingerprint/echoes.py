"""Finding the warps through which a picture shows a fingerprint, and what finding them cost.

A phone merges several frames, each moved to line up the scene, so the pattern can lie in a photo
several times. Every warp has a share of one error budget, and plainer ones have more.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from sourceprint.camera.fingerprint.tiles import Tiles
from sourceprint.camera.fingerprint.warp import FREE, RADIAL, RIGID, Warp, corner_of
from sourceprint.camera.residual.denoising import Noise, to_noise
from sourceprint.media.sizes import Size

_MOST = 6
_PROPOSALS = 10
_BARREL = 0.05  # the most that lens correction moves a corner, as a share of its distance
_KINDS = (RIGID, RADIAL, FREE)

# Warps that differ by under a third of a pixel, on average over the picture, count as one. These
# are the pixels by which each coefficient then moves a corner.
_STEPS = np.array([1, 1.7, 3, 1.7, 2.4, 2.4, 2.4, 3, 3, 3]) / 3
_STEP_TOTAL = 6.2  # of 1 / (1 + |steps| / 3)² over every whole number of steps
_WEIGHT = math.log(16)  # the cost of choosing a further echo's weight
_DEAREST = 650  # the cost beyond which a chance is too small for a float
_TAIL = 1.25  # how much heavier than the normal's a score's tail is taken to be


class Echo(NamedTuple):
    """`cost` is the negative logarithm of the warp's share of the budget."""

    warp: Warp
    score: float
    cost: float

    @property
    def worth(self) -> float:
        """Above 0 when it adds more to a squared score than to a squared threshold."""
        return max(self.score, 0) ** 2 - 2 * _TAIL * (self.cost + _WEIGHT)


def find(residual: Noise, pattern: Noise) -> tuple[Echo, ...]:
    """The echoes that are worth their cost, best first. Two planes of one size go in."""
    tiles = Tiles(residual, pattern)
    barrelled = tiles.barrelled(_BARREL * corner_of(tiles.size))
    proposals = [Warp(), *tiles.rigid(_PROPOSALS), barrelled]
    candidates = [(Warp(), 0)] + [
        fit for each in proposals if tiles.score(each) > 3.5 for fit in _fits(tiles, each)
    ]
    found: list[Echo] = []
    while len(found) < _MOST:
        best = max((_echo(tiles, *each) for each in candidates), key=lambda echo: echo.worth)
        if best.worth <= 0:
            break
        tiles.blank(best.warp)
        found.append(best)
    if found and abs(found[0].warp.pixels(tiles.size)[RADIAL - 1]) > tiles.reach / 4:
        return (_followed(found[0], residual, pattern), *found[1:])
    return tuple(found)


def chance(echoes: Sequence[Echo]) -> float:
    """The share of the budget that belongs to these echoes together."""
    cost = sum(each.cost + _WEIGHT for each in echoes) - _WEIGHT
    return math.exp(-min(cost, _DEAREST))


def gathered(residual: Noise, echoes: Sequence[Echo]) -> Noise:
    """The residual with every echo laid back on the sensor, each weighted by its score."""
    if len(echoes) < 2:
        return echoes[0].warp.undone(residual) if echoes else residual
    total = np.zeros(residual.shape, np.int16)
    for echo in echoes:
        weight = 16 * echo.score / together(echoes)
        cv2.addWeighted(total, 1, echo.warp.undone(residual), weight, 0, total, cv2.CV_16S)
    return to_noise(total, 1 / 16)


def together(echoes: Sequence[Echo]) -> float:
    """The score of their weighted sum."""
    return math.hypot(*(each.score for each in echoes))


def _fits(tiles: Tiles, warp: Warp) -> list[tuple[Warp, int]]:
    """The warp fitted with more and more freedom, each time with the terms that it then has."""
    fits = []
    for count in _KINDS:
        if count >= len(warp.coefficients):
            warp = tiles.fitted(warp, count)
            fits.append((warp, count))
    return fits


def _echo(tiles: Tiles, warp: Warp, count: int) -> Echo:
    return Echo(warp, tiles.score(warp), _cost(warp, count, tiles.size))


def _cost(warp: Warp, count: int, size: Size) -> float:
    """Half of the budget goes to further echoes, and half of the rest to no warp at all."""
    if not count:
        return math.log(4)
    steps = warp.pixels(size, count) / _STEPS[:count]
    each = np.log(_STEP_TOTAL) + 2 * np.log1p(np.abs([steps.real, steps.imag]) / 3)
    return math.log(4 * len(_KINDS)) + float(each.sum())


def _followed(echo: Echo, residual: Noise, pattern: Noise) -> Echo:
    """A barrel smears the outer tiles, or moves them out of reach, until most of it is undone."""
    for _ in range(3):
        tiles = Tiles(echo.warp.undone(residual), pattern)
        fits = _fits(tiles, tiles.barrelled(tiles.reach / 2))
        further = [
            Echo(warp := echo.warp + fit, tiles.score(fit), _cost(warp, count, tiles.size))
            for fit, count in fits
            if count >= len(echo.warp.coefficients)
        ]
        before, echo = echo, max([echo, *further], key=lambda each: each.worth)
        if echo.score < 1.05 * before.score:
            break
    return echo

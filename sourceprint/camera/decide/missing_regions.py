"""Finding the parts of a matched photo that should carry the fingerprint and do not."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.fingerprint import echoes
from sourceprint.camera.fingerprint.evidence import CELL, Cells, Evidence, z_scores
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.residual import denoising
from sourceprint.camera.residual.denoising import LATEST
from sourceprint.media.sizes import averaged, size_of

Mask = NDArray[np.bool_]


class _Test(NamedTuple):
    """How far a residual can be trusted.

    Attributes:
        caution: the power of `clarity` by which a cell's expected score is discounted.
        spread: of a square's score, as a share of what its surroundings predict.
        sure, likely: logarithms of the odds that a square is foreign.
    """

    caution: float
    spread: float
    sure: float
    likely: float


# The careful residual's variance already says how much of a camera's pattern each cell can show.
_QUICK = _Test(caution=1, spread=0.16, sure=11, likely=5)
_CAREFUL = _Test(caution=0, spread=0.2, sure=6.5, likely=4)
_MERGED = _Test(caution=0.25, spread=0.25, sure=6.5, likely=4)  # the least, on a phone
_FAINT = 3  # the score at which such a phone's region holds the pattern, however little
_SQUARES = (5, 8, 12, 20)  # cells a side
_DOUBT = 4.5  # log odds from the quick residual that earn a careful look
_WINDOW = 20  # cells a side, of that look


def clarity(hit: Hit) -> Cells:
    """From 0 to 1 for each cell: low where the picture is too dark, bright or busy to tell."""
    variances = hit.evidence.variances
    lines = hit.probe.luma[:: max(8 * len(hit.probe.luma) // hit.measured[1], 1)]
    lines = np.ascontiguousarray(lines[: len(lines) // 4 * 4 or None])
    steps = np.minimum(cv2.absdiff(lines, np.roll(lines, 1, axis=1)), 12).astype(np.float32)
    grid = -(-hit.measured[0] // CELL), -(-hit.measured[1] // CELL)
    brightness, texture = (averaged(each, grid) for each in (lines, steps))
    usual = np.average(texture, weights=variances + 1)
    calm = np.minimum(usual / np.maximum(texture, 0.1), 1)
    return np.asarray(calm * np.interp(brightness, (10, 60, 225, 250), (0, 1, 1, 0)))


def missing_cells(hit: Hit, clear: Cells, *, uneven: bool) -> Mask:
    """The cells of a matched photo that lack the fingerprint, under every nearby warp.

    Args:
        uneven: whether the camera may denoise some subjects far harder than others.
    """
    found = _lacking(hit, clear)
    if not found.any():
        return found
    plain = (
        replace(hit, residual=hit.probe.careful(reading=LATEST), quick=False) if hit.quick else hit
    )
    whole = plain if hit.echoes else plain.echoed(hit.chance) or plain
    if whole is not plain:
        found = _lacking(whole, clear)
    if uneven and found.any():
        spread = max(_MERGED.spread, _unevenness(whole.evidence, found))
        found, _ = _tested(whole.evidence, clear, _MERGED._replace(spread=spread))
    count, labels = cv2.connectedComponents(found.astype(np.uint8))
    for region in (labels == each for each in range(1, count)):
        inner = cv2.erode(region.astype(np.uint8), np.ones((3, 3))) > 0
        faint = uneven and whole.evidence.within(inner).score > _FAINT
        if faint or _is_displaced(plain, region):
            found &= ~region
    return found


def _unevenness(evidence: Evidence, doubted: Mask) -> float:
    """How much the pattern's strength varies among the other squares, as a share of its mean."""
    rest = evidence.within(~doubted)
    sums, variances = (_totals(cells, _SQUARES[1]) for cells in (rest.sums, rest.variances))
    due = np.sqrt(variances.clip(0)) * rest.strength
    beyond_noise = np.square(z_scores(sums, variances) - due) - (variances > 1)
    return float(np.sqrt(max(beyond_noise.sum(), 0) / max(np.square(due).sum(), 1)))


def _is_displaced(hit: Hit, region: Mask) -> bool:
    """Whether the fingerprint lies in a region under a warp of the region's own."""
    left, top, width, height = cv2.boundingRect(region.astype(np.uint8))
    box = np.s_[top * CELL : (top + height) * CELL, left * CELL : (left + width) * CELL]
    inside = region.repeat(CELL, axis=0).repeat(CELL, axis=1)[box]
    noise = hit.residual[box]
    found = echoes.find(noise * inside[: len(noise), : noise.shape[1]], hit.pattern[box])
    # In place, it shows wherever an outline takes in some of its genuine surroundings.
    return any(np.abs(each.warp.pixels(size_of(noise))).max() > 1 for each in found)


def _lacking(hit: Hit, clear: Cells) -> Mask:
    """The cells that lack the fingerprint as the hit has it.

    The careful residual is the better judge, and too slow for the whole of every original. So it
    is taken only around the place that the quick one doubts most.
    """
    found, _ = _tested(hit.evidence, clear, _QUICK if hit.quick else _CAREFUL)
    if found.any() or not hit.quick:
        return found
    _, odds = _tested(hit.evidence, clear, _CAREFUL)
    if odds.max() > _DOUBT:
        centre = np.array(np.unravel_index(odds.argmax(), odds.shape))
        top, left = np.minimum(centre - _WINDOW // 2, np.subtract(odds.shape, _WINDOW)).clip(0)
        cells = np.s_[top : top + _WINDOW, left : left + _WINDOW]
        pixels = np.s_[top * CELL : (top + _WINDOW) * CELL, left * CELL : (left + _WINDOW) * CELL]
        noise = denoising.careful(np.ascontiguousarray(hit.probe.luma[pixels]))
        evidence = Evidence.of(noise, hit.pattern[pixels])
        found[cells], _ = _tested(evidence, clear[cells], _CAREFUL)
    return found


def _tested(evidence: Evidence, clear: Cells, test: _Test) -> tuple[Mask, Cells]:
    """Cells in squares that fit "no fingerprint" far better than "as much as the rest".

    A sensor's pattern is stronger in some parts than others, so a region must fall short of its
    own surroundings somewhere. From there it extends as far as the fingerprint stays missing.
    Also returns the highest log odds of a square about each cell.
    """
    weight = clear**test.caution * (clear > 0)
    due = evidence.variances * weight
    due *= max(evidence.sums.sum(), 0) / max(due.sum(), 1)
    weighted = evidence.sums * weight, evidence.variances * weight**2, due * weight
    sure, likely = np.zeros((2, *clear.shape), bool)
    highest = np.zeros(clear.shape)
    for side in _SQUARES:
        sums, variances, means = (_totals(cells, side) for cells in weighted)
        prior = 0.8 * side**2 * due.mean() + 1  # a tenth of the surroundings' weight
        around = (_totals(weighted[0], 3 * side) - sums + prior) / (
            _totals(weighted[2], 3 * side) - means + prior
        )
        score, expected = np.maximum(z_scores(sums, variances), -1), z_scores(means, variances)
        odds = _odds(score, expected * around.clip(0, 1.15), test.spread)
        highest = np.maximum(highest, odds)
        # A larger square adds nothing where a smaller one has already placed the region.
        new = _totals(sure.astype(np.float64), side) < 1
        sure |= _covered(new & (odds > test.sure), side)
        if side == _SQUARES[0]:
            likely = _covered(_odds(score, expected, test.spread) > test.likely, side)
    _, regions = cv2.connectedComponents((sure | likely).astype(np.uint8))
    return np.isin(regions, regions[sure]), highest


def _odds(score: Cells, expected: Cells, spread: float) -> Cells:
    variance = 1 + (spread * expected) ** 2
    odds = ((expected - score) ** 2 / variance + np.log(variance) - score**2) / 2
    return np.asarray(np.where(score < np.minimum(expected / 4, 2), odds, 0))


def _totals(cells: Cells, side: int) -> Cells:
    summed = cv2.boxFilter(cells, -1, (side, side), normalize=False, borderType=cv2.BORDER_CONSTANT)
    return np.asarray(summed)


def _covered(centres: Mask, side: int) -> Mask:
    corner = (side - 1) // 2
    return cv2.dilate(centres.astype(np.uint8), np.ones((side, side)), anchor=(corner, corner)) > 0

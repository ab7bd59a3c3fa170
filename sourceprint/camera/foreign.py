"""Finding the parts of a matched photo that should carry the fingerprint and do not."""

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.evidence import CELL, Cells, Evidence, z_scores
from sourceprint.camera.search import Hit

Mask = NDArray[np.bool_]

_SQUARES = (5, 8, 12, 20)  # cells a side
_LOCAL_SPREAD = 0.16  # of a square's score, around what its surroundings predict
_SURE, _LIKELY = 9.5, 5  # logarithms of the odds that a square is foreign


def clarity(hit: Hit) -> Cells:
    """From 0 to 1 for each cell: low where the picture is too dark, bright or busy to tell."""
    variances = hit.evidence.variances
    lines = hit.probe.luma[:: max(8 * len(hit.probe.luma) // hit.measured[1], 1)]
    steps = np.minimum(cv2.absdiff(lines[:, 1:], lines[:, :-1]), 12).astype(np.float32)
    grid = -(-hit.measured[0] // CELL), -(-hit.measured[1] // CELL)
    brightness, texture = (
        cv2.resize(each, grid, interpolation=cv2.INTER_AREA) for each in (lines, steps)
    )
    usual = np.average(texture, weights=variances + 1)
    calm = np.minimum(usual / np.maximum(texture, 0.1), 1)
    return np.asarray(calm * np.interp(brightness, (10, 60, 225, 250), (0, 1, 1, 0)))


def foreign_cells(evidence: Evidence, clear: Cells) -> Mask:
    """Cells in squares that fit "no fingerprint" far better than "as much as the rest".

    A sensor's pattern is stronger in some parts than others, so a region must fall short of its
    own surroundings somewhere. From there it extends as far as the fingerprint stays missing.
    """
    due = evidence.variances * clear
    due *= evidence.sums.sum() / max(due.sum(), 1)
    weighted = evidence.sums * clear, evidence.variances * clear**2, due * clear
    sure, likely = np.zeros((2, *clear.shape), bool)
    for side in _SQUARES:
        sums, variances, means = (_totals(cells, side) for cells in weighted)
        prior = 0.8 * side**2 * due.mean() + 1  # a tenth of the surroundings' weight
        around = (_totals(weighted[0], 3 * side) - sums + prior) / (
            _totals(weighted[2], 3 * side) - means + prior
        )
        score, expected = np.maximum(z_scores(sums, variances), -1), z_scores(means, variances)
        # A larger square adds nothing where a smaller one has already placed the region.
        new = _totals(sure.astype(np.float64), side) < 1
        sure |= _covered(new & (_odds(score, expected * around.clip(0, 1.15)) > _SURE), side)
        if side == _SQUARES[0]:
            likely = _covered(_odds(score, expected) > _LIKELY, side)
    _, regions = cv2.connectedComponents((sure | likely).astype(np.uint8))
    return np.isin(regions, regions[sure])


def _odds(score: Cells, expected: Cells) -> Cells:
    spread = 1 + (_LOCAL_SPREAD * expected) ** 2
    odds = ((expected - score) ** 2 / spread + np.log(spread) - score**2) / 2
    return np.where(score < np.minimum(expected / 5, 2), odds, 0)


def _totals(cells: Cells, side: int) -> Cells:
    summed = cv2.boxFilter(cells, -1, (side, side), normalize=False, borderType=cv2.BORDER_CONSTANT)
    return np.asarray(summed)


def _covered(centres: Mask, side: int) -> Mask:
    corner = (side - 1) // 2
    return cv2.dilate(centres.astype(np.uint8), np.ones((side, side)), anchor=(corner, corner)) > 0

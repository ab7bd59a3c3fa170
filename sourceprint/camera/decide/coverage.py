"""How much of a matched picture the fingerprint is positively found in."""

import cv2
import numpy as np

from sourceprint.camera.decide.missing_regions import Mask
from sourceprint.camera.fingerprint.evidence import BLOCK, Cells, z_scores
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.residual.denoising import Pixels

_ACROSS = 48  # points along the longer side
_REACHES = (3, 5, 7)  # points from one to the edge of the squares around it
_AROUND, _EACH_WAY = 3, 0.8  # the scores that they need together, and each


def vouched(hit: Hit, foreign: Mask) -> float:
    """The share of points that have the pattern in each of four squares that meet there.

    A point inside a pasted region has at least one such square wholly within the region.
    """
    rows, columns = (-(-side // BLOCK) for side in hit.measured[::-1])
    variances = np.kron(hit.evidence.variances, np.full((4, 4), 1 / 16))
    step = max(max(rows, columns) / _ACROSS, 1)
    grid = max(round(columns / step), 1), max(round(rows / step), 1)
    area = rows * columns / (grid[0] * grid[1])
    sums, variances, lacking = (
        cv2.resize(each[:rows, :columns].astype(float), grid, interpolation=cv2.INTER_AREA)
        for each in (hit.blocks * area, variances * area, np.kron(foreign, np.ones((4, 4))))
    )
    found = np.zeros(sums.shape, bool)
    for reach in _REACHES:
        squares, weights = _squares(sums, reach), _squares(variances, reach)
        # A square that lies mostly beyond the frame has nothing to add.
        beyond = _squares(np.ones(sums.shape), reach) < reach**2 / 2
        each_way = ((z_scores(squares, weights) > _EACH_WAY) | beyond).all(axis=0)
        found |= each_way & (z_scores(squares.sum(axis=0), weights.sum(axis=0)) > _AROUND)
    return float((found & (lacking < 0.5)).mean())


def _squares(points: Pixels, side: int) -> Cells:
    """For each point, the totals of the four squares that have it at a corner."""
    corners = [(x, y) for x in (0, side - 1) for y in (0, side - 1)]
    return np.array(
        [
            cv2.boxFilter(points, -1, (side, side), None, at, False, cv2.BORDER_CONSTANT)
            for at in corners
        ]
    )

"""Where in a picture the fingerprint shows, and where it should and does not."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.decide.missing_regions import Mask
from sourceprint.camera.fingerprint.evidence import CELL, Cells, z_scores
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.residual.probe import Probe
from sourceprint.core.findings import Box, Patch
from sourceprint.media.orientation import orient_points
from sourceprint.media.pictures import Picture

_PATCHES = 16  # along the longer side


def regions(hit: Hit, foreign: Mask, picture: Picture) -> tuple[Box, ...]:
    _, _, found, _ = cv2.connectedComponentsWithStats(foreign.astype(np.uint8))
    corners = np.stack([found[1:, :2], found[1:, :2] + found[1:, 2:4]], axis=1)
    return tuple(Box(**box) for box in _boxes(hit, picture, corners))


def patches(
    hit: Hit, expected: Cells, foreign: Mask | None, picture: Picture, enlargement: float = 1
) -> tuple[Patch, ...]:
    """The heatmap. `expected` holds a genuine photo's sums; `foreign` is None without a match.

    `enlargement` is the picture's size over that at which it was decoded.
    """
    evidence = hit.evidence
    side = max(round(max(evidence.sums.shape) / _PATCHES), 1)
    rows, columns = (list(range(0, max(count - side // 2, 1), side)) for count in expected.shape)

    def pooled(cells: NDArray[np.generic]) -> Cells:
        return np.add.reduceat(np.add.reduceat(cells.astype(float), rows), columns, axis=1)

    variances = pooled(evidence.variances)
    scores, due = z_scores(pooled(evidence.sums), variances), z_scores(pooled(expected), variances)
    if foreign is None:
        present, absent = scores > 3.5, (due > 3) & (scores < np.minimum(due / 2, 2.5))
    else:
        absent = (pooled(foreign) > 0.5 * pooled(np.ones(foreign.shape))) & (scores < due / 2)
        present = ~absent & (scores > np.maximum(2, due / 3))
    grid = np.dstack(np.meshgrid([*columns, expected.shape[1]], [*rows, expected.shape[0]]))
    boxes = _boxes(hit, picture, np.stack([grid[:-1, :-1], grid[1:, 1:]], axis=2), enlargement)
    readings = np.select([present, absent], ["present", "absent"], "unclear")
    values = (each.ravel().tolist() for each in (scores.round(2), due.round(2), readings))
    return tuple(
        Patch(**box, score=score, expected=genuine, reading=reading)
        for box, score, genuine, reading in zip(boxes, *values, strict=True)
    )


def _boxes(
    hit: Hit, picture: Picture, corners: NDArray[Any], enlargement: float = 1
) -> list[dict[str, int]]:
    """Rectangles of cells, each two `[x, y]` corners, on the picture as a viewer shows it."""
    measured = np.minimum(corners.reshape(-1, 2, 2) * CELL, hit.measured)
    stored = measured / hit.measured * hit.probe.size + hit.probe.origin
    return _shown(np.minimum(stored * enlargement, picture.stored_size), picture)


def outline(probe: Probe, picture: Picture) -> dict[str, int]:
    return _shown(np.array([[probe.origin, np.add(probe.origin, probe.size)]]), picture)[0]


def _shown(stored: NDArray[Any], picture: Picture) -> list[dict[str, int]]:
    shown = orient_points(stored.round(), picture.stored_size, picture.orientation).astype(int)
    rectangles = np.hstack([shown.min(axis=1), np.ptp(shown, axis=1)]).tolist()
    return [dict(zip(Box.model_fields, each, strict=True)) for each in rectangles]

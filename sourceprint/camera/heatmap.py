"""Where in a picture the fingerprint shows, and where it should and does not."""

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.evidence import CELL, Cells, z_scores
from sourceprint.camera.foreign import Mask
from sourceprint.camera.search import Hit
from sourceprint.findings import Box, Patch
from sourceprint.images import Picture
from sourceprint.orientation import orient_points

_PATCHES = 16  # along the longer side


def regions(hit: Hit, foreign: Mask, picture: Picture) -> tuple[Box, ...]:
    _, _, found, _ = cv2.connectedComponentsWithStats(foreign.astype(np.uint8))
    return tuple(_box(hit, picture, x, y, x + w, y + h) for x, y, w, h, _ in found[1:].tolist())


def patches(hit: Hit, expected: Cells, foreign: Mask | None, picture: Picture) -> tuple[Patch, ...]:
    """The heatmap. `expected` holds a genuine photo's sums; `foreign` is None without a match."""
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
    bottoms, rights = [*rows[1:], expected.shape[0]], [*columns[1:], expected.shape[1]]
    return tuple(
        Patch(
            **dict(_box(hit, picture, columns[c], rows[r], rights[c], bottoms[r])),
            score=round(float(scores[r, c]), 2),
            expected=round(float(due[r, c]), 2),
            reading="present" if present[r, c] else "absent" if absent[r, c] else "unclear",
        )
        for r, c in np.ndindex(len(rows), len(columns))
    )


def _box(hit: Hit, picture: Picture, left: int, top: int, right: int, bottom: int) -> Box:
    """A rectangle of cells, on the picture as a viewer shows it."""
    measured = np.minimum(np.array([[left, top], [right, bottom]]) * CELL, hit.measured)
    stored = measured / hit.measured * hit.probe.size + hit.probe.origin
    (x0, y0), (x1, y1) = orient_points(stored.round(), picture.stored_size, picture.orientation)
    return Box(
        x=int(min(x0, x1)), y=int(min(y0, y1)), width=int(abs(x1 - x0)), height=int(abs(y1 - y0))
    )

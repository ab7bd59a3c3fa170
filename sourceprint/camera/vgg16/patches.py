"""Where a photo's patches lie."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from sourceprint.core.findings import Box
from sourceprint.media.orientation import orient_points
from sourceprint.media.pictures import Picture
from sourceprint.media.sizes import Size

SIDE = 224
_BLOCK = 16  # patches start on JPEG's grid, so that its blocks look the same in all of them

# A 5 × 5 grid. The centre comes first, then the rest of a 3 × 3 grid, so each count is a prefix.
_CELLS = sorted(np.ndindex(5, 5), key=lambda at: (at != (2, 2), at[0] % 2 + at[1] % 2 > 0))


def cut[Pixels: NDArray[Any]](stored: Pixels, count: int) -> Pixels:
    """Patches × rows × columns × 3, from pixels that no orientation tag has turned."""
    corners = _corners((stored.shape[1], stored.shape[0]), count)
    return cast(Pixels, np.stack([stored[y : y + SIDE, x : x + SIDE] for x, y in corners]))


def boxes(picture: Picture, count: int) -> list[Box]:
    """The same patches, on the picture as a viewer shows it."""
    corners = np.array(_corners(picture.stored_size, count), float)[:, None] + [[0], [SIDE]]
    shown = orient_points(corners, picture.stored_size, picture.orientation).min(axis=1)
    return [Box(x=int(x), y=int(y), width=SIDE, height=SIDE) for x, y in shown]


def _corners(size: Size, count: int) -> list[Size]:
    def start(extent: int, step: int) -> int:
        centred = extent * (step + 1) // 6 - SIDE // 2
        return max(min(centred, extent - SIDE), 0) // _BLOCK * _BLOCK

    width, height = size
    return [(start(width, column), start(height, row)) for row, column in _CELLS[:count]]

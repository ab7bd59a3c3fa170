"""The eight ways to turn and mirror a picture, numbered as in the EXIF orientation tag."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Transpose, then flip top to bottom, then flip left to right.
_STEPS = {
    1: (False, False, False),
    2: (False, False, True),
    3: (False, True, True),
    4: (False, True, False),
    5: (True, False, False),
    6: (True, False, True),
    7: (True, True, True),
    8: (True, True, False),
}
TURNS = (1, 6, 8, 3)
MIRRORS = (2, 4, 5, 7)


def swaps_axes(orientation: int) -> bool:
    return _STEPS[orientation][0]


def inverse(orientation: int) -> int:
    return {6: 8, 8: 6}.get(orientation, orientation)


def orient[Pixels: NDArray[Any]](pixels: Pixels, orientation: int) -> Pixels:
    """A view of `pixels` (rows first) as a viewer shows them under this tag."""
    transpose, flip_rows, flip_columns = _STEPS[orientation]
    view: Any = pixels.swapaxes(0, 1) if transpose else pixels
    turned: Pixels = view[:: -1 if flip_rows else 1, :: -1 if flip_columns else 1]
    return turned


def compose(first: int, second: int) -> int:
    """The one orientation that does `first` and then `second`."""
    sample = np.arange(6).reshape(2, 3)
    wanted = orient(orient(sample, first), second)
    return next(each for each in _STEPS if np.array_equal(orient(sample, each), wanted))


def orient_points(
    points: NDArray[np.float64], size: tuple[int, int], orientation: int
) -> NDArray[np.float64]:
    """Where `[x, y]` points of a `(width, height)` picture land. The origin is its corner."""
    transpose, flip_rows, flip_columns = _STEPS[orientation]
    moved, extent = (points[..., ::-1], size[::-1]) if transpose else (points, size)
    return np.where([flip_columns, flip_rows], np.subtract(extent, moved), moved)

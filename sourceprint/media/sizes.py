"""The sizes of pictures, as width and height."""

import numpy as np

from sourceprint.media.orientation import swaps_axes

Size = tuple[int, int]


def turned(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if swaps_axes(orientation) else size


def scaled(size: Size, longest: float) -> Size:
    """The size of the same shape whose longer side is `longest`."""
    factor = longest / max(size)
    return max(round(size[0] * factor), 1), max(round(size[1] * factor), 1)


def size_of(plane: np.ndarray) -> Size:
    return plane.shape[1], plane.shape[0]

"""The sizes of pictures, as width and height."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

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


def averaged(plane: NDArray[Any], size: Size) -> NDArray[Any]:
    """Shrunk to `size` by area. OpenCV halves far faster than it shrinks by any other factor."""
    while all(
        side % 2 == 0 and side >= 2 * end for side, end in zip(size_of(plane), size, strict=True)
    ):
        plane = cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(plane, size, interpolation=cv2.INTER_AREA)

"""Points of a page, and the projective maps between pages.

Points are `[x, y]` from a picture's top left corner, so the first pixel's centre is `[0.5, 0.5]`.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Matrix = NDArray[np.floating[Any]]  # a 3 × 3 homography

FROM_INDEX = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV counts from pixel centres


def square(start: float, end: float) -> Points:
    """Corners clockwise from the top left."""
    return np.array([[start, start], [end, start], [end, end], [start, end]], float)


def homography(source: Points, target: Points) -> Matrix:
    matrix = cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))
    return np.asarray(matrix, float)


def project(matrix: Matrix, points: Points) -> Points:
    return np.asarray(cv2.perspectiveTransform(points.reshape(-1, 1, 2), matrix), float)[:, 0]


def area(corners: Points) -> float:
    """Positive when the corners run clockwise on the page."""
    return float(cv2.contourArea(corners.astype(np.float32), oriented=True))


def warp(
    pixels: NDArray[Any], matrix: Matrix, size: tuple[int, int], quality: int, fill: float | None
) -> NDArray[Any]:
    """A picture of `size` whose point p shows `pixels` at `matrix` p, and `fill` past their edge.

    With no `fill`, the edge is repeated.
    """
    indexed = np.linalg.inv(FROM_INDEX) @ matrix @ FROM_INDEX
    flags = quality | cv2.WARP_INVERSE_MAP
    border = cv2.BORDER_REPLICATE if fill is None else cv2.BORDER_CONSTANT
    return cv2.warpPerspective(pixels, indexed, size, None, flags, border, (fill or 0,))

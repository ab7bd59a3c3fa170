"""Quadrilaterals, and reading a page's pixels through them."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.media.pictures import Grey
from sourceprint.media.projection import FROM_INDEX, Matrix, Points, area, homography, square, warp

Plane = NDArray[np.float32]

_SMALLEST_LEVEL = 48  # pixels a side


def clockwise(corners: Points) -> Points:
    """The same corners, with the first and third left in place."""
    return corners if area(corners) > 0 else corners[[0, 3, 2, 1]]


def sides(corners: Points) -> Points:
    return np.asarray(np.linalg.norm(corners - corners[[1, 2, 3, 0]], axis=1))


def is_plausible(corners: Points) -> bool:
    """Whether a camera could see a square like this, large enough to hold a code."""
    lengths = sides(corners)
    convex = cv2.isContourConvex(corners.astype(np.float32))
    return bool(convex and area(corners) > 21**2 and lengths.max() < 6 * lengths.min())


def shared_area(first: Points, second: Points) -> float:
    return float(cv2.intersectConvexConvex(first.astype(np.float32), second.astype(np.float32))[0])


def sample(pixels: NDArray[Any], points: Points) -> Plane:
    """Brightness at `points`, which are rows × columns × 2."""
    at = (points - 0.5).astype(np.float32)
    found = cv2.remap(pixels, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(found, np.float32)


def standardised(rows: Plane) -> Plane:
    """Each row with mean 0 and length 1, so that the product of two is their correlation."""
    centred = rows - rows.mean(-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-6))


def align(template: Plane, seen: Plane, margin: int, motion: int) -> tuple[float, Matrix] | None:
    """How well `template` matches near `margin` pixels into `seen`, and the map to there.

    None when they are too unlike to align.
    """
    start = np.array([[1, 0, margin], [0, 1, margin], [0, 0, 1]], np.float32)
    rows = 3 if motion == cv2.MOTION_HOMOGRAPHY else 2
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1e-3)
    try:
        score, start[:rows] = cv2.findTransformECC(template, seen, start[:rows], motion, stop)
    except cv2.error:
        return None
    return score, FROM_INDEX @ start @ np.linalg.inv(FROM_INDEX)


class Pyramid:
    """A page at full size, half size and so on, so that small views of it do not alias."""

    def __init__(self, pixels: Grey) -> None:
        self.levels = [pixels]
        while min(self.levels[-1].shape) >= 2 * _SMALLEST_LEVEL:
            rows, columns = (side // 2 for side in self.levels[-1].shape)
            even = self.levels[-1][: 2 * rows, : 2 * columns]
            half = cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)
            self.levels.append(np.asarray(half, np.uint8))
        step = max(1, max(pixels.shape) // 256)
        self._dark, self._light = np.percentile(pixels[::step, ::step], [15, 85])

    def ink(self, corners: Points, size: tuple[int, int], inverted: bool) -> Plane:
        """What lies within `corners`, with ink high. Past the page's edge lies blank paper."""
        width, height = size
        shrink = np.sqrt(abs(area(corners)) / (width * height))
        level = int(np.clip(np.log2(max(shrink, 1)) + 0.3, 0, len(self.levels) - 1))
        matrix = homography(square(0, 1) * size, corners / 2**level)
        paper = self._dark if inverted else self._light
        seen = warp(self.levels[level], matrix, size, cv2.INTER_LINEAR, paper).astype(np.float32)
        return seen if inverted else 255 - seen

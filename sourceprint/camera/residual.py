"""The noise of a picture, weighted by how much of the sensor's pattern each pixel can show.

A residual is detail divided by its local variance, so smooth areas count for more than busy
ones. Residuals are kept as 8-bit integers, which costs no measurable accuracy.
"""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.images import Grey

Plane = NDArray[np.float32]
Noise = NDArray[np.int8]
Pixels = NDArray[Any]

# The pattern grows with brightness, and clipped pixels hold none of it.
_LEVELS = np.arange(256)
_BRIGHTNESS = np.where(_LEVELS < 250, np.sqrt(_LEVELS / 128), 0).astype(np.float32)

_COSINES = np.array([[1, 1, 1], [1, 0, -1], [1, -2, 1]]) / np.sqrt([[3], [2], [6]])
_BANDS = [np.outer(down, across).astype(np.float32) for down in _COSINES for across in _COSINES][1:]

_STRIP = 64  # rows at a time, which keeps the work in the processor's cache
_MARGIN = 5  # the reach of the filters


def quick(luma: Grey) -> Noise:
    """The residual from one band. It is enough for nearly every camera original."""
    return _in_strips(luma, lambda strip: _one_band(strip) * cv2.LUT(strip, _BRIGHTNESS * 96))


def careful(luma: Grey) -> Noise:
    """The residual from eight oriented bands: slower, and stronger on compressed copies."""
    return _in_strips(
        luma,
        lambda strip: _eight_bands(strip.astype(np.float32), 6) * cv2.LUT(strip, _BRIGHTNESS * 28),
    )


def for_reference(luma: Grey) -> Plane:
    """A reference's share of the fingerprint.

    Shrunk copies keep only the pattern's coarser grain, which is best read from a shrunk
    reference. So the residuals at full, half and quarter size are added up.
    """
    rows, columns = luma.shape
    padded = cv2.copyMakeBorder(luma, 0, -rows % 4, 0, -columns % 4, cv2.BORDER_REFLECT)
    half = _halved(padded.astype(np.float32))
    coarse = _coarse_grain(half) + 0.7 * _doubled(_coarse_grain(_halved(half)))
    total = _doubled(coarse * 0.2)[:rows, :columns]
    return np.asarray(cv2.addWeighted(total, 1, quick(luma), 1 / 96, 0, dtype=cv2.CV_32F))


def to_noise(plane: Pixels, gain: float = 1) -> Noise:
    """`plane` times `gain`, rounded and clipped to 8 bits."""
    return np.asarray(cv2.addWeighted(plane, gain, plane, 0, 0, dtype=cv2.CV_8S))


def _one_band(strip: Grey) -> Pixels:
    levels = strip.astype(np.float32)
    detail = levels - cv2.GaussianBlur(levels, (7, 7), 1.2)
    detail /= _local_variance(detail, 3)
    return detail


def _eight_bands(levels: Pixels, floor: float) -> Pixels:
    """Each band of a sliding 3×3 cosine transform, over its own variance plus `floor`."""
    total = np.zeros_like(levels)
    for kernel in _BANDS:
        band: Pixels = cv2.filter2D(levels, -1, kernel)
        band /= _local_variance(band, floor)
        total += cv2.filter2D(band, -1, np.flip(kernel))
    return total


def _local_variance(detail: Pixels, floor: float) -> Pixels:
    variance: Pixels = cv2.blur(detail * detail, (5, 5))
    variance += floor
    return variance


def _coarse_grain(levels: Pixels) -> Pixels:
    def weighted(strip: Pixels) -> Pixels:
        return _eight_bands(strip, 2) * cv2.LUT(strip.astype(np.uint8), _BRIGHTNESS * 16)

    return cv2.GaussianBlur(_in_strips(levels, weighted) / np.float32(16), (3, 3), 0.5)


def _halved(levels: Pixels) -> Pixels:
    return cv2.resize(levels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _doubled(plane: Pixels) -> Pixels:
    return cv2.resize(plane, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)


def _in_strips(picture: Pixels, extract: Callable[[Pixels], Pixels]) -> Noise:
    noise = np.empty(picture.shape, np.int8)
    for top in range(0, len(picture), _STRIP):
        above = min(top, _MARGIN)
        strip = extract(picture[top - above : top + _STRIP + _MARGIN])
        noise[top : top + _STRIP] = to_noise(strip[above : above + _STRIP])
    return noise

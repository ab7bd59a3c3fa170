"""The noise of a picture, weighted by how much of the sensor's pattern each pixel can show.

A residual is detail divided by its local variance, so smooth areas count for more than busy
ones. Residuals are kept as 8-bit integers, which costs no measurable accuracy.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.core.parallel import helpers, in_order
from sourceprint.media.pictures import Grey

Plane = NDArray[np.float32]
Noise = NDArray[np.int8]
Pixels = NDArray[Any]
Reading = Literal["one-scale", "three-scales"]
LATEST: Reading = "three-scales"  # what enrollment uses


class _Scale(NamedTuple):
    """The variance floor at one size of a picture, and the weights of its bands."""

    floor: float
    coarse: float
    fine: float


# From full size down by halves. Phones denoise the finest grain, and copies lose it.
_READINGS: dict[Reading, Sequence[_Scale]] = {
    "one-scale": [_Scale(6, 1, 1)],
    "three-scales": [_Scale(8, 1, 0.65), _Scale(4, 0.5, 0.3), _Scale(2, 0.18, 0.04)],
}

# The pattern grows with brightness, and clipped pixels hold none of it.
_LEVELS = np.arange(256)
_BRIGHTNESS = np.where(_LEVELS < 250, np.sqrt(_LEVELS / 128), 0).astype(np.float32)

_COSINES = np.array([[1, 1, 1], [1, 0, -1], [1, -2, 1]]) / np.sqrt([[3], [2], [6]])
_BANDS = {
    at: np.outer(*_COSINES[list(at)]).astype(np.float32) for at in np.ndindex(3, 3) if any(at)
}

_GAIN = 28  # brings the bands to the range of 8 bits
_STRIP = 64  # rows at a time, which keeps the work in the processor's cache
_WORTH_THREADS = 1_000_000  # pixels
_MARGIN = 6  # the reach of the filters, in whole pixels of a half-size picture


def quick(luma: Grey) -> Noise:
    """The residual from one band. It is enough for nearly every camera original."""
    return _in_strips(luma, lambda rows: _one_band(luma[rows]))


def careful(luma: Grey, reading: Reading = LATEST) -> Noise:
    """The residual from eight oriented bands at each scale: slower, and stronger."""
    bands = _bands_of(luma, _READINGS[reading])
    return _in_strips(luma, lambda rows: bands(rows) * cv2.LUT(luma[rows], _BRIGHTNESS))


def to_noise(plane: Pixels, gain: float = 1) -> Noise:
    """`plane` times `gain`, rounded and clipped to 8 bits."""
    return np.asarray(cv2.addWeighted(plane, gain, plane, 0, 0, dtype=cv2.CV_8S))


def _one_band(strip: Grey) -> Pixels:
    detail: Pixels = strip.astype(np.float32)
    detail -= cv2.GaussianBlur(detail, (7, 7), 1.2)
    detail /= _local_variance(detail, 3)
    return cv2.multiply(detail, cv2.LUT(strip, _BRIGHTNESS * 96), dtype=cv2.CV_8S)


def _bands_of(picture: Pixels, scales: Sequence[_Scale]) -> Callable[[slice], Pixels]:
    """What gives the sum of every scale's bands for some rows, which start at an even one."""
    scale, *smaller = scales
    if not smaller:
        return lambda rows: _eight_bands(picture[rows], scale)
    half = _halved(picture)
    below = _in_strips(half, _bands_of(half, smaller))

    def bands(rows: slice) -> Pixels:
        total = _eight_bands(picture[rows], scale)
        coarse = below[rows.start // 2 : rows.stop // 2].astype(np.float32)
        doubled = cv2.resize(coarse, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
        total += doubled[: len(total), : total.shape[1]]
        return total

    return bands


def _eight_bands(strip: Pixels, scale: _Scale) -> Pixels:
    """Each band of a sliding 3×3 cosine transform, over its own variance plus a floor."""
    levels = strip.astype(np.float32, copy=False)
    total = np.zeros_like(levels)
    for frequencies, kernel in _BANDS.items():
        band: Pixels = cv2.filter2D(levels, -1, kernel)
        band /= _local_variance(band, scale.floor)
        weight = _GAIN * (scale.fine if 2 in frequencies else scale.coarse)
        total += cv2.filter2D(band, -1, np.flip(kernel) * weight)
    return total


def _local_variance(detail: Pixels, floor: float) -> Pixels:
    variance: Pixels = cv2.blur(detail * detail, (5, 5))
    variance += floor
    return variance


def _halved(picture: Pixels) -> Plane:
    half = np.empty([-(-side // 2) for side in picture.shape], np.float32)
    for top in range(0, len(picture), _STRIP):
        strip = picture[top : top + _STRIP].astype(np.float32, copy=False)
        below, beside = (side % 2 for side in strip.shape)
        even = cv2.copyMakeBorder(strip, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        half[top // 2 : (top + _STRIP) // 2] = cv2.resize(
            even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
        )
    return half


def _in_strips(picture: Pixels, extract: Callable[[slice], Pixels]) -> Noise:
    noise = np.empty(picture.shape, np.int8)

    def fill(tops: Iterable[int]) -> None:
        for top in tops:
            above = min(top, _MARGIN)
            strip = extract(slice(top - above, top + _STRIP + _MARGIN))[above : above + _STRIP]
            noise[top : top + _STRIP] = strip if strip.dtype == np.int8 else to_noise(strip)

    threads = helpers() if picture.size > _WORTH_THREADS else 1
    shares = [range(each * _STRIP, len(picture), threads * _STRIP) for each in range(threads)]
    list(in_order(fill, shares, threads))
    return noise

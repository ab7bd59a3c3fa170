"""Physical measurements of a printed code, which its artwork hardly affects.

A network keeps only what separates the printers that it was shown. These keep the rest, so they
reveal a printer or a capture that training never met. None depends on which way up the code is.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.media.pictures import Grey

Plane = NDArray[np.float32]
Vector = NDArray[np.float64]

_QUIET = 0.002  # of the contrast: about the rounding of 8-bit pixels, added before any logarithm
_CLEAR = 2.5  # pixels from an edge, beyond which ink and paper count as solid
_ALONE = 6  # pixels of ink before an edge, and of paper after it
_LIGHTING = 49  # pixels: slower changes in the ink are put down to the lighting
_FAINT_BAND = 0.003  # of the contrast
_BAND_PERIODS = (48, 24, 12, 8, 5, 3)  # pixels


def levels(pixels: Grey) -> tuple[float, float]:
    """The brightness of solid ink and of bare paper, at least one level apart."""
    light = cv2.GaussianBlur(pixels, (0, 0), 1) > np.percentile(pixels[::2, ::2], (10, 90)).mean()
    ink, paper = (
        float(pixels[depth >= min(_CLEAR, float(depth.max()))].mean())
        for depth in (_depth(~light), _depth(light))
    )
    return ink, max(paper, ink + 1)


def measure(pixels: Grey) -> Vector:
    """The measurements of an upright code, each in units of its usual drift between sheets."""
    ink, paper = levels(pixels)
    plane = np.asarray((pixels.astype(np.float32) - ink) / (paper - ink), np.float32)
    light = _blur(plane, 1) > 0.5
    return np.concatenate(
        [
            [ink / paper / 0.03, (_dot_gain(plane) + _dot_gain(plane.T)) / 2 / 0.02],
            _edges(plane, light),
            _solid(plane, ~light),
            _solid(plane, light),
            _banding(plane, _depth(~light) >= _CLEAR),
        ]
    )


def _dot_gain(plane: Plane) -> float:
    """How far ink passes the module grid, in pixels: the lag between rising and falling edges."""
    slope = np.diff(plane, axis=1)
    length = 8 * slope.shape[1]
    rising, falling = (
        np.fft.rfft((profile - profile.mean()) * np.hanning(len(profile)), length)
        for profile in (slope.clip(0).mean(0), (-slope).clip(0).mean(0))
    )
    lowest = 8 * 4  # four cycles across the code
    peak = lowest + int((abs(rising) + abs(falling))[lowest:].argmax())
    return float(np.angle(falling[peak] * rising[peak].conj()) * length / peak / (4 * np.pi))


def _edges(plane: Plane, light: NDArray[np.bool_]) -> Vector:
    """Steepness and raggedness of straight edges, and how much the four sides differ in them."""
    sides = np.array([_side(np.rot90(plane, turn), np.rot90(light, turn)) for turn in range(4)])
    steepness, short, medium, long, outside, inside = sides.mean(0)
    spread = sides.std(0)
    return np.array(
        [
            steepness / 0.015,
            medium / 0.04,
            (short - medium) / 0.02,
            (long - medium) / 0.02,
            outside / 0.004,
            inside / 0.004,
            spread[0] / 0.01,
            spread[2] / 0.03,
            spread[4] / 0.003,
        ]
    )


def _side(plane: Plane, light: NDArray[np.bool_]) -> list[float]:
    """Of the edges with ink on their left: steepness, wander over 2 to 4 rows, and halos."""
    starts = np.zeros(plane.shape, np.uint8)
    starts[:, 1:] = light[:, 1:] & ~light[:, :-1]
    near = cv2.dilate(starts, np.ones((1, 3), np.uint8))
    straight = np.logical_and(cv2.erode(near, np.ones((7, 1), np.uint8)), starts)
    rows, columns = np.nonzero(straight[3:-3, 3:-3])
    # Another edge close by would make the size of the modules show.
    reach = (columns[:, None] + 3 + np.arange(-_ALONE, _ALONE)).clip(0, plane.shape[1] - 1)
    alone = (light[rows[:, None] + 3, reach] == (np.arange(2 * _ALONE) >= _ALONE)).all(1)
    rows, columns = rows[alone], columns[alone]
    if not len(rows):
        return [0] * 6
    across = columns[:, None] + np.arange(6)
    profiles = [plane[rows[:, None] + 3 + step, across] for step in (0, -2, -1, 1, 2)]
    highest, above, below, lowest = (profile[:, 1:5].sum(1) for profile in profiles[1:])
    steepness = np.sqrt((np.diff(profiles[0]) ** 2).sum(1)).mean()
    # Not from one row to the next, which mostly shows how a tilted code was interpolated.
    wander = [abs(each).mean() for each in (above - below, above - lowest, highest - lowest)]
    return [
        *np.log(np.array([steepness, *wander]) + _QUIET),
        float(profiles[0][:, 5].mean()),
        float(profiles[0][:, 0].mean()),
    ]


def _solid(plane: Plane, region: NDArray[np.bool_]) -> Vector:
    """The grain of ink or of paper at three sizes, and whether it comes as isolated specks."""
    solid = _depth(region) >= _CLEAR
    if not solid.any():
        return np.zeros(5)
    mask = solid.astype(np.float32)
    means = [
        _blur(plane * mask, sigma)[solid] / _blur(mask, sigma)[solid] for sigma in (0.7, 1.5, 4)
    ]
    bands = -np.diff([plane[solid], *means], axis=0)
    grain = np.log(abs(bands).mean(1) + _QUIET / 4)
    residue = bands.sum(0)
    size = np.sqrt((residue**2).mean()) + _QUIET
    peakedness = np.log(size / (abs(residue).mean() + _QUIET))
    skew = np.arcsinh(((residue / size) ** 3).mean())
    return np.array(
        [grain[1] / 0.05, *(grain[[0, 2]] - grain[1]) / 0.03, peakedness / 0.02, skew / 0.1]
    )


def _banding(plane: Plane, solid: NDArray[np.bool_]) -> Vector:
    """The strength of stripes in the ink, along either axis, in a few ranges of wavelength.

    A stripe crosses both halves of the code and grain does not, so only what they share counts.
    """
    power = np.zeros(len(_BAND_PERIODS))
    ink, share = (cv2.blur(each, (_LIGHTING,) * 2) for each in (plane * solid, solid.astype("f")))
    even = (plane - ink / (share + 1e-6)) * solid
    for residue, mask in ((even, solid), (even.T, solid.T)):
        first, second = (
            np.fft.rfft(half.sum(0) / max(1, inked.sum(0).mean()), 1024)
            for half, inked in zip(np.array_split(residue, 2), np.array_split(mask, 2), strict=True)
        )
        shared = (first * second.conj()).real / (1024 * len(plane))
        power += np.add.reduceat(shared, [1024 // period for period in _BAND_PERIODS])
    return np.asarray(np.log(power.clip(0) + _FAINT_BAND**2) / 2 / 0.08)


def _depth(region: NDArray[np.bool_]) -> Plane:
    """Each pixel's distance from the region's edge or the picture's."""
    framed = np.pad(region.astype(np.uint8), 1)
    return np.asarray(cv2.distanceTransform(framed, cv2.DIST_L2, 5)[1:-1, 1:-1], np.float32)


def _blur(plane: Plane, sigma: float) -> Plane:
    return np.asarray(cv2.GaussianBlur(plane, (0, 0), sigma), np.float32)

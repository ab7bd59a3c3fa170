"""Removing from a fingerprint what other cameras share with it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.fingerprint.evidence import BLOCK
from sourceprint.camera.residual.denoising import Plane

_TILE = 128  # pixels; the period of raw converters' dither, and a multiple of codecs' blocks
_PEAK = 2.5  # times the neighbourhood's power, above which a frequency holds a repeating pattern


def without_repeats(plane: Plane) -> Plane:
    """`plane` less its row and column patterns and whatever has a short period. It is overwritten.

    Read-out lines, the colour mosaic, the JPEG grid and a raw converter's dither all repeat, and
    are the same in every camera of a model. A sensor's own pattern does not repeat.
    """
    remove_grids(plane)
    rows, columns = plane.shape
    below, beside = (2 * cv2.getOptimalDFTSize(-(-side // 2)) - side for side in plane.shape)
    packed = cv2.copyMakeBorder(plane, 0, below, 0, beside, cv2.BORDER_CONSTANT)
    cv2.dft(packed, packed)
    # OpenCV packs the first and last columns differently. They hold the row means, now zero.
    spectrum = packed[:, 1:-1].view(np.complex64)
    power = cv2.blur(np.abs(spectrum) ** 2, (3, 3))
    usual = cv2.medianBlur(np.ascontiguousarray(power[::6, ::6]), 5)
    usual = cv2.resize(cv2.blur(usual * _PEAK, (3, 3)), power.shape[::-1])
    spectrum[power > usual] = 0
    cv2.idft(packed, packed, cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)
    return np.asarray(packed[:rows, :columns])


def remove_grids(plane: Plane) -> None:
    """Subtract what read-out lines, the colour mosaic and codecs' blocks leave."""
    _remove_lines(plane)
    _remove_tiling(plane)


def _remove_lines(plane: Plane) -> None:
    """Subtract the row and column means of each of the mosaic's four phases."""
    for rows in (plane[0::2], plane[1::2]):
        rows -= rows.mean(axis=0)
    phases = (np.arange(plane.shape[1]) % 2 == np.c_[0:2]).astype(np.float32)
    averages = (phases / phases.sum(axis=1, keepdims=True)).T
    for top in range(0, len(plane), BLOCK):
        plane[top : top + BLOCK] -= plane[top : top + BLOCK] @ averages @ phases


def _remove_tiling(plane: Plane) -> None:
    """Subtract the mean tile. A faint, long pattern spreads over too many frequencies to peak."""
    side = min(_TILE, 2 ** int(np.log2(min(plane.shape) / 4)))
    down, across = (extent // side for extent in plane.shape)
    tiles = plane[: down * side, : across * side].reshape(down, side, across, side)
    strip = np.tile(tiles.mean(axis=(0, 2)), across + 1)[:, : plane.shape[1]]
    for top in range(0, len(plane), side):
        plane[top : top + side] -= strip[: len(plane) - top]


def overlays(together: NDArray[np.float32], apart: NDArray[np.float32], count: int) -> Plane:
    """A weight for each pixel: 0 where `count` references agree far more than sensors make them.

    That is a watermark, a border or a fixed part of the scene. `together` is the energy of each
    block of their sum, and `apart` the sum of their energies.
    """
    agreement = (together / (apart + 1) - 1) / (count - 1)
    too_much = agreement > 1.5 * max(float(np.quantile(agreement, 0.9)), 0) + 0.5 / count + 0.05
    kept = 1 - cv2.dilate(too_much.astype(np.float32), np.ones((3, 3)))
    return np.asarray(cv2.resize(kept, None, fx=BLOCK, fy=BLOCK, interpolation=cv2.INTER_NEAREST))

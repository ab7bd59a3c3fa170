"""Correlating two planes at every shift.

OpenCV transforms real rows several times as fast as it does columns or complex numbers. So a plane
is transformed by rows, transposed, and transformed by rows again.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.residual.denoising import Pixels, Plane
from sourceprint.media.sizes import Size

_INVERSE = cv2.DFT_ROWS | cv2.DFT_REAL_OUTPUT
_STRIP = 100_000  # numbers at a time, which keeps the work in the processor's cache

Half = NDArray[np.complex64]


class Spectrum(NamedTuple):
    """The transforms, down the columns, of the real and the imaginary part of the rows' own."""

    size: Size
    real: Half
    imaginary: Half


def fast_length(length: float) -> int:
    """The next multiple of 32 with no prime factor above 7. Others take several times as long."""
    return 32 * next(each for each in count(math.ceil(length / 32)) if 210**12 % each == 0)


def spectrum(plane: Pixels, size: Size) -> Spectrum:
    """Of `plane`, padded to an even `size`."""
    real, imaginary = np.empty((2, size[0] // 2 - 1, size[1] // 2 - 1), np.complex64)
    for at, packed in _strips(plane, size):
        real[at], imaginary[at] = _halves(packed)
    return Spectrum(size, real, imaginary)


def correlations(patterns: Sequence[Spectrum], piece: Pixels, rows: int) -> list[Plane]:
    """For each pattern, the sum of products with the piece at each place in the first `rows`.

    The sums have an arbitrary unit, and shifts wrap around. What is constant along a row or a
    column, or alternates, is left out.
    """
    size = patterns[0].size
    found = [np.zeros((min(rows, size[1]), size[0]), np.float32) for _ in patterns]
    for at, packed in _strips(piece, size):
        c, d = (each.conj() for each in _halves(packed))
        first, second = np.empty((2, *c.shape), np.complex64)
        real, imaginary = _halves(packed)
        packed[:, 0] = packed[:, -1] = 0
        for (_, a, b), surface in zip(patterns, found, strict=True):
            np.add(np.multiply(a[at], c, first), np.multiply(b[at], d, second), real)
            np.subtract(np.multiply(b[at], c, first), np.multiply(a[at], d, second), imaginary)
            cv2.transpose(cv2.idft(packed, flags=_INVERSE)[:, :rows], surface[:, _columns(at)])
    return [np.asarray(cv2.idft(each, each, _INVERSE), np.float32) for each in found]


def _strips(plane: Pixels, size: Size) -> Iterator[tuple[slice, Plane]]:
    """Runs of frequencies across, each with its transform down, in OpenCV's packed form."""
    rows = np.zeros((len(plane), size[0]), np.float32)
    rows[:, : plane.shape[1]] = plane
    spectra = cv2.dft(rows, rows, cv2.DFT_ROWS)
    total, step = size[0] // 2 - 1, max(_STRIP // size[1] // 2, 16)
    strip = np.zeros((2 * step, size[1]), np.float32)
    for start in range(0, total, step):
        at = slice(start, min(start + step, total))
        cv2.transpose(
            spectra[:, _columns(at)], (padded := strip[: 2 * (at.stop - start)])[:, : len(plane)]
        )
        yield at, np.asarray(cv2.dft(padded, flags=cv2.DFT_ROWS), np.float32)


def _columns(frequencies: slice) -> slice:
    return slice(1 + 2 * frequencies.start, 1 + 2 * frequencies.stop)


def _halves(packed: Plane) -> tuple[Half, Half]:
    return packed[::2, 1:-1].view(np.complex64), packed[1::2, 1:-1].view(np.complex64)

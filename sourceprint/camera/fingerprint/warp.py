"""A smooth bending of a picture: by merged frames, focus, stabilisation or lens correction."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.residual.denoising import Noise
from sourceprint.media.sizes import Size, size_of

Points = NDArray[np.complex128]  # each x + iy, in pixels from the picture's centre

# Each term is z to one power times its conjugate to another, simplest first.
_POWERS = np.array([(0, 0), (1, 0), (2, 1), (0, 1), (2, 0), (1, 1), (0, 2), (3, 0), (1, 2), (0, 3)])
RIGID, RADIAL, FREE = 2, 3, len(_POWERS)  # how many terms each kind of warp uses

_NODES = 32  # pixels between the points at which a warp is worked out exactly
_STRIP = 8 * _NODES


def corner_of(size: Size) -> float:
    """The distance from a picture's centre to its corners."""
    return float(np.hypot(*size)) / 2


def terms_at(points: Points, size: Size, count: int = FREE) -> Points:
    """What each of a warp's first `count` coefficients multiplies, along a new last axis."""
    unit = points[..., None] / corner_of(size)
    return np.asarray(unit ** _POWERS[:count, 0] * unit.conj() ** _POWERS[:count, 1])


@dataclass(frozen=True)
class Warp:
    """How far from each point of a picture lies the part of the sensor that it shows.

    The distance is a polynomial in the point, taken as a complex number. The first coefficient is
    a shift, the second a zoom and a turn, the third a lens's barrel, and the rest are the other
    terms up to the third degree. The unit is `corner_of` the picture, so any size of it will do.
    """

    coefficients: tuple[complex, ...] = ()

    @classmethod
    def in_pixels(cls, coefficients: Points, size: Size) -> Self:
        return cls(tuple(map(complex, coefficients / corner_of(size))))

    def pixels(self, size: Size, count: int = FREE) -> Points:
        """The first `count` coefficients, each as the pixels by which it moves a corner."""
        padded = np.array([*self.coefficients, *[0j] * count], complex)
        return np.asarray(padded[:count] * corner_of(size))

    def at(self, points: Points, size: Size) -> Points:
        count = len(self.coefficients)
        return np.asarray((terms_at(points, size, count) * self.pixels(size, count)).sum(axis=-1))

    def back(self, points: Points, size: Size) -> Points:
        """How far from each point of the sensor lies the part of the picture that shows it."""
        offsets = np.zeros_like(points)
        for _ in range(3):
            offsets = -self.at(points + offsets, size)
        return offsets

    def __add__(self, other: Warp) -> Warp:
        """Both at once, which is one after the other where either is slight."""
        total = np.zeros(max(len(self.coefficients), len(other.coefficients)), complex)
        for each in (self.coefficients, other.coefficients):
            total[: len(each)] += each
        return Warp(tuple(map(complex, total)))

    def undone(self, plane: Noise) -> Noise:
        """A picture's residual as it lay on the sensor."""
        if not any(self.coefficients):
            return plane
        width, height = size = size_of(plane)
        across, down = (
            (np.arange(-1, side // _NODES + 2) + 0.5) * _NODES - side / 2 for side in size
        )
        nodes = across + 1j * down[:, None]
        sources = nodes + self.back(nodes, size) + complex(width - 1, height - 1) / 2
        places = np.dstack([sources.real, sources.imag]).astype(np.float32)
        unsigned = plane.view(np.uint8) ^ np.uint8(0x80)
        moved = np.empty_like(unsigned)
        for top in range(0, height, _STRIP):
            near = places[top // _NODES : (top + _STRIP) // _NODES + 2]
            exact = cv2.resize(near, None, fx=_NODES, fy=_NODES)[_NODES:-_NODES, _NODES:]
            strip = moved[top : top + _STRIP]
            cv2.remap(
                unsigned,
                exact[: len(strip), :width],
                None,
                cv2.INTER_CUBIC,
                strip,
                borderValue=0x80,
            )
        moved ^= 0x80
        return moved.view(np.int8)

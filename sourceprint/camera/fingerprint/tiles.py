"""Each tile's correlation with a pattern at every small shift, from which warps are scored."""

from functools import cached_property

import cv2
import numpy as np
import scipy.fft
from numpy.typing import NDArray

from sourceprint.camera.fingerprint.warp import RADIAL, RIGID, Points, Warp, corner_of, terms_at
from sourceprint.camera.residual.denoising import Noise, Plane
from sourceprint.media.sizes import size_of

_ACROSS = 16  # tiles along the longer side, roughly
_SMALLEST = 128  # pixels a side
_COARSE = 32  # shifts each way at which rigid warps are proposed
_TURNS = np.arange(-12, 13) * 1.25  # zooms and turns tried, as coarse pixels at a corner
_BLANK = 2.5  # pixels about an echo that are its own peak


class Tiles:
    """The correlations of a residual with a pattern of its size.

    Attributes:
        maps: by tile, shift down and shift across, with no shift in the middle.
        centres: of the tiles.
        variances: of each map's values, where no pattern is.
        reach: the largest shift, in pixels.
    """

    def __init__(self, residual: Noise, pattern: Noise) -> None:
        self.size = width, height = size_of(residual)
        side = max(2 ** round(np.log2(max(self.size) / _ACROSS)), _SMALLEST)
        self.side, self.reach = side, side // 8
        lefts, tops = (_starts(extent, side) for extent in self.size)
        near = np.arange(-self.reach, self.reach) % side
        self.maps = np.empty((len(tops) * len(lefts), len(near), len(near)), np.float32)
        corners = [(left, top) for top in tops for left in lefts]
        first, second = np.zeros((2, side, side), np.float32)
        for found, (left, top) in zip(self.maps, corners, strict=True):
            tile = np.s_[max(top, 0) : top + side, max(left, 0) : left + side]
            for spectrum, plane in ((first, pattern[tile]), (second, residual[tile])):
                if plane.shape != spectrum.shape:
                    spectrum[:] = 0
                spectrum[: plane.shape[0], : plane.shape[1]] = plane
                cv2.dft(spectrum, spectrum)
            product = cv2.mulSpectrums(first, second, 0, conjB=True)
            found[:] = cv2.idft(product, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)[near][:, near]
        origins = np.array(corners)
        middles = (origins.clip(0) + np.minimum(origins + side, self.size)) / 2
        self.centres: Points = middles @ [1, 1j] - complex(width, height) / 2
        self.variances = np.square(self.maps, dtype=float).mean(axis=(1, 2)) + 1
        self.deviation = float(np.sqrt(self.variances.sum()))

    def values(self, shifts: Points) -> NDArray[np.float64]:
        """Each tile's correlation at its shift, which is along the last axis. 0 out of reach."""
        span = 2 * self.reach
        x, y = shifts.real + self.reach, shifts.imag + self.reach
        inside = (np.minimum(x, y) >= 1) & (np.maximum(x, y) <= span - 2)
        row = y.clip(1, span - 2) + span * np.arange(len(self.maps))
        places = np.stack([x.clip(1, span - 2), row], axis=-1).astype(np.float32)
        places = places.reshape(-1, len(self.maps), 2)
        found = np.hstack(
            [self._sampled(places, first) for first in range(0, len(self.maps), 16384 // span)]
        )
        return np.asarray(found.reshape(shifts.shape) * inside, float)

    def _sampled(self, places: Plane, first: int) -> Plane:
        """A few maps at a time, stacked, since OpenCV limits a picture's height."""
        span = 2 * self.reach
        chosen = np.s_[first : first + 16384 // span]
        local = places[:, chosen] - np.array([0, first * span], np.float32)
        stacked = self.maps[chosen].reshape(-1, span)
        return np.asarray(cv2.remap(stacked, local, None, cv2.INTER_CUBIC))

    def score(self, warp: Warp) -> float:
        return float(self.values(warp.at(self.centres, self.size)).sum() / self.deviation)

    def rigid(self, count: int) -> list[Warp]:
        """The best shifts, each with a zoom and turn of up to about 1%, on a coarse grid."""
        step = 2 * self.reach / _COARSE
        down = np.fft.fftfreq(_COARSE, 1 / _COARSE).astype(int)
        across = np.arange(_COARSE // 2)
        spectra = scipy.fft.rfft2(self.maps)
        places = self.centres / corner_of(self.size) * (2 * np.pi / _COARSE)
        votes = np.empty((len(down), len(across), len(_TURNS), len(_TURNS)), np.complex64)
        # A zoom or a turn shifts each map, which is a phase in its spectrum. So the sums along
        # all of them are one matrix product for each frequency.
        by_x, by_y = (np.multiply.outer(_TURNS, each) for each in (places.real, places.imag))
        zoom_across, turn_across = (
            _phases(np.multiply.outer(across, each)) for each in (by_x, -by_y)
        )
        for row, frequency in zip(votes, down, strict=True):
            here = spectra[:, frequency, : len(across)].T[:, None] * _phases(frequency * by_y)
            turned = turn_across * _phases(frequency * by_x)
            np.matmul(here * zoom_across, turned.transpose(0, 2, 1), out=row)
        sums = scipy.fft.irfft2(votes.transpose(2, 3, 0, 1), (_COARSE, _COARSE))
        best = sums.reshape(-1, _COARSE, _COARSE)
        highest, which = best.max(axis=0), best.argmax(axis=0)
        peaks = np.flatnonzero(highest == cv2.dilate(highest, np.ones((3, 3))))
        warps = []
        for peak in peaks[np.argsort(-highest.flat[peaks])][:count]:
            y, x = np.subtract(divmod(peak, _COARSE), _COARSE // 2)
            zoom, turn = _TURNS[list(divmod(which.flat[peak], len(_TURNS)))]
            warps.append(Warp.in_pixels(np.array([x + 1j * y, zoom + 1j * turn]) * step, self.size))
        return warps

    def barrelled(self, most: float) -> Warp:
        """The best barrel about the centre, of up to `most` pixels, with a slight zoom."""
        zooms, barrels = np.meshgrid(np.arange(-4, 5) * 1.5, np.arange(-most, most + 1, 2.5))
        tried = np.stack([0 * zooms, zooms, barrels], axis=-1).reshape(-1, RADIAL) + 0j
        return Warp.in_pixels(tried[self.best(tried)], self.size)

    def best(self, tried: Points) -> int:
        """Which row of a warp's first coefficients, in pixels, scores highest."""
        terms = terms_at(self.centres, self.size, tried.shape[1])
        return int(self.values(tried @ terms.T).sum(axis=1).argmax())

    def fitted(self, warp: Warp, count: int = RIGID) -> Warp:
        """The nearest peak of the score, with the first `count` coefficients free."""
        terms = terms_at(self.centres, self.size, count)
        # Each tile pulls towards its own peak, as hard as its variance says that it can.
        solver = np.linalg.pinv((terms.conj().T * self.variances) @ terms, 1e-4) @ terms.conj().T
        lengths = np.array([0, 0.1, 0.2, 0.4, 0.8, 1.5])
        shifts, total = warp.at(self.centres, self.size), np.zeros(count, complex)
        for _ in range(2 + count):
            right, left, down, up = self.values(shifts + np.c_[[0.5, -0.5, 0.5j, -0.5j]])
            step = solver @ (right - left + 1j * (down - up))
            step /= np.sqrt(np.average(np.abs(terms @ step) ** 2, weights=self.variances)) or 1
            sums = self.values(shifts + np.outer(lengths, terms @ step)).sum(axis=1)
            if not (length := lengths[sums.argmax()]):
                break
            shifts, total = shifts + length * (terms @ step), total + length * step
        return warp + Warp.in_pixels(total, self.size)

    def blank(self, warp: Warp) -> None:
        """Forget an echo, so that the next is not the same one again."""
        shifts = warp.at(self.centres, self.size)
        self.maps[np.abs(self._shifts - shifts[:, None, None].astype(np.complex64)) < _BLANK] = 0

    @cached_property
    def _shifts(self) -> NDArray[np.complex64]:
        steps = np.arange(-self.reach, self.reach)
        return np.asarray(steps + 1j * steps[:, None], np.complex64)


def _starts(extent: int, side: int) -> range:
    """Tiles that are centred on the picture, and miss no more than a sliver of it."""
    count = max(round(extent / side + 0.2), 1)
    first = (extent - count * side) // 2
    return range(first, first + count * side, side)


def _phases(angles: NDArray[np.float64]) -> NDArray[np.complex64]:
    single = angles.astype(np.float32)
    return np.asarray(np.cos(single) + 1j * np.sin(single), np.complex64)

"""Finding where, and at what scale, a probe might lie on the sensor.

A sweep works on small copies, where each scale costs one Fourier transform an orientation and
few scales are needed. It only proposes: `refine` then fits each proposal on a larger copy.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from sourceprint.camera.fingerprint.evidence import BLOCK, Evidence, block_sums
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.residual.denoising import Noise
from sourceprint.camera.residual.probe import Probe
from sourceprint.core.parallel import cores, in_order
from sourceprint.media.orientation import orient, swaps_axes
from sourceprint.media.sizes import Size, scaled, size_of, turned

STEP = 3  # pixels between the probe sizes tried, which leaves its edges under a pixel off
CENTRE = 3  # pixels either way within which a position counts as centred
_MOST_THREADS = 4  # a batch runs a search on every core as well
_MARGIN = 0.01  # of the frame; stabilisation can move a photo past the references' edge


class Proposal(NamedTuple):
    score: float
    geometry: Geometry
    centred: bool


def sweep(
    probe: Probe,
    fingerprint: Fingerprint,
    orientations: Sequence[int],
    *,
    scale: float,
    lengths: Iterable[float],
    part: float = 1,
) -> Iterator[list[Proposal]]:
    """For each of `lengths`, the best position and the best centred one in each orientation.

    Args:
        scale: working pixels per sensor pixel.
        lengths: sizes to try for the probe's longer side, in working pixels.
        part: the share of the sensor's width and height to search, about its centre.
    """
    sensor = fingerprint.size
    margin = 2 * round(_MARGIN * max(sensor) * scale)
    width, height = (round(side * part * scale) + margin for side in sensor)
    region = Geometry(
        sensor, 1, *_corner(sensor, (width, height), scale), width / scale, height / scale
    )
    plane = fingerprint.seen(region, (width, height))
    spectra = {each: _spectrum(orient(plane, each), orient(plane, each)) for each in orientations}

    def place(copy: tuple[Noise, Size]) -> list[Proposal]:
        nearest, size = copy
        residual = cv2.resize(nearest.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
        transformed, found = {}, []
        for each in orientations:
            frame = turned((width, height), each)
            across, down = frame[0] - size[0], frame[1] - size[1]
            if min(across, down) < 0:
                continue
            if swaps_axes(each) not in transformed:
                transformed[swaps_axes(each)] = _spectrum(residual, spectra[each])
            product = cv2.mulSpectrums(spectra[each], transformed[swaps_axes(each)], 0, conjB=True)
            surface = cv2.idft(product, flags=cv2.DFT_REAL_OUTPUT)
            deviation = float(surface[::37].std()) or 1
            left, top = max(across // 2 - CENTRE, 0), max(down // 2 - CENTRE, 0)
            origin = _corner(turned(sensor, each), frame, scale)
            for centred, start, stop in (
                (False, (0, 0), (across, down)),
                (True, (left, top), (across - left, down - top)),
            ):
                peak, x, y = peak_of(surface, start, stop)
                corner = origin[0] + x / scale, origin[1] + y / scale
                geometry = _shaped(sensor, each, corner, size, scale, probe)
                found.append(Proposal(peak / deviation, geometry, centred))
        return found

    sizes = ((length, scaled(probe.size, length)) for length in lengths)
    # A sliver holds too little to be placed.
    copies = ((probe.careful(length), size) for length, size in sizes if min(size) >= 2 * BLOCK)
    return in_order(place, copies, min(cores(), _MOST_THREADS))


def refine(probe: Probe, fingerprint: Fingerprint, geometry: Geometry) -> tuple[float, Geometry]:
    """The score at `geometry` on a medium copy, and one Newton step towards the best fit."""
    longest = geometry.longest
    residual = probe.careful(min(longest, max(0.5 * longest, 900), 2000))
    size = size_of(residual)
    pattern = fingerprint.seen(geometry, size)
    centre = residual[1:-1, 1:-1]
    here, left, right, up, down = (
        block_sums(centre, pattern[1 + y : size[1] - 1 + y, 1 + x : size[0] - 1 + x])
        for x, y in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))
    )
    evidence = Evidence.from_blocks(here)
    # Each block pulls towards its own best shift. The peak is as sharp as the whole picture
    # shows, and is shared among the blocks by their weight.
    sharpness = max(float((4 * here - left - right - up - down).sum()) / 2, here.sum() / 2, 1)
    weight = np.kron(evidence.variances + 1, np.ones((4, 4)))
    weight *= sharpness / weight.sum()
    y, x = (np.indices(here.shape) + 0.5) * BLOCK - np.reshape(size[::-1], (2, 1, 1)) / 2
    pull_x, pull_y = (right - left) / 2, (down - up) / 2
    total, moment_x, moment_y = weight.sum(), (weight * x).sum(), (weight * y).sum()
    curvature = [
        [total, 0, moment_x],
        [0, total, moment_y],
        [moment_x, moment_y, (weight * (x * x + y * y + 1)).sum()],
    ]
    slope = [pull_x.sum(), pull_y.sum(), (pull_x * x + pull_y * y).sum()]
    limit = np.array([1, 1, 3 / max(size)])
    across, downwards, growth = map(float, np.linalg.solve(curvature, slope).clip(-limit, limit))
    pixel = longest / max(size)
    return evidence.score, geometry.moved(across * pixel, downwards * pixel, growth)


def _corner(sensor: tuple[int, int], frame: tuple[int, int], scale: float) -> tuple[float, float]:
    """Where a centred frame of working pixels starts on the sensor."""
    return (sensor[0] - frame[0] / scale) / 2, (sensor[1] - frame[1] / scale) / 2


def _shaped(
    sensor: tuple[int, int],
    orientation: int,
    place: tuple[float, float],
    size: tuple[int, int],
    scale: float,
    probe: Probe,
) -> Geometry:
    """The geometry centred as the working copy is, in the probe's exact proportions."""
    factor = max(size) / scale / max(probe.size)
    width, height = probe.size[0] * factor, probe.size[1] * factor
    x, y = place[0] + (size[0] / scale - width) / 2, place[1] + (size[1] / scale - height) / 2
    return Geometry(sensor, orientation, x, y, width, height)


def _spectrum(plane: np.ndarray, like: np.ndarray) -> np.ndarray:
    # Sizes rich in factors of two transform nearly twice as fast.
    shape = [32 * cv2.getOptimalDFTSize(-(-side // 32)) for side in like.shape]
    padded = np.zeros(shape, np.float32)
    padded[: plane.shape[0], : plane.shape[1]] = plane
    return cv2.dft(padded, padded)


def peak_of(
    surface: np.ndarray, start: tuple[int, int], stop: tuple[int, int]
) -> tuple[float, float, float]:
    """The highest value between two corners, and its position to a fraction of a pixel."""
    _, peak, _, (x, y) = cv2.minMaxLoc(surface[start[1] : stop[1] + 1, start[0] : stop[0] + 1])
    x, y = x + start[0], y + start[1]

    def offset(line: np.ndarray, at: int) -> float:
        before, after = float(line[at - 1]), float(line[(at + 1) % len(line)])
        return min(max((after - before) / max(4 * peak - 2 * before - 2 * after, 1), -0.5), 0.5)

    return peak, x + offset(surface[y], x), y + offset(surface[:, x], y)

"""Finding where, and at what scale, a probe might lie on the sensor.

A sweep works on small copies, where each scale costs one Fourier transform an orientation and
few scales are needed. It only proposes: `refine` then fits each proposal on a larger copy.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from sourceprint.camera.fingerprint.correlation import Spectrum, correlations, fast_length, spectrum
from sourceprint.camera.fingerprint.evidence import BLOCK, Evidence, block_sums
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.planes import Fingerprint, oriented
from sourceprint.camera.residual.denoising import Noise, Pixels
from sourceprint.camera.residual.probe import Probe
from sourceprint.core.parallel import helpers, in_order
from sourceprint.media.sizes import Size, scaled, size_of, turned

STEP = 4  # pixels between the probe sizes tried, which leaves its edges at most a pixel off
CENTRE = 3  # pixels either way within which a position counts as centred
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
    turn: float = 0,
) -> Iterator[list[Proposal]]:
    """For each of `lengths`, the best position and the best centred one in each orientation.

    Args:
        scale: working pixels per sensor pixel.
        lengths: sizes to try for the probe's longer side, in working pixels.
        part: the share of the sensor's width and height to search, about its centre.
        turn: of the probe on the sensor, in radians.
    """
    sensor = fingerprint.size
    margin = 2 * round(_MARGIN * max(sensor) * scale)
    width, height = (round(side * part * scale) + margin for side in sensor)
    region = Geometry(
        sensor, 1, *_corner(sensor, (width, height), scale), width / scale, height / scale
    )
    plane = fingerprint.seen(region, (width, height))
    facing: dict[Size, dict[int, Spectrum]] = defaultdict(dict)
    for each in orientations:
        across, down = frame = turned((width, height), each)
        facing[frame][each] = spectrum(
            oriented(plane, each), (fast_length(across), fast_length(down))
        )

    def place(copy: tuple[Noise, Size]) -> list[Proposal]:
        nearest, size = copy
        residual = levelled(nearest, size, turn)
        found = []
        for frame, group in facing.items():
            spare = frame[0] - size[0], frame[1] - size[1]
            if min(spare) < 0:
                continue
            surfaces = correlations(list(group.values()), residual, spare[1] + 2)
            for each, surface in zip(group, surfaces, strict=True):
                origin = _corner(turned(sensor, each), frame, scale)
                for centred, score, x, y in _peaks(surface, *spare):
                    corner = origin[0] + x / scale, origin[1] + y / scale
                    geometry = _shaped(sensor, each, corner, size, scale, probe)
                    found.append(Proposal(score, replace(geometry, turn=turn), centred))
        return found

    sizes = ((length, scaled(probe.size, length)) for length in lengths)
    # A sliver holds too little to be placed.
    copies = ((probe.careful(length), size) for length, size in sizes if min(size) >= 2 * BLOCK)
    return in_order(place, copies, helpers())


def _peaks(surface: Pixels, across: int, down: int) -> Iterator[tuple[bool, float, float, float]]:
    """The score and the place of the highest peak, and of the highest centred one."""
    deviation = float(surface[:: 1 + down // 24].std()) or 1
    middle = max(across // 2 - CENTRE, 0), max(down // 2 - CENTRE, 0)
    for centred, (left, top) in ((False, (0, 0)), (True, middle)):
        peak, x, y = peak_of(surface, (left, top), (across - left, down - top))
        yield centred, peak / deviation, x, y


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
    sharpness = max(
        float((4 * here - left - right - up - down).sum()) / 2, float(here.sum()) / 2, 1
    )
    weight = np.kron(evidence.variances + 1, np.ones((4, 4)))
    weight *= sharpness / weight.sum()
    y, x = (np.indices(here.shape) + 0.5) * BLOCK - np.reshape(size[::-1], (2, 1, 1)) / 2
    pull_x, pull_y = (right - left) / 2, (down - up) / 2
    # As complex numbers, a shift is one coefficient, and a growth with a turn is another.
    terms = np.stack([np.ones(here.size), (x + 1j * y).ravel()])
    curvature = (terms.conj() * weight.ravel()) @ terms.T + 1e-3 * np.eye(2)
    shift, spin = np.linalg.solve(curvature, terms.conj() @ (pull_x + 1j * pull_y).ravel())
    shift = complex(*np.clip([shift.real, shift.imag], -1, 1)) * longest / max(size)
    shift *= np.exp(1j * geometry.turn)
    growth, turn = map(float, np.clip([spin.real, spin.imag], -3 / max(size), 3 / max(size)))
    moved = geometry.moved(shift.real, shift.imag, growth)
    return evidence.score, replace(moved, turn=geometry.turn + turn if geometry.turn else 0)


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


def levelled(residual: Noise, size: Size, turn: float) -> Pixels:
    """At `size`, and turned back about its centre."""
    sized = cv2.resize(residual.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    if not turn:
        return sized
    matrix = cv2.getRotationMatrix2D(((size[0] - 1) / 2, (size[1] - 1) / 2), -math.degrees(turn), 1)
    return cv2.warpAffine(sized, matrix, size, flags=cv2.INTER_CUBIC)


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

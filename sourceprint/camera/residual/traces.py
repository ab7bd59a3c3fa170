"""Reading how a picture was turned and resized from the traces that this leaves.

The camera's own 8-pixel blocks stay in an edited copy, turned and resized with it, and so does the
beat of the interpolation. Both make the strength of fine detail rise and fall periodically.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
import scipy.fft
from numpy.typing import NDArray

from sourceprint.camera.residual.denoising import Plane
from sourceprint.media.pictures import Grey

GREATEST_TURN = math.radians(11)

_WINDOW = 2048  # pixels a side, at most
_SCALES = 0.35, 1.05
_HARMONICS = np.arange(1, 5) / 8
_PEAKS = 60
_STRONGEST = 12  # times the usual power. One peak alone must not decide.
_CLEAR = 24  # the sum of powers that noise seldom reaches

Frequencies = NDArray[np.complex128]  # cycles a pixel, across and down


class Trace(NamedTuple):
    """`turn` is of the picture on the sensor, in radians; `scale` is its pixels for each there."""

    turn: float
    scale: float
    power: float


def traces(luma: Grey) -> list[Trace]:
    """The likeliest few, best first."""
    rows, columns = (
        slice((side - (kept := min(side // 32 * 32, _WINDOW))) // 2, (side + kept) // 2)
        for side in luma.shape
    )
    levels = luma[rows, columns].astype(np.float32)
    across, down = _power(levels, 2, 0), _power(levels, 0, 2)
    # Each is a turn and a scale as one complex number: first plain turns, then what peaks suggest.
    plain = np.exp(1j * np.arange(-GREATEST_TURN, GREATEST_TURN, 0.3 / max(levels.shape)))
    peaks = np.concatenate([_peaks(across), -1j * _peaks(down)])
    tried = np.concatenate([plain, np.outer([peaks, 1 - peaks], 1 / _HARMONICS).ravel()])
    turns, scales = -np.angle(tried), 1 / np.abs(tried)
    beats = np.column_stack([np.outer(tried, _HARMONICS), tried - 1 / scales])
    each = _at(across, beats) + _at(down, 1j * beats)
    powers = (_STRONGEST * np.log1p(each / _STRONGEST)).sum(axis=1)
    powers[: len(plain)] *= 1.25  # most edits keep the size
    powers *= (np.abs(turns) <= GREATEST_TURN) & (scales == scales.clip(*_SCALES))
    found: list[Trace] = []
    while len(found) < 8 and powers[best := powers.argmax()] > _CLEAR:
        found.append(Trace(float(turns[best]), float(scales[best]), float(powers[best])))
        powers[np.abs(tried - tried[best]) < 0.003] = 0
    return found


def _power(levels: Plane, across: int, down: int) -> Plane:
    """The spectrum of the detail's strength, over its surroundings'. Its columns start at 0."""
    detail = np.abs(np.asarray(cv2.Sobel(levels, -1, across, down, ksize=1), np.float32))
    detail /= cv2.blur(detail, (17, 17)) + 0.5
    detail -= detail.mean()
    power = np.abs(scipy.fft.rfft2(detail)) ** 2
    # The file's own blocks say nothing.
    rows, columns = (
        np.abs((np.arange(count) + side / 16) % (side / 8) - side / 16) < 4
        for count, side in zip(power.shape, levels.shape, strict=True)
    )
    power[np.ix_(rows, columns)] = 0
    usual = np.maximum(cv2.blur(power, (15, 15)), cv2.blur(power, (41, 1)) / 1.5)
    return np.asarray(
        power / (np.maximum(usual, cv2.blur(power, (1, 41)) / 1.5) + 1e-9), np.float32
    )


def _peaks(power: Plane) -> Frequencies:
    """The highest, each also mirrored through the origin."""
    down, across = np.nonzero(power > 6)
    order = np.argsort(-power[down, across])[:_PEAKS]
    found = across[order] / (2 * power.shape[1] - 2) + 1j * np.fft.fftfreq(len(power))[down[order]]
    return np.concatenate([found, -found])


def _at(power: Plane, frequencies: Frequencies) -> Plane:
    folded = frequencies - frequencies.round()
    folded *= np.where(folded.real < 0, -1, 1)
    x, y = folded.real * (2 * power.shape[1] - 2), folded.imag % 1 * len(power)
    return np.asarray(
        cv2.remap(power, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR)
    )

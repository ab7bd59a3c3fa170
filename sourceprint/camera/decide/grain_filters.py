"""Telling a sensor's pattern from the grain that a filter lays on every picture.

Between two edited files, either would agree. But a sensor's finest grain is faint, the more so in
a shrunk copy, and it grows with brightness. A filter's must be strong to be seen, and is even.
"""

import cv2
import numpy as np

from sourceprint.camera.fingerprint.evidence import BLOCK
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.residual.denoising import Pixels, Plane
from sourceprint.camera.residual.probe import shrunk
from sourceprint.media.sizes import size_of

# Grey levels of fine grain. Real sensors' copies of 1600 pixels hold up to 0.3.
_FAINT, _AT = 0.35, 1600
_PLAIN, _IMPOSSIBLE = 1.2, 2
# The least growth with brightness, where a sensor's is 1. Compression wipes a filter's grain from
# one picture's shadows, which between two photos can pass for much of that.
_GROWTH, _GROWTH_IN_A_PAIR = 0.4, 0.75
_WINDOW = 2048  # pixels a side that are measured


def is_shared(hit: Hit, purity: float | None = None, *, tagged: bool = False) -> bool:
    """Whether what the probe has in common with the fingerprint behaves as no sensor's does.

    Args:
        purity: of the fingerprint. Without it, that is one photo as noisy as the probe.
        tagged: whether the files have a camera's tags, and so the benefit of any doubt.
    """
    window = tuple(slice(cut := max(side - _WINDOW, 0) // 2, side - cut) for side in hit.measured)
    luma, pattern, residual = (
        each[window[::-1]].astype(np.float32)
        for each in (shrunk(hit.probe.luma, hit.measured), hit.pattern, hit.residual)
    )
    if min(luma.shape) < 4 * BLOCK or not pattern.any():
        return False
    pattern /= pattern.std()
    least_growth = _GROWTH_IN_A_PAIR if purity is None else _GROWTH
    if purity is None:
        purity = float((residual * pattern).mean() / (residual.std() + 1e-6))
    strength, growth, doubt = _measured(luma, pattern)
    strength /= np.sqrt(max(purity, 0.01))
    if tagged:
        return bool(strength > _PLAIN and growth + 2 * doubt < 0.25)
    frame = max(hit.geometry.sensor) * max(hit.measured) / hit.geometry.longest
    if strength < _FAINT * max(frame / _AT, 1):
        return False
    return bool(strength > _IMPOSSIBLE or growth - 2 * doubt < least_growth)


def _measured(luma: Plane, pattern: Plane) -> tuple[float, float, float]:
    """The pattern's strength in grey levels, its power of brightness, and that power's error."""
    detail, grain = (each - cv2.GaussianBlur(each, (0, 0), 1.5) for each in (luma, pattern))
    weighted = grain * ((luma > 8) & (luma < 245)) / (cv2.blur(detail * detail, (9, 9)) + 6)
    shown, due, brightness = map(_by_block, (weighted * detail, weighted * grain, luma))
    if due.sum() <= 0 or (strength := shown.sum() / due.sum()) <= 0:
        return 0, 0, 0
    brighter = brightness / np.average(brightness, weights=due) - 1
    left = shown - strength * due
    leverage = strength * (due * brighter**2).sum() + 1e-9
    growth = (left * brighter).sum() / leverage
    doubt = np.linalg.norm(left * brighter) / leverage
    return float(strength), float(growth), float(doubt)


def _by_block(plane: Pixels) -> Pixels:
    width, height = (side // BLOCK for side in size_of(plane))
    return cv2.resize(np.asarray(plane, float), (width, height), interpolation=cv2.INTER_AREA)

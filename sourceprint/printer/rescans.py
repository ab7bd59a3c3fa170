"""Small changes that scanning or saving the same paper again would make.

Training sees codes changed in these ways, so that neither the network nor the texture profiles take
such a change for another printer. Larger ones stay unfamiliar, as they should.
"""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sourceprint.media.pictures import Grey

Levels = NDArray[np.generic]


def _compressed(pixels: Grey, random: Generator) -> Levels:
    _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(85, 96))])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE))


def _softened(pixels: Grey, random: Generator) -> Levels:
    return cv2.GaussianBlur(pixels, (0, 0), random.uniform(0.3, 0.45))


def _noisier(pixels: Grey, random: Generator) -> Levels:
    return pixels + random.normal(0, random.uniform(1, 2), pixels.shape)


def _toned(pixels: Grey, random: Generator) -> Levels:
    return np.asarray(255 * (pixels / 255) ** np.exp(random.uniform(-0.2, 0.2)))


def _laid_askew(pixels: Grey, random: Generator) -> Levels:
    """Turned and turned back, as software that straightens a page and then extraction do."""
    side = len(pixels)
    turn = np.array(cv2.getRotationMatrix2D((side / 2,) * 2, random.uniform(2, 45), 1), float)
    turn[:, 2] += side // 4
    edge = cv2.BORDER_REFLECT
    askew = cv2.warpAffine(pixels, turn, (side * 3 // 2,) * 2, None, cv2.INTER_CUBIC, edge)
    return cv2.warpAffine(askew, turn, (side, side), None, cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)


_CHANGES = (_compressed, _softened, _noisier, _toned, _laid_askew)


def rescanned(pixels: Grey, number: int, random: Generator) -> Grey:
    """`pixels` with one change. Consecutive numbers take the kinds of change in turn."""
    changed = _CHANGES[number % len(_CHANGES)](pixels, random)
    return np.asarray(changed.astype(np.float32).round().clip(0, 255), np.uint8)

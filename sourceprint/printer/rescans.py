"""Changes that scanning or saving the same paper again would make.

Training sees codes changed in these ways, so that neither the network nor the texture profiles take
such a change for another printer. Small changes widen each printer's profile. Each of the larger
`CAPTURES` gets profiles of its own, and anything else stays unfamiliar, as it should.
"""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from sourceprint.media.pictures import Grey

Levels = NDArray[np.generic]


def _compressed(pixels: Grey, random: Generator, low: int = 85, high: int = 96) -> Levels:
    quality = int(random.integers(low, high))
    _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])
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


def _turned(pixels: Grey, random: Generator, kind: Image.Resampling) -> Levels:
    """By an editor, and back again by extraction."""
    side, degrees = len(pixels), random.uniform(2, 45)
    padded = np.pad(pixels, side // 4, "reflect")
    askew = np.asarray(Image.fromarray(padded).rotate(degrees, kind))
    turn = np.array(cv2.getRotationMatrix2D(((len(askew) - 1) / 2,) * 2, -degrees, 1), float)
    turn[:, 2] -= side // 4
    return cv2.warpAffine(askew, turn, (side, side), None, cv2.INTER_CUBIC)


def _sharpened(pixels: Grey, random: Generator) -> Levels:
    blurred = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), random.uniform(0.7, 1.5))
    return np.asarray(pixels + random.uniform(0.3, 1.1) * (pixels - blurred))


def _enlarged(pixels: Grey, random: Generator) -> Levels:
    side = round(len(pixels) * random.uniform(1.15, 1.5))
    kinds = Image.Resampling.BICUBIC, Image.Resampling.LANCZOS
    sized = np.asarray(Image.fromarray(pixels).resize((side, side), kinds[int(random.integers(2))]))
    skew = cv2.getRotationMatrix2D((side / 2,) * 2, random.uniform(-0.5, 0.5), 1)
    method = (cv2.INTER_CUBIC, cv2.INTER_LANCZOS4)[int(random.integers(2))]
    return cv2.warpAffine(sized, skew, (side, side), None, method, cv2.BORDER_REFLECT)


_CHANGES = (_compressed, _softened, _noisier, _toned, _laid_askew)
# Each name ends "it looks as if it was ...". Shrinking is not among them: a printer's shrunk codes
# look like the plain ones of a twin with finer grain.
CAPTURES: dict[str, Callable[[Grey, Generator], Levels]] = {
    "compressed": partial(_compressed, low=40, high=76),
    "turned": partial(_turned, kind=Image.Resampling.BICUBIC),
    "turned softly": partial(_turned, kind=Image.Resampling.BILINEAR),
    "sharpened": _sharpened,
    "enlarged": _enlarged,
}


def rescanned(pixels: Grey, number: int, random: Generator) -> Grey:
    """`pixels` with one small change. Consecutive numbers take the kinds of change in turn."""
    return _eight_bit(_CHANGES[number % len(_CHANGES)](pixels, random))


def captured(pixels: Grey, capture: str, random: Generator) -> Grey:
    return _eight_bit(CAPTURES[capture](pixels, random))


def _eight_bit(levels: Levels) -> Grey:
    return np.asarray(levels.astype(np.float32).round().clip(0, 255), np.uint8)

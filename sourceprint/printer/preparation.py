"""From a code on a page to what the network and the texture model read."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.media.pictures import Grey
from sourceprint.printer import texture
from sourceprint.printer.details import Architecture, Sampling
from sourceprint.qr.results import Code

MIN_SIDE = 96  # pixels: below this a module has no inside to measure
_MOST_ACROSS = 8  # blocks along a side; on a larger code they are spread out
_MEASURED_SIDE = 1024
_RIM = 0.035  # of the side: not measured, since a crop or a misplaced corner can spoil it


@dataclass(frozen=True, eq=False)
class PreparedCode:
    """One code's blocks, in reading order, and its texture.

    Attributes:
        starts: where the blocks begin along either side, in pixels of `side`.
        levels: the brightness that the network sees as 0, and as 1.
    """

    blocks: NDArray[np.uint8]
    starts: NDArray[np.int64]
    side: int
    levels: tuple[float, float]
    texture: texture.Vector

    def inputs(self) -> NDArray[np.float32]:
        low, high = self.levels
        return np.asarray((self.blocks.astype(np.float32) - low) / (high - low), np.float32)

    def outlines(self, code: Code) -> NDArray[np.float64]:
        """The corners of each block on the page, as blocks × 4 × `[x, y]`."""
        square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
        to_page = cv2.getPerspectiveTransform(square * self.side, np.array(code.corners, "f"))
        origins = np.array([(x, y) for y in self.starts for x in self.starts], np.float64)
        upright = origins[:, None] + square * self.blocks.shape[1]
        return np.asarray(cv2.perspectiveTransform(upright, to_page), np.float64)


def working_side(side: int, dpi: float | None, sampling: Sampling) -> int:
    """The size at which to read a code that spans `side` pixels of its page."""
    return sampling.size or round(
        side * (sampling.dpi / dpi if sampling.dpi and dpi else sampling.scale)
    )


def resized(pixels: Grey, side: int) -> Grey:
    method = cv2.INTER_AREA if side < len(pixels) else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (side, side), interpolation=method), np.uint8)


def cut(pixels: Grey, architecture: Architecture) -> PreparedCode:
    """Cut up an upright code that is at its working size."""
    side, block = len(pixels), architecture.block
    across = np.clip(int(side / block + 0.25), 2, _MOST_ACROSS)
    starts = np.linspace(0, side - block, across).round().astype(np.int64)
    margin = max(round(side * _RIM), (side - _MEASURED_SIDE) // 2)
    middle = pixels[margin : side - margin, margin : side - margin]
    return PreparedCode(
        blocks=np.array([pixels[y : y + block, x : x + block] for y in starts for x in starts]),
        starts=starts,
        side=side,
        levels=texture.levels(middle) if architecture.magnify else (127.5, 255),
        texture=texture.measure(middle),
    )

"""A picture in question, with the residuals that a search asks for again and again."""

import math
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sourceprint.camera.residual import denoising
from sourceprint.camera.residual.denoising import Noise, Reading
from sourceprint.media.pictures import Grey
from sourceprint.media.sizes import Size, scaled, size_of

SMALLEST = 64  # pixels on the shorter side
MIDDLE = 0.3  # of each side
_RUNG = 1.12  # residuals are made only at sizes this far apart


def shrunk(luma: Grey, size: Size) -> Grey:
    image = Image.fromarray(luma)
    return np.asarray(image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2))


class Probe:
    """Brightness in stored order: all of a file's, or a `part` whose corner is at `origin`."""

    def __init__(
        self,
        luma: Grey,
        part: Literal["whole", "unframed", "middle"] = "whole",
        origin: Size = (0, 0),
    ) -> None:
        self.luma = np.ascontiguousarray(luma)
        self.part = part
        self.origin = origin
        self.size = size_of(luma)
        self._quick: Noise | None = None
        self._rungs: dict[tuple[int, Reading], Noise] = {}

    @property
    def is_blank(self) -> bool:
        return min(self.size) < SMALLEST or int(np.ptp(self.luma[::3])) < 2

    @property
    def quick(self) -> Noise:
        # Not a `cached_property`, whose one lock in Python 3.11 would make threads take turns.
        if self._quick is None:
            self._quick = denoising.quick(self.luma)
        return self._quick

    def careful(self, longest: float = math.inf, reading: Reading = "one-scale") -> Noise:
        """The careful residual of the picture shrunk to about `longest`, and never enlarged."""
        rung = round(math.log(max(max(self.size) / longest, 1), _RUNG))
        if (rung, reading) not in self._rungs:
            size = scaled(self.size, max(self.size) / _RUNG**rung)
            self._rungs[rung, reading] = denoising.careful(shrunk(self.luma, size), reading)
        return self._rungs[rung, reading]

    @cached_property
    def middle(self) -> "Probe":
        left, top = (round(side * (1 - MIDDLE) / 2) for side in self.size)
        return Probe(self.luma[top:-top, left:-left], "middle", (left, top))

    @cached_property
    def unframed(self) -> "Probe":
        """The photo inside a plain border or a screenshot, or this probe if there is none."""
        edge = np.concatenate([self.luma[0], self.luma[-1], self.luma[:, 0], self.luma[:, -1]])
        background = int(np.bincount(edge).argmax())
        if (edge == background).mean() < 0.4:
            return self
        content = (np.abs(np.arange(256) - background) > 3)[self.luma]
        rows = _longest_run(content.mean(axis=1))
        columns = _longest_run(content[rows].mean(axis=0))
        inner = self.luma[rows, columns]
        # A frame has two opposite sides, where a burnt-out sky has one.
        framed = any(
            run.start > 0 and run.stop < side
            for run, side in zip((rows, columns), self.luma.shape, strict=True)
        )
        if not framed or min(inner.shape) < 2 * SMALLEST or inner.size < self.luma.size / 10:
            return self
        return Probe(inner, "unframed", (int(columns.start), int(rows.start)))


def _longest_run(content: NDArray[np.float64]) -> slice:
    """The longest stretch of lines that are at least half as full as the fullest."""
    changes = np.flatnonzero(np.diff(content >= content.max() / 2, prepend=False, append=False))
    start, stop = max(changes.reshape(-1, 2), key=lambda run: run[1] - run[0])
    return slice(start, stop)

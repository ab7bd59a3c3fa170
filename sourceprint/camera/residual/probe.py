"""A picture in question, with the residuals that a search asks for again and again."""

import math
from functools import cached_property
from typing import Literal

import numpy as np
from PIL import Image

from sourceprint.camera.residual import denoising
from sourceprint.camera.residual.denoising import Noise, Reading
from sourceprint.camera.residual.panels import Edges, panels
from sourceprint.camera.residual.traces import Trace, traces
from sourceprint.media.pictures import Grey
from sourceprint.media.sizes import Size, scaled, size_of

SMALLEST = 64  # pixels on the shorter side
MIDDLE = 0.3  # of each side
_RUNG = 1.12  # residuals are made only at sizes this far apart

Part = Literal["whole", "panel", "middle"]


def shrunk(luma: Grey, size: Size) -> Grey:
    image = Image.fromarray(luma)
    return np.asarray(image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2))


class Probe:
    """Brightness in stored order: all of a file's, or a `part` whose corner is at `origin`.

    All but a `region` is painted white, which holds no pattern, so that the rest keeps its place.
    """

    def __init__(
        self,
        luma: Grey,
        part: Part = "whole",
        origin: Size = (0, 0),
        region: Edges | None = None,
    ) -> None:
        self.luma = np.ascontiguousarray(luma)
        self.part = part
        self.origin = origin
        self.size = size_of(luma)
        self._region = region
        if region:
            inside = np.s_[region[1] : region[3], region[0] : region[2]]
            self.luma = np.full_like(self.luma, 255)
            self.luma[inside] = luma[inside]
        self._rungs: dict[tuple[int, Reading], Noise] = {}

    @property
    def is_blank(self) -> bool:
        return min(self.size) < SMALLEST or int(np.ptp(self.luma[::3])) < 2

    @cached_property
    def quick(self) -> Noise:
        return denoising.quick(self.luma)

    def careful(self, longest: float = math.inf, reading: Reading = "one-scale") -> Noise:
        """The careful residual of the picture shrunk to about `longest`, and never enlarged."""
        rung = round(math.log(max(max(self.size) / longest, 1), _RUNG))
        if (rung, reading) not in self._rungs:
            size = scaled(self.size, max(self.size) / _RUNG**rung)
            self._rungs[rung, reading] = self._residual(size, reading)
        return self._rungs[rung, reading]

    @cached_property
    def middle(self) -> Probe:
        left, top = (round(side * (1 - MIDDLE) / 2) for side in self.size)
        return self._cut(np.s_[top:-top, left:-left], "middle", (left, top))

    @cached_property
    def traces(self) -> list[Trace]:
        return traces(self.luma)

    @cached_property
    def panels(self) -> list[Probe]:
        """The pictures that it seems to hold, the fullest first."""
        if self._region:
            chosen = self._panel(self._region)
            return [chosen, *chosen.panels]
        return [self._panel(each) for each in panels(self.luma)]

    @cached_property
    def main(self) -> Probe:
        """The fullest panel, if it has a seam on two opposite sides. A horizon gives only one."""
        if self._region:
            return self.panels[0].main
        for panel in self.panels[:1]:
            before = np.subtract(panel.origin, self.origin)
            if ((before > 0) & (before + panel.size < self.size)).any():
                return panel
        return self

    def overlaps(self, other: Probe) -> bool:
        ends = np.minimum(np.add(self.origin, self.size), np.add(other.origin, other.size))
        return bool((ends > np.maximum(self.origin, other.origin)).all())

    def _panel(self, edges: Edges) -> Probe:
        left, top, right, bottom = edges
        origin = self.origin[0] + left, self.origin[1] + top
        return self._cut(np.s_[top:bottom, left:right], "panel", origin)

    def _cut(self, within: tuple[slice, slice], part: Part, origin: Size) -> Probe:
        return Probe(self.luma[within], part, origin)

    def _residual(self, size: Size, reading: Reading) -> Noise:
        return denoising.careful(shrunk(self.luma, size), reading)

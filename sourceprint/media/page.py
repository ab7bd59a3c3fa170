"""One page's pixels."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from sourceprint.core.findings import PageInfo
from sourceprint.media.pictures import Grey
from sourceprint.media.projection import Matrix, warp


@dataclass(frozen=True, eq=False)
class Overlay:
    """What a PDF draws over or beside its scan. `to_page` takes these pixels to the scan's."""

    pixels: Grey
    to_page: Matrix


@dataclass(frozen=True, eq=False)
class Page:
    """A page as a viewer shows it. `PageInfo` describes the attributes that they share.

    Attributes:
        pixels: brightness, rows first. For a scan, the scanner's own pixels.
    """

    number: int
    pixels: Grey
    dpi: float | None = None
    scanner: str | None = None
    born_digital: bool = False
    overlay: Overlay | None = None

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def info(self) -> PageInfo:
        return PageInfo(
            number=self.number,
            size=self.size,
            dpi=self.dpi,
            scanner=self.scanner,
            born_digital=self.born_digital,
        )

    def preview(self, longest: int = 1200) -> Image.Image:
        """A small grey copy with no metadata, for pages and reports."""
        scale = min(1, longest / max(self.size))
        width, height = (max(1, round(side * scale)) for side in self.size)
        pixels = self.pixels
        if self.overlay:
            back = np.linalg.inv(self.overlay.to_page)
            drawn = warp(self.overlay.pixels, back, self.size, cv2.INTER_LINEAR, 255)
            pixels = np.minimum(pixels, drawn)
        small = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
        return Image.fromarray(small)

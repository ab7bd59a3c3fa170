"""One page's pixels."""

from dataclasses import dataclass

import cv2
from PIL import Image

from sourceprint.images import Grey
from sourceprint.qr.results import PageInfo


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
        small = cv2.resize(self.pixels, (width, height), interpolation=cv2.INTER_AREA)
        return Image.fromarray(small)

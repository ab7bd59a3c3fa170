"""Reading payloads, with zxing-cpp."""

from collections.abc import Iterator
from typing import cast

import numpy as np
import zxingcpp

from sourceprint.media.pictures import Grey
from sourceprint.qr import geometry
from sourceprint.qr.geometry import Plane, Pyramid
from sourceprint.qr.grid import MARGIN, STEP, Grid

_MODELS = zxingcpp.BarcodeFormats(
    [zxingcpp.BarcodeFormat.QRCodeModel1, zxingcpp.BarcodeFormat.QRCodeModel2]
)


def read_level(pyramid: Pyramid, level: int) -> Iterator[tuple[Grid, str]]:
    """The codes that decode as they lie on the page."""
    for read in _read(pyramid.levels[level]):
        at = read.position
        points = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
        corners = geometry.clockwise(np.array([(each.x, each.y) for each in points], float))
        if geometry.is_plausible(corners):
            modules = 17 + 4 * int(cast("dict[str, str]", read.extra)["Version"])
            grid = Grid(pyramid, corners * 2**level, modules, inverted=False)
            if grid.mark_scores.sum() < 0:
                grid = Grid(pyramid, grid.corners, modules, inverted=True)
            yield grid, read.text


def read_grid(grid: Grid) -> str | None:
    """The payload of a code that has been straightened, evened out and given a quiet zone."""
    for ink in _renderings(grid):
        paper = (255 * (ink.max() - ink) / (np.ptp(ink) + 1e-6)).astype(np.uint8)
        for read in _read(np.pad(paper, MARGIN * STEP, constant_values=255)):
            return str(read.text)
    return None


def _renderings(grid: Grid) -> Iterator[Plane]:
    """Its modules with the marks repaired, and then its pixels, which may bend off the grid."""
    ring = abs(np.mgrid[-3:5, -3:5]).max(0)
    mark = np.isin(ring, (0, 1, 3))
    for threshold in (0, 0.3, -0.3):
        dark = grid.cells > threshold
        dark[:8, :8], dark[:8, -8:], dark[-8:, :8] = mark, mark[:, ::-1], mark[::-1]
        yield dark.repeat(STEP, 0).repeat(STEP, 1).astype(np.float32)
    edge = (MARGIN - 2) * STEP
    yield grid.ink[edge:-edge, edge:-edge]
    yield grid.view(6)


def _read(pixels: Grey) -> list[zxingcpp.Barcode]:
    return zxingcpp.read_barcodes(pixels, _MODELS, text_mode=zxingcpp.TextMode.Plain)

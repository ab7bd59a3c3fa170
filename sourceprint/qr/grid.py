"""Laying a grid of modules over a suspected code, and measuring how much like a code it is."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from sourceprint.media.projection import Points, homography, project, square
from sourceprint.qr import geometry, marks
from sourceprint.qr.geometry import Plane, Pyramid

SIZES = range(21, 178, 4)  # modules a side, in versions 1 to 40
STEP = 4  # pixels a module in a straightened view
MARGIN = 4  # modules around it

_LONE_MARK_VERSIONS = 10
_MARK = geometry.standardised(marks.pattern(*np.mgrid[-3.0:4, -3.0:4]).ravel())


def anchors(modules: int) -> Points:
    """The centres of the three marks, and of where a fourth would be."""
    return square(3.5, modules - 3.5)


@dataclass(frozen=True, eq=False)
class Grid:
    """A guess at where a code lies. `corners` are in the order of `Code.corners`."""

    pyramid: Pyramid
    corners: Points
    modules: int
    inverted: bool

    def locate(self, points: Points) -> Points:
        """Where points given in modules lie on the page."""
        return project(homography(square(0, self.modules), self.corners), points)

    def view(self, step: int = STEP) -> Plane:
        """The code and its margin, straightened, with ink high."""
        side = (self.modules + 2 * MARGIN) * step
        around = self.locate(square(-MARGIN, self.modules + MARGIN))
        return self.pyramid.ink(around, (side, side), self.inverted)

    @cached_property
    def ink(self) -> Plane:
        """The view with light and shade evened out: about 1 for ink and -1 for paper."""
        seen = self.view()
        inner = seen[MARGIN * STEP : -MARGIN * STEP, MARGIN * STEP : -MARGIN * STEP]
        low, high = np.percentile(inner[::2, ::2], [2, 98]).tolist()
        inner = inner.clip(low, high)
        window = (7 * STEP + 1,) * 2
        level = cv2.blur(inner, window)
        swing = cv2.blur(abs(inner - level), window)
        swing = np.maximum(swing, 0.3 * swing.mean() + 0.5)
        level, swing = (
            cv2.copyMakeBorder(each, *(MARGIN * STEP,) * 4, cv2.BORDER_REPLICATE)
            for each in (level, swing)
        )
        return np.asarray(((seen - level) / swing).clip(-1, 1), np.float32)

    @cached_property
    def _smooth(self) -> Plane:
        return np.asarray(cv2.GaussianBlur(self.ink, (5, 5), 0.3 * STEP), np.float32)

    @cached_property
    def cells(self) -> Plane:
        """The ink of each module, rows first."""
        centres = _centres(self.modules)
        return geometry.sample(self._smooth, (centres + MARGIN) * STEP)

    @cached_property
    def mark_scores(self) -> Plane:
        """How well the three marks match, from -1 to 1."""
        corners = [self.cells[:7, :7], self.cells[:7, -7:], self.cells[-7:, :7]]
        return np.asarray(geometry.standardised(np.reshape(corners, (3, -1))) @ _MARK)

    @cached_property
    def timing_scores(self) -> Plane:
        """How well the two lines of alternating modules between the marks match, from -1 to 1."""
        lines = np.array([self.cells[6, 7:-7], self.cells[7:-7, 6]])
        wanted = np.arange(self.modules - 14, dtype=np.float32) % 2
        return np.asarray(geometry.standardised(lines) @ geometry.standardised(wanted))

    @cached_property
    def crispness(self) -> float:
        """Contrast at the modules' centres over that at their corners: 1 if there is no grid."""
        between = geometry.sample(self._smooth, (_centres(self.modules - 1) + 0.5 + MARGIN) * STEP)
        return float((self.cells.var() + 1e-3) / (between.var() + 1e-3))

    @cached_property
    def busy_share(self) -> float:
        """The share of the code, marks aside, in which ink and paper alternate both ways."""
        cells = self.cells
        across, down = (
            (cells[1:, 1:] * before < 0) & (abs(cells[1:, 1:] - before) > 0.5)  # more than grain
            for before in (cells[1:, :-1], cells[:-1, 1:])
        )
        rates = [cv2.blur(each.astype(np.float32), (5, 5)) for each in (across, down)]
        busy = (np.minimum(*rates) > 0.15) & (np.minimum(*rates) < 0.9)  # not blank or chequered
        counted = np.ones_like(busy)
        counted[:8, :8] = counted[:8, -8:] = counted[-8:, :8] = False
        return float(busy[counted].mean())

    @property
    def has_quiet_zone(self) -> bool:
        """Whether the modules just outside it are blank, but for a stroke or a blot."""
        around = (_centres(self.modules + 2) + MARGIN - 1) * STEP
        dark = geometry.sample(self._smooth, around) > 0.3
        shares = np.mean([dark[0], dark[-1], dark[:, 0], dark[:, -1]], axis=1)
        return bool(np.sort(shares)[-2] < 0.22)

    @property
    def quality(self) -> float:
        """For choosing among grids over one code."""
        patterns = self.mark_scores.mean() + self.timing_scores.mean()
        return float(patterns + np.log(self.crispness) + self.busy_share)

    def upright(self) -> Grid:
        """The best of the four ways up, for a code that has lost a mark."""
        turns = (np.roll(self.corners, quarters, axis=0) for quarters in (1, 2, 3))
        return best(self, *(replace(self, corners=corners) for corners in turns))

    def resized(self, modules: int) -> Self:
        """A grid of another size, with the marks where they are."""
        matrix = homography(anchors(modules), self.locate(anchors(self.modules)))
        return self._moved(project(matrix, square(0, modules)), modules)

    def with_corner_found(self, corner: int = 2) -> Self:
        """The grid with a corner that no mark holds moved to where the modules are crispest."""
        fixed = anchors(self.modules)
        centres = _centres(self.modules).reshape(-1, 2)
        centres = centres[:: len(centres) // 500 + 1]
        shifts = np.mgrid[-3:3.1:0.5, -3:3.1:0.5].reshape(2, -1).T
        moves = [homography(fixed, fixed + np.outer(np.arange(4) == corner, by)) for by in shifts]
        tried = np.array([project(move, centres) for move in moves])
        contrast = geometry.sample(self._smooth, (tried + MARGIN) * STEP).var(1)
        best = moves[int(contrast.argmax())]
        return self._moved(self.locate(project(best, square(0, self.modules))), self.modules)

    def tightened(self) -> Self:
        """The grid aligned, to a fraction of a pixel, with a clean drawing of its own modules."""
        drawn = np.pad(np.sign(self.cells), 1, constant_values=-1).repeat(STEP, 0).repeat(STEP, 1)
        template = np.asarray(cv2.GaussianBlur(drawn, (3, 3), 0), np.float32)
        aligned = geometry.align(template, self.ink, (MARGIN - 1) * STEP, cv2.MOTION_HOMOGRAPHY)
        if not aligned:
            return self
        corners = project(aligned[1], square(1, self.modules + 1) * STEP) / STEP - MARGIN
        return self._moved(self.locate(corners), self.modules)

    def _moved(self, corners: Points, modules: int) -> Self:
        if not geometry.is_plausible(corners):
            return self
        return replace(self, corners=corners, modules=modules)


def best(*grids: Grid) -> Grid:
    return max(grids, key=lambda grid: grid.quality)


def over_region(pyramid: Pyramid, corners: Points, inverted: bool) -> Grid | None:
    """The grid that fills a region, if its edges fall at regular steps both ways."""
    side = int(np.clip(geometry.sides(corners).mean(), 64, 400))
    seen = pyramid.ink(corners, (side, side), inverted)
    edges = np.array([abs(np.diff(seen, axis=axis)).mean(1 - axis) for axis in (0, 1)])
    spectra = abs(np.fft.rfft(geometry.standardised(edges), 4 * side)) ** 2 / side
    sizes = [size for size in SIZES if size + 2 < side / 2]
    peaks = np.array([spectra[:, 4 * size - 6 : 4 * size + 7].max(1).min() for size in sizes])
    if peaks.max() < 0.03:
        return None
    # Sharp edges also peak at twice and three times the true count
    likely = [sizes[i] for i in np.flatnonzero(peaks > 0.5 * peaks.max())[:2]]
    grid = best(*(Grid(pyramid, corners, size, inverted).tightened() for size in likely))
    return grid.upright().tightened()


def from_mark(pyramid: Pyramid, mark: marks.Mark, corner: int) -> Grid | None:
    """The grid that grows away from one corner of a lone mark until it meets blank paper."""
    grid = Grid(pyramid, np.roll(mark.outline(7), corner, axis=0), 7, mark.inverted)
    if grid.cells[3, 3] < 0:  # an Aztec code's target, which is a mark with a dot in its core
        return None
    for size in SIZES[:_LONE_MARK_VERSIONS]:
        corners = grid.locate(square(0, size))
        if not geometry.is_plausible(corners):
            return None
        grid = Grid(pyramid, corners, size, mark.inverted)
        if grid.busy_share < 0.4:
            return None
        grid = grid.tightened()
        if grid.has_quiet_zone:
            return grid.upright()
    return None


def _centres(modules: int) -> Points:
    return np.stack(np.meshgrid(*[np.arange(modules) + 0.5] * 2), -1)

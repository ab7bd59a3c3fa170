"""Which marks belong to one code, and the grid that they imply."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from sourceprint.media.projection import Points, project, square
from sourceprint.qr import geometry
from sourceprint.qr.geometry import Pyramid
from sourceprint.qr.grid import SIZES, Grid, anchors, best
from sourceprint.qr.marks import Mark

_DIRECTIONS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]], float)  # clockwise, along a mark's axes
_NEIGHBOURS = 2  # tried in each direction
_SPAN = (10, 200)  # modules between two marks' centres: 14 to 170, and room for perspective


@dataclass(frozen=True)
class Layout:
    """Two or three marks of a suspected code.

    Attributes:
        marks: by the corner that each holds: 0, 1 or 3.
        axes: the step of one module to the code's right and downwards, roughly.
        span: modules between the centres of two marks on one side.
        timing: how much the modules between the marks alternate, from -1 to 1.
    """

    marks: dict[int, Mark]
    axes: Points
    span: float
    timing: float

    @property
    def _sizes(self) -> list[int]:
        """The module counts worth trying, the likeliest first."""
        return sorted(SIZES, key=lambda size: abs(size - 7 - self.span))[: 3 + int(self.span / 30)]

    def fit(self, starts: list[Grid]) -> Grid:
        """The grid that fits the pixels best, searched for from some of `starts`."""
        for start in starts:
            if min(*start.mark_scores, *start.timing_scores) > 0.9 and start.crispness > 1.8:
                return best(start, start.tightened())
        sized = [best(start, *map(start.resized, self._sizes[1:])) for start in starts]
        found = best(*sized, *(grid.with_corner_found() for grid in sized))
        for lost in {0, 1, 3} - set(self.marks):
            found = best(found, found.with_corner_found(lost)).upright()
        return best(found, found.tightened())

    def starts(self, pyramid: Pyramid) -> Iterator[Grid]:
        """Grids as on a flat scan, and in the perspective that the marks' own shapes suggest."""
        modules = self._sizes[0]
        centres = anchors(modules)[list(self.marks)]
        source = (centres[:, None] + square(-3.5, 3.5)).reshape(-1, 2)
        target = np.concatenate([self._outline(mark) for mark in self.marks.values()])
        flat = np.linalg.lstsq(np.c_[source, np.ones(len(source))], target)[0].T
        inverted = next(iter(self.marks.values())).inverted
        for matrix in (np.vstack([flat, [0, 0, 1]]), cv2.findHomography(source, target)[0]):
            if matrix is not None:
                corners = project(np.asarray(matrix, float), square(0, modules))
                if geometry.is_plausible(corners):
                    yield Grid(pyramid, corners, modules, inverted)

    def _outline(self, mark: Mark) -> Points:
        """A mark's corners, from the code's top left."""
        corners = mark.outline(7)
        first = ((corners - mark.centre) @ np.linalg.inv(self.axes)).sum(1).argmin()
        return np.roll(corners, -first, axis=0)


def triples(pyramid: Pyramid, marks: list[Mark]) -> Iterator[Layout]:
    """Marks with a neighbour along each of two of their sides."""
    for mark, around in _neighbours(marks, _DIRECTIONS):
        for turn in range(4):
            axes = _DIRECTIONS[[turn, (turn + 1) % 4]] @ mark.axes
            for right, below in product(around[turn], around[(turn + 1) % 4]):
                across, down = _span(mark, right), _span(mark, below)
                if 0.75 < across / down < 1 / 0.75:
                    timing = _timing(pyramid, mark, right, axes[1])
                    timing += _timing(pyramid, mark, below, axes[0])
                    yield Layout(
                        {0: mark, 1: right, 3: below}, axes, (across + down) / 2, timing / 2
                    )


def pairs(pyramid: Pyramid, marks: list[Mark]) -> Iterator[Layout]:
    """Two marks with a timing pattern between them, or beside each, where the third is lost."""
    for mark, around in _neighbours(marks, _DIRECTIONS):
        for turn in range(4):
            axes = _DIRECTIONS[[turn, (turn + 1) % 4]] @ mark.axes
            for corner, others, inward in ((1, around[turn], 1), (3, around[(turn + 1) % 4], 0)):
                for other in others:
                    timing = _timing(pyramid, mark, other, axes[inward])
                    yield Layout({0: mark, corner: other}, axes, _span(mark, other), timing)
    for mark, around in _neighbours(marks, _DIRECTIONS + np.roll(_DIRECTIONS, -1, axis=0)):
        for turn in range(4):
            axes = _DIRECTIONS[[(turn + 1) % 4, (turn + 2) % 4]] @ mark.axes
            for other in around[turn]:  # above and to the right
                span = _span(mark, other) / np.sqrt(2)
                lost = Mark(mark.centre - span * axes[1], mark.axes, mark.inverted, 0)
                timing = _timing(pyramid, lost, other, axes[1])
                timing += _timing(pyramid, lost, mark, axes[0])
                yield Layout({1: other, 3: mark}, axes, span, timing / 2)


def _neighbours(marks: list[Mark], directions: Points) -> Iterator[tuple[Mark, list[list[Mark]]]]:
    """Each mark, with the nearest marks like it in each direction."""
    centres = np.array([mark.centre for mark in marks])
    sizes = np.log([mark.module for mark in marks])
    inverted = np.array([mark.inverted for mark in marks])
    units = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    for mark, size in zip(marks, sizes, strict=True):
        offsets = (centres - mark.centre) @ np.linalg.inv(mark.axes)
        distance = np.linalg.norm(offsets, axis=1)
        alike = (inverted == mark.inverted) & (abs(sizes - size) < np.log(1.8))
        near = np.flatnonzero(alike & (distance > _SPAN[0]) & (distance < _SPAN[1]))
        near = near[distance[near].argsort()]
        in_line = units @ offsets[near].T > distance[near] * np.cos(np.radians(18))
        yield mark, [[marks[i] for i in near[each][:_NEIGHBOURS]] for each in in_line]


def _span(first: Mark, second: Mark) -> float:
    """Modules between two centres. In perspective, that is the geometric mean of their counts."""
    offset = second.centre - first.centre
    counts = [np.linalg.norm(offset @ np.linalg.inv(mark.axes)) for mark in (first, second)]
    return float(np.sqrt(counts[0] * counts[1]))


def _timing(pyramid: Pyramid, first: Mark, second: Mark, inward: Points) -> float:
    """How much the line on the marks' inner side alternates, whatever its phase."""
    step = 4
    length = round(_span(first, second) * step)
    steps = _DIRECTIONS @ second.axes
    far_inward = steps[(steps @ inward / np.linalg.norm(steps, axis=1)).argmax()]
    ends = [first.centre, second.centre, second.centre, first.centre]
    strip = ends + np.array([2.7 * inward, 2.7 * far_inward, 3.3 * far_inward, 3.3 * inward])
    line = pyramid.ink(strip, (length, 2), first.inverted).mean(0)[3 * step : -3 * step]
    if len(line) < 4 * step:
        return -1
    line = np.convolve(line, np.ones(3, np.float32), "valid")
    now, after_one, after_two = geometry.standardised(
        np.array([line[lag * step : len(line) - (2 - lag) * step] for lag in range(3)])
    )
    return float(now @ after_two - now @ after_one) / 2

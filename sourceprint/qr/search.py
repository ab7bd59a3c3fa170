"""The search of one picture: cheap and certain steps first, each on what the last one left."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from sourceprint.core.errors import TooLargeError
from sourceprint.media import projection
from sourceprint.media.pictures import Grey
from sourceprint.media.projection import Points
from sourceprint.qr import decoding, grid, layouts, marks, morphology
from sourceprint.qr.geometry import Pyramid
from sourceprint.qr.grid import Grid
from sourceprint.qr.layouts import Layout
from sourceprint.qr.marks import Mark

MAX_CODES = 2_000  # a page: A4 holds about 600 codes of 1 cm
MAX_SIDE = 32_000  # pixels: OpenCV samples with 16-bit positions

_MAX_SEARCHED = 40_000_000  # pixels: A4 at 600 dpi. A larger page is searched at half size
_KERNEL = 7  # the paper's 30 pixels, on the level where a 300 dpi page has 75 dpi
_CRISP = 1.6
_LEAST_BUSY = 0.12  # a sticker may cover the rest
_CLEAR = 0.9  # a mark's score
_FEW_MARKS = 250  # zxing-cpp slows steeply with more, and cannot be stopped at a deadline
_TRIES = 6  # layouts that one mark may take part in, which keeps the work in step with the marks


@dataclass(frozen=True)
class Sighting:
    """A code on a picture. `modules` is None where the grid did not show clearly."""

    corners: Points
    modules: int | None
    inverted: bool
    payload: str | None


def search(pixels: Grey, deadline: float | None = None) -> list[Sighting]:
    """Every code on a picture or, past the deadline, those found so far."""
    if max(pixels.shape) > MAX_SIDE:
        raise TooLargeError(
            f"A page is {max(pixels.shape):,} pixels long, over the limit of {MAX_SIDE:,}."
        )
    state = _Search(pixels, deadline)
    with suppress(TimeoutError):
        if min(pixels.shape) >= grid.SIZES[0]:
            state.run()
    return state.found


class _Search:
    def __init__(self, pixels: Grey, deadline: float | None) -> None:
        self.found: list[Sighting] = []
        self._loose: list[Mark] = []
        self._clear = np.empty((0, 2))  # the centres of those that are beyond doubt
        self._deadline = deadline
        self._pyramid = Pyramid(pixels)
        self._levels = [
            (number, level)
            for number, level in enumerate(self._pyramid.levels)
            if level.size <= _MAX_SEARCHED
        ]
        # Where codes have been found, on a map of at most about a megapixel
        self._scale = max(1, round(np.sqrt(pixels.size) / 1000))
        self._taken = np.zeros([side // self._scale + 1 for side in pixels.shape], np.uint8)

    def run(self) -> None:
        self._loose = self._marks()
        self._clear = np.reshape([m.centre for m in self._loose if m.score > _CLEAR], (-1, 2))
        if len(self._loose) <= _FEW_MARKS:
            self._read_whole()
        self._join(layouts.triples, least_timing=-1)
        self._join(layouts.pairs, least_timing=0.4)
        for corners, inverted in self._timed(self._regions()):
            if not self._overlaps(corners):
                self._judge(grid.over_region(self._pyramid, corners, inverted), marks_seen=0)
        for mark, corner in self._timed(product(self._loose, range(4))):
            if mark.score > _CLEAR and self._is_free(mark.centre):
                self._judge(grid.from_mark(self._pyramid, mark, corner), marks_seen=1)

    def _read_whole(self) -> None:
        first, _ = self._levels[0]
        for read, payload in self._timed(decoding.read_level(self._pyramid, first)):
            fitted = grid.best(read, read.tightened())
            if fitted.crispness < _CRISP:
                fitted = grid.best(fitted, read.with_corner_found().tightened())
            self._keep(fitted, payload)

    def _timed[Item](self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            if self._deadline is not None and time.monotonic() > self._deadline:
                raise TimeoutError
            yield item

    def _marks(self) -> list[Mark]:
        """The marks on every level, each once."""
        suspects = [
            mark
            for number, level in self._timed(self._levels)
            for mark in marks.suspects(level, 2**number)
        ]
        kept: list[Mark] = []
        centres = np.empty(len(suspects), complex)
        clear = 0
        for rough in self._timed(sorted(suspects, key=lambda mark: -mark.score)):
            if (abs(centres[: len(kept)] - complex(*rough.centre)) < 2 * rough.module).any():
                continue
            if mark := marks.confirm(self._pyramid, rough):
                centres[len(kept)] = complex(*mark.centre)
                kept.append(mark)
                clear += mark.score > _CLEAR
                _check_count(clear // 3)
        return kept

    def _join(
        self,
        arrange: Callable[[Pyramid, list[Mark]], Iterator[Layout]],
        least_timing: float,
    ) -> None:
        """Try the likeliest layouts first, so that each code takes its own marks."""
        free = [mark for mark in self._loose if self._is_free(mark.centre)]
        found = self._timed(arrange(self._pyramid, free))
        likely = [layout for layout in found if layout.timing > least_timing]
        tries: Counter[Mark] = Counter()
        for layout in self._timed(sorted(likely, key=lambda layout: -layout.timing)):
            own = layout.marks.values()
            if all(self._is_free(mark.centre) and tries[mark] < _TRIES for mark in own):
                tries.update(own)
                starts = [
                    start
                    for start in layout.starts(self._pyramid)
                    if not self._is_crowded(start) and start.busy_share > _LEAST_BUSY
                ]
                self._judge(layout.fit(starts) if starts else None, len(own))

    def _regions(self) -> Iterator[tuple[Points, bool]]:
        """The paper's blobs at every scale, and the whole picture if it could be a crop."""
        height, width = self._pyramid.levels[0].shape
        for inverted in (False, True):
            for number, level in self._levels[:0:-1] or self._levels:
                for corners in morphology.regions(level, _KERNEL, inverted=inverted):
                    yield corners * 2**number, inverted
            if 0.8 < width / height < 1.25:
                yield projection.square(0, 1) * (width, height), inverted

    def _judge(self, fitted: Grid | None, marks_seen: int) -> None:
        if not fitted or fitted.busy_share < _LEAST_BUSY or self._overlaps(fitted.corners):
            return
        payload = decoding.read_grid(fitted)
        if payload is not None or (_is_code(fitted, marks_seen) and not self._is_crowded(fitted)):
            self._keep(fitted, payload)

    def _is_crowded(self, fitted: Grid) -> bool:
        """Whether it holds more clear marks than a code has, as tiles or a row of labels would."""
        if len(self._clear) <= 4:
            return False
        to_unit = projection.homography(fitted.corners, projection.square(-1, 1))
        return bool((abs(projection.project(to_unit, self._clear)).max(1) < 1).sum() > 4)

    def _keep(self, fitted: Grid, payload: str | None) -> None:
        if self._overlaps(fitted.corners):
            return
        sure = payload is not None or fitted.timing_scores.max() > 0.7
        modules = fitted.modules if sure else None
        self.found.append(Sighting(fitted.corners, modules, fitted.inverted, payload))
        cv2.fillConvexPoly(self._taken, (fitted.corners / self._scale).astype(np.int32), (1,))
        _check_count(len(self.found))

    def _is_free(self, point: Points) -> bool:
        column, row = (point / self._scale).astype(int)
        height, width = self._taken.shape
        return not (0 <= row < height and 0 <= column < width and self._taken[row, column])

    def _overlaps(self, corners: Points) -> bool:
        """Whether codes already found cover a fair part of this region."""
        left, top = np.maximum(corners.min(0) / self._scale, 0).astype(int)
        right, bottom = np.maximum(corners.max(0) / self._scale, 0).astype(int)
        taken = self._taken[top:bottom, left:right]
        if not taken.any():
            return False
        region = np.zeros_like(taken)
        cv2.fillConvexPoly(region, (corners / self._scale - (left, top)).astype(np.int32), (1,))
        return bool((taken & region).sum() > 0.15 * region.sum())


def _is_code(fitted: Grid, marks_seen: int) -> bool:
    """Whether something that does not decode is a QR code. Fewer marks need more of the rest."""
    timing, busy, crisp = fitted.timing_scores, fitted.busy_share, fitted.crispness > _CRISP
    whole = max(marks_seen, int((fitted.mark_scores > 0.7).sum()))
    if whole == 3:
        sharp = crisp and (timing.max() > 0.5 or fitted.mark_scores.min() > 0.85)
        return bool(sharp or busy > (0.6 if timing.max() > 0.5 else 0.9))
    if whole == 2:
        return bool(busy > 0.6 and timing.max() > (0.6 if crisp else 0.8))
    if abs(np.diff(fitted.cells[6, :7])).min() > 1:
        return False  # an Aztec code's ruling alternates like a timing pattern, right to its edge
    chance = 3 / np.sqrt(2 * (fitted.modules - 14))  # three deviations of random modules
    return bool(busy > 0.6 and crisp and timing.mean() > max(chance, 0.5 if whole else 0.85))


def _check_count(codes: int) -> None:
    if codes > MAX_CODES:
        raise TooLargeError(f"A page has more than the limit of {MAX_CODES:,} QR codes.")

"""Finding the pictures inside a picture: a collage's cells, or the photo in a story or screenshot.

A panel is a rectangle with a seam along each side, and none across it. A seam is a straight line
of pixels across which brightness changes far more than it does just beside.
"""

from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.media.pictures import Grey

Edges = tuple[int, int, int, int]  # left, top, right, bottom

_SMALLEST = 128  # pixels a side
_SMALLEST_SHARE = 0.03  # of the picture's area
_MOST = 6
_LINES = 14  # the longest seams each way that are tried as sides
_SAMPLES = 400  # along a line
_SIDE, _ACROSS = 0.45, 0.6  # the mean logarithm of a seam's contrast, for a side and for a split
_LEAST_DETAIL = 0.15  # of the fullest panel's. Less is a blurred or plain background.


class _Seams(NamedTuple):
    """Where some lines lie, the picture's edges included, and their running sums of contrast."""

    places: list[int]
    sums: NDArray[np.float32]
    step: int

    def contrast(self, start: int, stop: int) -> NDArray[np.float32]:
        """Of each line, between two places along it."""
        first, last = start // self.step, stop // self.step
        return np.asarray((self.sums[:, last] - self.sums[:, first]) / max(last - first, 1))


def panels(luma: Grey) -> list[Edges]:
    """The one with most detail first. None for a picture that is all of a piece."""
    rows, columns = _seams(luma), _seams(luma.T)
    tall = {each: _spans(rows, *each) for each in combinations(columns.places, 2)}
    found = [
        (left, top, right, bottom)
        for top, bottom in set().union(*tall.values())
        for left, right in _spans(columns, top, bottom)
        if (top, bottom) in tall[left, right]
        and _SMALLEST_SHARE <= (right - left) * (bottom - top) / luma.size < 1
    ]
    detail = {each: _detail(luma[each[1] : each[3], each[0] : each[2]]) for each in sorted(found)}
    least = _LEAST_DETAIL * max(detail.values(), default=0)
    return sorted((e for e in detail if detail[e] > least), key=lambda e: -detail[e])[:_MOST]


def _seams(luma: Grey) -> _Seams:
    """The horizontal ones."""
    step = max(luma.shape[1] // _SAMPLES, 1)
    levels = np.ascontiguousarray(luma[:, ::step])
    change = cv2.absdiff(levels[1:], levels[:-1]).astype(np.float32) + 2
    beside = cv2.filter2D(change, -1, np.array([[1, 1, 0, 0, 0, 1, 1]], np.float32).T / 4)
    sums = np.zeros((len(luma) + 1, levels.shape[1] + 1), np.float32)
    np.log(change / beside).clip(-1, 1.5).cumsum(axis=1, out=sums[1:-1, 1:])
    sums[[0, -1]] = np.arange(sums.shape[1])
    above = sums - _SIDE * np.arange(sums.shape[1], dtype=np.float32)
    runs = (above - np.minimum.accumulate(above, axis=1)).max(axis=1) * step
    runs[[0, -1]] = np.inf
    peaks = np.flatnonzero(
        (runs == cv2.dilate(runs, np.ones((5, 1))).ravel()) & (runs > _SMALLEST / 3)
    )
    places = sorted(peaks[np.argsort(-runs[peaks])][: _LINES + 2].tolist())
    return _Seams(places, sums[places], step)


def _spans(seams: _Seams, start: int, stop: int) -> set[tuple[int, int]]:
    """The pairs of lines that hold between two places, with no clear seam between them."""
    contrast, spans = seams.contrast(start, stop), set()
    for first, last in combinations(np.flatnonzero(contrast > _SIDE), 2):
        span = seams.places[first], seams.places[last]
        if span[1] - span[0] >= _SMALLEST and (contrast[first + 1 : last] < _ACROSS).all():
            spans.add(span)
    return spans


def _detail(luma: Grey) -> int:
    """How many of a sample of its pixels are not flat."""
    bends = np.abs(np.diff(luma[::8].astype(np.int16), 2, axis=1))
    return int(np.count_nonzero(bends > 1))

"""Finder patterns, called marks here: the nested squares in three corners of a QR code.

Any compact blob may be a mark's core or the hole in its ring. Its second moments undo the slant,
and a bank of turned templates tests the grey pixels around it, so a broken ring still counts.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.media import projection
from sourceprint.media.pictures import Grey
from sourceprint.media.projection import Points, square
from sourceprint.qr import geometry
from sourceprint.qr.geometry import Plane, Pyramid

_WINDOW = 15  # of the local threshold, in pixels of a level
_THICKER_THAN_A_PEN = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_OUTLINE = (10, 120)  # points around a blob: larger ones are met again on a smaller level
_CORE_WIDTHS = (2.2, 2.6, 3, 3.4, 3.8)  # in modules: ink spreads, and glare eats it
_HOLE_WIDTHS = (4.4, 5, 5.6)
_ANGLES = np.radians(np.arange(0, 90, 7.5))
_SAMPLES = 18  # a side, around a blob
_BATCH = 4096
_ROUGH_MATCH = 0.6
_MATCH = 0.65


@dataclass(frozen=True, eq=False)
class Mark:
    """A finder pattern. `axes` holds two rows: the step of one module along each of its sides."""

    centre: Points
    axes: Points
    inverted: bool
    score: float

    @cached_property
    def module(self) -> float:
        return float(np.sqrt(abs(np.linalg.det(self.axes))))

    def outline(self, modules: float) -> Points:
        return np.asarray(self.centre + square(-modules / 2, modules / 2) @ self.axes)


def pattern(x: Points, y: Points) -> Plane:
    """A mark's ink from -1 to 1, slightly blurred, at modules from its centre."""
    ring = np.maximum(abs(x), abs(y))
    return np.interp(ring, [1.2, 1.8, 2.2, 2.8, 3.2, 3.8], [1, -1, -1, 1, 1, -1]).astype(np.float32)


def suspects(level: Grey, scale: int) -> list[Mark]:
    """Rough marks on a level of the pyramid that is `scale` times smaller than the page."""
    smooth = cv2.GaussianBlur(level, (3, 3), 0.6)
    light = cv2.adaptiveThreshold(
        smooth, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, _WINDOW, 2
    )
    # Without thin strokes, a core that a pen has joined to its ring stands alone again
    unscribbled = cv2.morphologyEx(light, cv2.MORPH_CLOSE, _THICKER_THAN_A_PEN)
    contours = [
        contour
        for each in (light, unscribbled)
        for contour in cv2.findContours(each, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    ]
    fewest, most = _OUTLINE if scale == 1 else (16, _OUTLINE[1])
    blobs = [blob for each in contours if fewest <= len(each) <= most and (blob := _blob(each))]
    return [
        Mark(mark.centre * scale, mark.axes * scale, mark.inverted, mark.score)
        for start in range(0, len(blobs), _BATCH)
        for mark in _match(level, np.array(blobs[start : start + _BATCH]))
    ]


def confirm(pyramid: Pyramid, rough: Mark) -> Mark | None:
    """The mark fitted closely to the pixels, if it is one."""
    step, width, margin = 4, 8, 1  # pixels a module, and modules
    side = (width + 2 * margin) * step
    around = rough.outline(width + 2 * margin)
    seen = pyramid.ink(around, (side, side), rough.inverted)
    low, high = np.percentile(seen, [15, 85]).tolist()  # or a bright spot outweighs the rest
    template = pattern(*_lattice(width / 2, width * step))
    aligned = geometry.align(template, seen.clip(low, high), margin * step, cv2.MOTION_AFFINE)
    if not aligned or aligned[0] < _MATCH:
        return None
    matrix = projection.homography(square(0, side), around) @ aligned[1]
    corners = projection.project(matrix, square(0, width * step))
    mark = Mark(corners.mean(0), (corners[[1, 3]] - corners[0]) / width, rough.inverted, aligned[0])
    return mark if 0.6 < mark.module / rough.module < 1.6 else None


def _blob(contour: cv2.typing.MatLike) -> tuple[float, ...] | None:
    """The centre and covariance of a contour that is as compact as a parallelogram."""
    moments = cv2.moments(contour)
    mass = moments["m00"]
    if mass < 4:
        return None
    xx, xy, yy = moments["mu20"] / mass, moments["mu11"] / mass, moments["mu02"] / mass
    spread = xx * yy - xy**2
    if spread > mass**2 / 120 or (xx + yy) ** 2 > 25 * spread:  # a parallelogram has 1 / 144
        return None
    return moments["m10"] / mass + 0.5, moments["m01"] / mass + 0.5, xx, xy, yy


def _match(level: Grey, blobs: Points) -> list[Mark]:
    # Rows that span each blob, as a square of side 1 would be spanned
    spans = np.linalg.cholesky(12 * blobs[:, [2, 3, 3, 4]].reshape(-1, 2, 2)).swapaxes(1, 2)
    marks = []
    for widths in (_CORE_WIDTHS, _HOLE_WIDTHS):
        ringed = _is_ringed(level, blobs[:, :2], spans / np.median(widths))
        if not ringed.any():
            continue
        centres, frames = blobs[ringed, :2], spans[ringed]
        points, templates, inside, axes = _bank(widths)
        seen = geometry.sample(level, centres[:, None] + points @ frames)
        seen -= seen.mean(1, keepdims=True)
        variance = seen**2 @ inside - (seen @ inside) ** 2 / inside.sum(0)
        scores = seen @ templates / np.sqrt(np.maximum(variance, 0) + 4 * inside.sum(0))
        best = abs(scores).argmax(1)
        score = scores[np.arange(len(best)), best]
        marks += [
            Mark(centres[i], axes[best[i]] @ frames[i], bool(score[i] > 0), abs(float(score[i])))
            for i in np.flatnonzero(abs(score) > _ROUGH_MATCH)
        ]
    return marks


def _is_ringed(level: Grey, centres: Points, axes: Points) -> NDArray[np.bool_]:
    """A quick test that spares most blobs the templates: circles in the core, gap and ring."""
    angles = np.radians(np.arange(0, 360, 36))
    circle = np.c_[np.cos(angles), np.sin(angles)]
    points = np.concatenate([radius * circle for radius in (0.8, 2.2, 3.4)])
    wanted = geometry.standardised(np.repeat(np.array([1, -1, 1], np.float32), len(circle)))
    seen = geometry.standardised(geometry.sample(level, centres[:, None] + points @ axes))
    return np.asarray(abs(seen @ wanted) > 0.4)


@cache
def _bank(widths: tuple[float, ...]) -> tuple[Points, Plane, Plane, Points]:
    """Where to sample around a blob, and each template with its footprint and its axes."""
    points = np.stack(_lattice(4.2 / float(np.median(widths)), _SAMPLES), -1).reshape(-1, 2)
    turns = [np.array([[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]]) for a in _ANGLES]
    axes = np.array([turn / width for width in widths for turn in turns])
    x, y = np.moveaxis(points @ np.linalg.inv(axes), -1, 0)
    inside = (np.maximum(abs(x), abs(y)) < 3.4).astype(np.float32)
    ink = pattern(x, y) * inside
    ink -= inside * ink.sum(1, keepdims=True) / inside.sum(1, keepdims=True)
    return points, geometry.standardised(ink).T, inside.T, axes


def _lattice(reach: float, count: int) -> tuple[Points, Points]:
    line = (np.arange(count) + 0.5) * 2 * reach / count - reach
    x, y = np.meshgrid(line, line)
    return x, y

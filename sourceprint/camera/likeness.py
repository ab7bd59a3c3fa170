"""Telling whether two pictures show one scene from one spot, without keeping either.

Pictures that line up agree because of their content, whatever sensors took them. A reference
leaves its marks: one bit at each of a few thousand sparse points, saying whether the point is
brighter than its surroundings. No picture can be made from those.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.geometry import Geometry, size_of
from sourceprint.camera.residual import Noise, Plane
from sourceprint.images import Grey
from sourceprint.orientation import orient_points

SAME_VIEW = 0.3  # the agreement of edges above which two pictures line up
_POINTS = 96  # along each side. The grid is symmetric, so a half turn reverses the marks.
MARKS = _POINTS**2
_GRAIN = 1000  # pixels along the sensor at which detail is read; copies keep this much
_EDGE = 1.5  # grey levels of detail that noise alone seldom reaches


def details(luma: Grey, geometry: Geometry) -> Plane:
    """The picture's detail at the sensor's points, and 0 at those that it does not cover."""
    step = max(round(max(geometry.sensor) / _GRAIN), 3)
    size = max(round(geometry.width / step), 1), max(round(geometry.height / step), 1)
    small = cv2.resize(luma, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = small - cv2.GaussianBlur(small, (7, 7), 1.2)
    shares = (np.indices((_POINTS, _POINTS)).T + 0.5) / _POINTS
    points = orient_points(shares * geometry.sensor, geometry.sensor, geometry.orientation)
    places = (points - (geometry.x, geometry.y)) / (geometry.width, geometry.height) * size - 0.5
    return np.ravel(cv2.remap(detail, places.astype(np.float32), None, cv2.INTER_LINEAR))


def whole(luma: Grey) -> Plane:
    """The details of a picture that is the sensor's whole frame."""
    size = size_of(luma)
    return details(luma, Geometry.centred(size, 1, size))


def marks(detail: Plane) -> Noise:
    return np.sign(detail).astype(np.int8)


def edge_agreement(detail: Plane, known: Noise) -> NDArray[np.float64]:
    """For each row of marks: 1 if all the picture's edges fall on its own, 0 if they are apart."""
    edges = np.sign(detail) * (np.abs(detail) > _EDGE)
    count = np.count_nonzero(edges)
    # Too few edges are dust or a watermark, and not a scene.
    enough = max(0.2 * np.count_nonzero(detail), 60)
    agreement = known @ edges / max(count, enough)
    return np.asarray(agreement * (agreement * np.sqrt(count) > 5), np.float64)


def overall_agreement(detail: Plane, known: Noise) -> NDArray[np.float64]:
    """The same over all points, where noise counts as well as edges."""
    return np.asarray(known @ np.sign(detail) / max(int(np.count_nonzero(detail)), 1), np.float64)


def lines_up(detail: Plane, known: Noise) -> NDArray[np.bool_]:
    """Which rows of marks come from the same view as the picture, or from the picture itself."""
    overall = overall_agreement(detail, known)
    chance = 6 / np.sqrt(max(int(np.count_nonzero(detail)), 1))
    # A picture with no edges gives its copies away by agreeing with one reference above the rest.
    stands_out = overall - np.median(overall) > max(0.15, chance)
    return np.asarray(stands_out | (edge_agreement(detail, known) > SAME_VIEW))

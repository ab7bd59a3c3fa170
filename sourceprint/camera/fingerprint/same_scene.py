"""Telling whether two pictures show one scene from one spot, without keeping either.

Pictures that line up agree because of their content, whatever sensors took them. A reference
leaves its marks: one bit at each of a few thousand sparse points, saying whether the point is
brighter than its surroundings. No picture can be made from those.

A strong pattern, as of a phone in the dark, makes marks agree too. So a few hundred broad marks,
read at a grain where no sensor shows, must agree as well.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.warp import Warp
from sourceprint.camera.residual.denoising import Noise, Plane
from sourceprint.media.orientation import orient_points
from sourceprint.media.pictures import Grey
from sourceprint.media.sizes import averaged, size_of

SAME_VIEW = 0.3  # the agreement of edges above which two pictures line up
SAME_OUTLINE = 0.22  # the agreement of broad marks that they must have too
_POINTS = 96  # along each side. The grid is symmetric, so a half turn reverses the marks.
MARKS = _POINTS**2
_BROAD_POINTS = 24
_BROADER = 6  # times the grain
_GRAIN = 1000  # pixels along the sensor at which detail is read; copies keep this much
_EDGE = 1.5  # grey levels of detail that noise alone seldom reaches
_UNWARPED = Warp()


class View(NamedTuple):
    """A small copy of a picture, and where it lies on the sensor."""

    small: Grey
    geometry: Geometry

    @classmethod
    def of(cls, luma: Grey, geometry: Geometry | None = None) -> Self:
        """Without `geometry`, the picture is the sensor's whole frame."""
        geometry = geometry or Geometry.centred(size_of(luma), 1, size_of(luma))
        step = max(round(max(geometry.sensor) / _GRAIN), 3)
        size = max(round(geometry.width / step), 1), max(round(geometry.height / step), 1)
        return cls(averaged(luma, size), geometry)

    def details(self, warp: Warp = _UNWARPED) -> Plane:
        """The picture's detail at the sensor's points, and 0 at those that it does not cover."""
        return self._at(self.small.astype(np.float32), _POINTS, warp)

    def broad_details(self, warp: Warp = _UNWARPED) -> Plane:
        width, height = (max(side // _BROADER, 1) for side in size_of(self.small))
        levels = self.small.astype(np.float32)
        broad = cv2.resize(levels, (width, height), interpolation=cv2.INTER_AREA)
        return self._at(np.asarray(broad, np.float32), _BROAD_POINTS, warp)

    def _at(self, levels: Plane, count: int, warp: Warp) -> Plane:
        geometry, size = self.geometry, size_of(levels)
        detail = levels - cv2.GaussianBlur(levels, (7, 7), 1.2)
        shares = (np.indices((count, count)).T + 0.5) / count
        points = orient_points(shares * geometry.sensor, geometry.sensor, geometry.orientation)
        places = (points - (geometry.x, geometry.y)) / (geometry.width, geometry.height) * size
        middle = complex(*size) / 2
        shown = np.asarray(places @ [1, 1j] - middle, complex) * np.exp(-1j * geometry.turn)
        shown += warp.back(shown, size) + middle
        places = np.dstack([shown.real, shown.imag]) - 0.5
        return np.ravel(cv2.remap(detail, places.astype(np.float32), None, cv2.INTER_LINEAR))


class Marks(NamedTuple):
    """A row for each of some pictures. Archives of format 1 hold no broad marks."""

    fine: Noise
    broad: Noise | None

    @classmethod
    def of(cls, views: Iterable[View]) -> Self:
        rows = [(marks(each.details()), marks(each.broad_details())) for each in views]
        return cls(np.array([fine for fine, _ in rows]), np.array([broad for _, broad in rows]))

    def half_turned(self) -> Marks:
        return Marks(self.fine[:, ::-1], None if self.broad is None else self.broad[:, ::-1])

    def lining_up(self, view: View, warp: Warp = _UNWARPED) -> NDArray[np.float64]:
        """How well each row agrees, if it comes from the same view as the picture, or else 0."""
        detail = view.details(warp)
        overall = overall_agreement(detail, self.fine)
        chance = 6 / np.sqrt(max(int(np.count_nonzero(detail)), 1))
        # A picture with no edges gives its copies away by agreeing with one row above the rest.
        usual = np.median(overall) if len(overall) > 2 else 0
        stands_out = overall - usual > max(0.15, chance)
        edges = edge_agreement(detail, self.fine) > SAME_VIEW
        if not (stands_out | edges).any():
            return np.zeros(len(overall))
        broad = self.broad_agreement(view, warp)
        same = (edges & (broad > SAME_OUTLINE)) | (stands_out & (broad > 2 * SAME_OUTLINE))
        return np.asarray(same * np.maximum(overall, 1e-3))

    def broad_agreement(self, view: View, warp: Warp) -> NDArray[np.float64]:
        if self.broad is None:
            return np.ones(len(self.fine))
        return overall_agreement(view.broad_details(warp), self.broad)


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

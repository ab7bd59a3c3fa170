"""Finding a pattern that repeats, at any period or slant.

A sensor's own pattern never repeats. One that does comes from software, which every unit of the
model runs, and it agrees as well one period away as it does in place.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from sourceprint.camera.fingerprint import artefacts
from sourceprint.camera.fingerprint.correlation import correlations, fast_length, spectrum
from sourceprint.camera.fingerprint.evidence import Evidence
from sourceprint.camera.residual.denoising import Noise, Plane

Lag = tuple[float, float]  # pixels across and down, from one repeat to another

_MOST = 6
_NEAR = 48  # pixels within which a picture agrees with itself through its scene and its echoes
_SURE = 6.5  # the z-score of a lag
_WINDOW = 4096  # pixels a side that are examined
_FOLD = 7 * 128  # pixels a side. Few periods are multiples of it.


def lags_in(plane: Noise, *, able_to_add: float = 0) -> tuple[Lag, ...]:
    """The strongest lags at which `plane` repeats.

    Args:
        able_to_add: the least score that would matter. A repeat that could add so much, against a
            plane in which none was found, is so strong that a quick look rules it out.
    """
    folding = plane.size / _FOLD**2
    if folding > 2 and able_to_add > _SURE * folding**0.25 and not _peaks(_folded(plane), 5.6):
        return ()
    top, left = (max(side - _WINDOW, 0) // 2 for side in plane.shape)
    return _peaks(plane[top : top + _WINDOW, left : left + _WINDOW].astype(np.float32), _SURE)


def shared_score(
    in_place: Evidence, lags: Sequence[Lag], moved: Callable[[Lag], Evidence]
) -> float:
    """How much of a score comes from a repeating pattern. `moved` scores it one lag away."""
    pairs = []
    for across, down in lags:
        both = moved((across, down)), moved((-across, -down))
        if kept := [each for each in both if each.deviation > in_place.deviation / 2]:
            scores = [each.strength * in_place.deviation for each in kept]
            pairs.append((min(scores), max(scores)))
    if not pairs:
        return 0
    lower, higher = np.array(pairs).T
    # An echo shows on one side only. The constants undo what picking adds to or takes from noise.
    two_sided = np.where(lower > higher / 4, higher, 0)
    return float(max(lower.mean() + 0.5, two_sided.max() - 1.5, 0))


def _folded(plane: Noise) -> Plane:
    """The sum of the plane's squares, which keeps every lag's place modulo their side."""
    total = np.zeros((_FOLD, _FOLD), np.int16)
    for top in range(0, len(plane), _FOLD):
        for left in range(0, plane.shape[1], _FOLD):
            square = plane[top : top + _FOLD, left : left + _FOLD]
            total[: len(square), : square.shape[1]] += square
    return total.astype(np.float32)


def _peaks(plane: Plane, needed: float) -> tuple[Lag, ...]:
    """Lags with a sharp peak of the autocorrelation. `plane` is overwritten."""
    if min(plane.shape) < 2 * _NEAR:
        return ()
    artefacts.remove_grids(plane)
    rows, columns = map(fast_length, plane.shape)
    (surface,) = correlations([spectrum(plane, (columns, rows))], plane, rows // 2 + 1)
    surface /= rows * columns
    surface[:_NEAR, :_NEAR] = surface[:_NEAR, -_NEAR:] = 0
    # A scene's edges and textures give ridges and swells, around which all values are large.
    around = cv2.resize(
        np.square(surface), None, fx=1 / 16, fy=1 / 16, interpolation=cv2.INTER_AREA
    )
    around = np.sqrt(cv2.blur(around, (3, 3))) + 1
    surface /= cv2.resize(around, surface.shape[::-1])
    lags: list[Lag] = []
    while len(lags) < _MOST:
        _, height, _, (x, y) = cv2.minMaxLoc(surface)
        if height < needed:
            break
        surface[max(y - 8, 0) : y + 9, np.arange(x - 8, x + 9) % columns] = 0
        if y > 8:
            lags.append(((x + columns // 2) % columns - columns // 2, y))
        elif x <= columns // 2:  # the others mirror these
            lags.append((x, y))
    return tuple(lags)

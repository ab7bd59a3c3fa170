"""The stages for a crop that was not resized, where one transform tries every place."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from sourceprint.camera.fingerprint.correlation import correlations, fast_length, spectrum
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.planes import oriented
from sourceprint.camera.residual.probe import Probe
from sourceprint.camera.search.crops import LARGEST_SWEPT, Sweeps
from sourceprint.camera.search.state import Search, hint_level
from sourceprint.core.parallel import helpers, in_order
from sourceprint.media.orientation import MIRRORS, TURNS, inverse, orient_points
from sourceprint.media.sizes import turned


def upright(search: Search, chance: float) -> Iterator[Hit]:
    """By the quick residual, which is enough for most. The best of so many places is no hint."""
    hits = _placed(search, search.probe, search.upright(search.probe), chance, quick=True)
    return (each for each in hits if each.evidence.score > hint_level(each))


def any_way_up(search: Search, chance: float) -> Iterator[Hit]:
    return _placed(search, search.probe.main, TURNS + MIRRORS, chance, quick=False)


def _placed(
    search: Search, probe: Probe, orientations: Sequence[int], chance: float, *, quick: bool
) -> Iterator[Hit]:
    sensor = search.sensor
    spare = {each: np.subtract(sensor, turned(probe.size, each)) for each in orientations}
    fitting = [each for each in orientations if spare[each].min() >= 0 and spare[each].any()]
    if not fitting or search.out_of_time():
        return
    if max(sensor) > LARGEST_SWEPT:
        scale = LARGEST_SWEPT / 2 / max(sensor)
        yield from Sweeps(search, chance).swept(probe, fitting, scale, [max(probe.size) * scale])
        return
    padded = fast_length(sensor[0]), fast_length(sensor[1])
    pattern = spectrum(search.fingerprint.full(), padded)
    residual = probe.quick if quick else probe.careful(reading=search.reading)

    def placed(each: int) -> Hit | None:
        across, down = spare[each] + 1
        (surface,) = correlations([pattern], oriented(residual, inverse(each)), down)
        _, peak, _, corner = cv2.minMaxLoc(surface[:, :across])
        if peak < 5.5 * surface[:: 1 + down // 24].std():
            return None
        corners = np.array([corner, np.add(corner, turned(probe.size, each))])
        x, y = map(float, orient_points(corners, sensor, each).min(axis=0))
        geometry = Geometry(sensor, each, x, y, *probe.size)
        share = chance / len(fitting) / int(across * down)
        return Hit(probe, search.fingerprint, geometry, residual, share, quick)

    yield from filter(None, in_order(placed, fitting, helpers(), ahead=1))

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
from sourceprint.camera.search.state import Search
from sourceprint.media.orientation import MIRRORS, TURNS, inverse, orient_points
from sourceprint.media.sizes import turned


def upright(search: Search, chance: float) -> Iterator[Hit]:
    """By the quick residual, which is enough for most."""
    return _placed(search, search.probe, search.upright(search.probe), chance, quick=True)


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
    for each in fitting:
        across, down = spare[each] + 1
        (surface,) = correlations([pattern], oriented(residual, inverse(each)), down)
        _, peak, _, corner = cv2.minMaxLoc(surface[:, :across])
        if peak > 5.5 * surface[:: 1 + down // 24].std():
            corners = np.array([corner, np.add(corner, turned(probe.size, each))])
            x, y = map(float, orient_points(corners, sensor, each).min(axis=0))
            geometry = Geometry(sensor, each, x, y, *probe.size)
            share = chance / len(fitting) / int(across * down)
            yield Hit(probe, search.fingerprint, geometry, residual, share, quick)

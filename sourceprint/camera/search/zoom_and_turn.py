"""Finding the zoom and the turn of a picture that is centred on the sensor.

In polar coordinates with a logarithmic radius, both are shifts, so one Fourier transform tries
every pair. That covers a camera's digital zoom, and an editor's levelling with its automatic crop.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from sourceprint.camera.fingerprint.correlation import correlations, fast_length, spectrum
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.residual.denoising import Noise, Plane, Reading
from sourceprint.camera.residual.probe import SMALLEST, Probe
from sourceprint.camera.residual.traces import GREATEST_TURN
from sourceprint.camera.search.state import Search, hint_level
from sourceprint.camera.search.sweep import Proposal, peak_of
from sourceprint.media.sizes import scaled, size_of

_RANGE = 1.7  # the widest part of the sensor that one search tries, over the narrowest

_LARGEST = 2000  # pixels at which a probe is read
_INNER = 0.25  # of the radius. Within it lies little of the picture, on many samples.
_SEARCHES = 3  # which together reach a zoom of 4.8 times
_TURNED = 0.4  # of the stage's chance


def zooms(search: Search, chance: float) -> Iterator[Hit]:
    """Centred zooms, each also turned."""
    # Zooms or turns that move a corner by under half a pixel score alike, and count as one.
    per_unit = math.hypot(*search.sensor)
    chance /= 4 * 2 * _SEARCHES * math.log(_RANGE) * per_unit
    chances = chance * _TURNED / (2 * GREATEST_TURN * per_unit), chance * (1 - _TURNED)
    probes = dict.fromkeys([search.probe, search.probe.main])
    for probe, step in product(probes, range(1 if search.situation.copy else _SEARCHES)):
        whole = Geometry.centred(search.sensor, search.upright(probe)[0], probe.size)
        part = whole.moved(0, 0, 1.02 * _RANGE**-step - 1)
        if search.out_of_time() or min(part.width, part.height) < 2 * SMALLEST:
            continue
        for proposal in _proposals(probe, search.fingerprint, part, search.reading):
            if proposal.score > (3.5 if proposal.centred else 5):
                yield (hit := search.measure(probe, proposal.geometry, chances[proposal.centred]))
                if hit.evidence.score > hint_level(hit) and (echoed := hit.echoed(hit.chance)):
                    yield echoed


def _proposals(
    probe: Probe, fingerprint: Fingerprint, widest: Geometry, reading: Reading
) -> Iterator[Proposal]:
    """The best zoom without a turn, and the best with one, both ways up.

    `widest` is centred. The first proposal is `centred`, as nothing but its size was chosen.
    """
    residual = probe.careful(min(widest.longest / math.sqrt(_RANGE), _LARGEST), reading)
    size = size_of(residual)
    radius = max(size) / 2
    larger = scaled(size, max(size) * math.sqrt(_RANGE))
    pattern = fingerprint.seen(widest, larger)
    # One sample a pixel at the probe's edge, along both the circle and the radius.
    angles = fast_length(2 * math.pi * radius)
    step = 2 * math.pi / angles
    rings, zooms = (math.ceil(math.log(ratio) / step) for ratio in (1 / _INNER, _RANGE))
    shape = fast_length(rings + zooms), angles
    shown = _polar(residual, radius, rings, angles)
    shown *= np.exp(-2 * step * np.arange(rings, dtype=np.float32))  # the area of a sample
    whole = spectrum(_polar(pattern, max(larger) / 2, rings + zooms, angles), shape)
    reach = math.ceil(GREATEST_TURN / step)
    rows = np.arange(-reach - 1, reach + 2)
    rows = np.concatenate([rows, rows + angles // 2]) % angles
    surface = correlations([whole], shown, angles)[0][rows, : zooms + 2]
    deviation = float(surface[::7].std()) or 1
    for centred, turns in ((True, 0), (False, reach)):
        found = []
        for half_turn, near in enumerate(np.split(surface, 2)):
            height, zoom, turn = peak_of(near, (1, reach + 1 - turns), (zooms, reach + 1 + turns))
            geometry = widest.moved(0, 0, math.exp(-zoom * step) - 1)
            geometry = replace(geometry, turn=(turn - reach - 1) * step if turns else 0)
            geometry = geometry.half_turned() if half_turn else geometry
            found.append(Proposal(height / deviation, geometry, centred))
        yield max(found, key=lambda each: each.score)


def _polar(plane: Noise, radius: float, rings: int, angles: int) -> Plane:
    """A row for each angle, from `radius` inwards."""
    step = 2 * math.pi / angles
    radii = radius * np.exp(-step * np.arange(rings, dtype=np.float32))
    around = step * np.arange(angles, dtype=np.float32)[:, None]
    across, down = ((side - 1) / 2 for side in size_of(plane))
    x, y = np.cos(around) * radii + np.float32(across), np.sin(around) * radii + np.float32(down)
    return np.asarray(cv2.remap(plane.astype(np.float32), x, y, cv2.INTER_LINEAR), np.float32)

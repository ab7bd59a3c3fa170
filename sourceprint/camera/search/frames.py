"""The stages in which a probe shows the whole frame, or all that its shape allows."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.search.state import Search
from sourceprint.media.orientation import MIRRORS, TURNS
from sourceprint.media.sizes import turned

_GLANCE = 1280  # pixels at which an original of another model and size is measured
_TILTS = (1.2, -1.2, 2.4, -2.4)  # degrees. The echoes around each reach halfway to the next.


def as_shot(search: Search, chance: float) -> Iterator[Hit]:
    """A probe of the sensor's own size, turned or mirrored at most, by the quick residual."""
    probe = search.probe
    fitting = [each for each in TURNS + MIRRORS if turned(search.sensor, each) == probe.size]
    for each in fitting:
        geometry = Geometry.centred(search.sensor, each, probe.size)
        yield Hit(
            probe, search.fingerprint, geometry, probe.quick, chance / len(fitting), quick=True
        )


def whole_frame(search: Search, chance: float) -> Iterator[Hit]:
    """All of the frame that the probe's shape allows, resized."""
    longest = _GLANCE if search.situation.other_camera else math.inf
    for each in search.upright(search.probe):
        geometry = Geometry.centred(search.sensor, each, search.probe.size)
        yield search.measure(search.probe, geometry, chance / 2, longest)


def echoes(search: Search, chance: float) -> Iterator[Hit]:
    """Upright whole frames again, through every warp that merging or focusing could give."""
    upright = search.upright(search.probe)
    frames = [each for each in search.previous if each.geometry.orientation in upright]
    for frame in sorted(frames, key=lambda each: -each.evidence.score):
        if not search.out_of_time() and (hit := frame.echoed(chance / 2)):
            yield hit


def other_frames(search: Search, chance: float) -> Iterator[Hit]:
    """Centred frames that are mirrored, of another shape, or inside a border."""
    whole, sensor = search.probe, search.sensor
    tried = {(whole, Geometry.centred(sensor, each, whole.size)) for each in search.upright(whole)}
    for probe, cover, each in product((whole.unframed, whole), (False, True), TURNS + MIRRORS):
        geometry = Geometry.centred(sensor, each, probe.size, cover=cover)
        wider = geometry.area > 0.99 and geometry.longest < 3 * max(sensor)
        likely = not cover or (each in search.upright(probe) and wider)
        if likely and (probe, geometry) not in tried and not search.out_of_time():
            tried.add((probe, geometry))
            yield search.measure(probe, geometry, chance / 20, 2400)


def tilts(search: Search, chance: float) -> Iterator[Hit]:
    """Turns of up to 3° about a point that stabilisation has moved off the centre."""
    for orientation, degrees in product(search.upright(search.probe), _TILTS):
        geometry = Geometry.centred(search.sensor, orientation, search.probe.size)
        if not search.out_of_time():
            frame = search.measure(
                search.probe, replace(geometry, turn=math.radians(degrees)), 0, 2000
            )
            if hit := frame.echoed(chance / 2 / len(_TILTS)):
                yield hit

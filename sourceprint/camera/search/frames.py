"""The stages in which a probe shows the whole frame, or all that its shape allows."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.search.state import Search
from sourceprint.core.parallel import helpers, in_order
from sourceprint.media.orientation import MIRRORS, TURNS
from sourceprint.media.sizes import turned

_GLANCE = 1280  # pixels at which an original of another model and size is measured
_MARGIN = 0.04  # of its width, by which a raw frame may exceed the JPEG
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
    if search.situation.raw and not fitting:
        yield from _with_margin(search, chance)


def _with_margin(search: Search, chance: float) -> Iterator[Hit]:
    """A raw frame on a camera's JPEG, or the reverse: centred but for some pixels, and bent."""
    probe = search.probe
    for each in search.upright(probe):
        spare = np.subtract(turned(search.sensor, each), probe.size)
        if max(abs(spare)) < _MARGIN * max(probe.size):
            left, top = (spare // 2).tolist()
            geometry = Geometry(search.sensor, each, left, top, *probe.size)
            yield (hit := search.measure(probe, geometry, chance / 4))
            yield from filter(None, [hit.echoed(chance / 4)])


def whole_frame(search: Search, chance: float) -> Iterator[Hit]:
    """All of the frame that the probe's shape allows, resized; or stretched; or in a panel.

    Which of these are tried depends on the probe alone, so they share the stage's chance.
    """
    whole, situation = search.probe, search.situation
    copy = situation.copy and not situation.other_camera
    odds = {(whole, False): 1.0}
    if copy and is_reshaped(search):
        odds[whole, True] = 0.5
    for panel in whole.panels if copy else ():
        odds[panel, False] = 1.5 / len(whole.panels)
    for (probe, stretched), share in odds.items():
        for each in search.upright(probe):
            shape = turned(search.sensor, each) if stretched else probe.size
            geometry = Geometry.centred(search.sensor, each, shape)
            longest = _GLANCE if situation.other_camera else math.inf
            yield search.measure(probe, geometry, chance * share / sum(odds.values()) / 2, longest)


def is_reshaped(search: Search) -> bool:
    """Whether the probe has another shape than the sensor."""
    probe = search.probe
    return Geometry.centred(search.sensor, search.upright(probe)[0], probe.size).area < 0.995


def echoes(search: Search, chance: float) -> Iterator[Hit]:
    """The likeliest whole frames again, through every warp that merging or focusing could give."""
    frames = [e for e in search.previous if e.geometry.orientation in search.upright(e.probe)]
    # Echoes can leave nothing in place, so the plainest frames are tried unless another hints.
    main = search.probe.main if search.situation.copy else search.probe
    plain = [each for each in frames if each.probe is main][:2]
    ranked = sorted(
        frames, key=lambda each: -each.evidence.score - 3 * any(each is p for p in plain)
    )
    if not search.out_of_time():
        share = chance / max(len(frames), 2)
        yield from filter(None, in_order(lambda each: each.echoed(share), ranked[:2], helpers()))


def other_frames(search: Search, chance: float) -> Iterator[Hit]:
    """Centred frames that are mirrored, or of another shape, in the picture or in a panel."""
    sensor, probes = search.sensor, [*search.probe.panels, search.probe]
    for probe in probes:
        upright = search.upright(probe)
        tried = {Geometry.centred(sensor, each, probe.size) for each in upright}
        for cover, each in product((False, True), sorted(TURNS + MIRRORS)):
            geometry = Geometry.centred(sensor, each, probe.size, cover=cover)
            wider = geometry.area > 0.99 and geometry.longest < 3 * max(sensor)
            likely = not cover or (each in upright and wider)
            if likely and geometry not in tried and not search.out_of_time():
                tried.add(geometry)
                yield search.measure(probe, geometry, chance / 8 / len(probes), 2400)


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

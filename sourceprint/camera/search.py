"""Trying a probe against a fingerprint in every geometry, likeliest first.

Each geometry tried is another chance of a false match. So each stage spends a share of one
error budget, divided among all the geometries that it could have reported.
"""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from sourceprint.camera import spin
from sourceprint.camera.geometry import Fingerprint, Geometry, turned
from sourceprint.camera.hits import Hit
from sourceprint.camera.probe import MIDDLE, SMALLEST, Probe
from sourceprint.camera.residual import LATEST, Reading
from sourceprint.camera.sweep import STEP, Proposal, refine, sweep
from sourceprint.orientation import MIRRORS, TURNS

FALSE_MATCH = 1e-5  # the budget of one check
SMALLEST_CROP = 0.35  # of the sensor's width, for a crop that was also resized
GREATEST_ZOOM = 6

# Shares of the budget. They add up to 1.
_AS_SHOT, _WHOLE_FRAME, _ECHOES, _OTHER_FRAME = 0.15, 0.58, 0.08, 0.03
_ZOOMED, _TURNED, _TILTED = 0.03, 0.02, 0.01
_CROPPED, _CENTRED, _ANYWHERE = 0.03, 0.02, 0.05

_HINT = 0.1  # stands in for the budget, where a search need only raise a doubt

_ORIENTATIONS = TURNS + MIRRORS
_CONVINCING = 8  # a proposal that ends its sweep early
_TILTS = (1.2, -1.2, 2.4, -2.4)  # degrees. The echoes around each reach halfway to the next.
_ZOOMS = 3  # searches, which together reach 4.8 times
_LARGEST_SWEPT = 4800  # pixels; larger sensors are swept as if they were this long


def hint_level(hit: Hit) -> float:
    """A score that another camera reaches once in some 300 searches like the hit's."""
    return hit.evidence.threshold(min(hit.chance * _HINT / FALSE_MATCH, 1e-4), scale=0)


class Search:
    """The stages for one probe and one sensor. `budget` is the chance of a false match in all."""

    def __init__(
        self,
        probe: Probe,
        fingerprint: Fingerprint,
        budget: float,
        deadline: float | None,
        reading: Reading = LATEST,
    ) -> None:
        self._reading: Reading = reading
        self.probe = probe
        self.cut_short = False
        self._fingerprint = fingerprint
        self._sensor = fingerprint.size
        self._budget = budget
        self._deadline = deadline or math.inf

    def as_shot(self) -> Iterator[Hit]:
        """A probe of the sensor's own size, turned or mirrored at most, by the quick residual."""
        fitting = [o for o in _ORIENTATIONS if turned(self._sensor, o) == self.probe.size]
        for each in fitting:
            geometry = Geometry.centred(self._sensor, each, self.probe.size)
            yield self._measure(self.probe, geometry, _AS_SHOT / len(fitting), quick=True)

    def whole_frame(self, longest: float = math.inf) -> Iterator[Hit]:
        """All of the frame that the probe's shape allows, resized; `longest` caps the work."""
        for each in self._upright(self.probe):
            geometry = Geometry.centred(self._sensor, each, self.probe.size)
            yield self._measure(self.probe, geometry, _WHOLE_FRAME / 2, longest=longest)

    def echoes(self, frames: Iterable[Hit]) -> Iterator[Hit]:
        """Upright whole frames again, through every warp that merging or focusing could give."""
        upright = [
            each for each in frames if each.geometry.orientation in self._upright(self.probe)
        ]
        for frame in sorted(upright, key=lambda each: -each.evidence.score):
            if not self._out_of_time() and (hit := frame.echoed(self._budget * _ECHOES / 2)):
                yield hit

    def other_frames(self) -> Iterator[Hit]:
        """Centred frames that are mirrored, of another shape, or inside a border."""
        tried = {
            (self.probe, Geometry.centred(self._sensor, each, self.probe.size))
            for each in self._upright(self.probe)
        }
        for probe in (self.probe.unframed, self.probe):
            for each, cover in ((o, cover) for cover in (False, True) for o in _ORIENTATIONS):
                geometry = Geometry.centred(self._sensor, each, probe.size, cover=cover)
                wider = geometry.area > 0.99 and geometry.longest < 3 * max(self._sensor)
                likely = not cover or (each in self._upright(probe) and wider)
                if likely and (probe, geometry) not in tried and not self._out_of_time():
                    tried.add((probe, geometry))
                    yield self._measure(probe, geometry, _OTHER_FRAME / 20, longest=2400)

    def zooms(self, count: int = _ZOOMS) -> Iterator[Hit]:
        """Centred zooms, each also turned by up to 11°. The first search reaches 1.7 times."""
        for probe in dict.fromkeys([self.probe, self.probe.unframed]):
            yield from self._spun(probe, count)

    def tilts(self) -> Iterator[Hit]:
        """Turns of up to 3° about a point that stabilisation has moved off the centre."""
        for orientation, degrees in product(self._upright(self.probe), _TILTS):
            geometry = Geometry.centred(self._sensor, orientation, self.probe.size)
            geometry = replace(geometry, turn=math.radians(degrees))
            if not self._out_of_time():
                frame = self._measure(self.probe, geometry, 0, longest=2000)
                if hit := frame.echoed(self._budget * _TILTED / 2 / len(_TILTS)):
                    yield hit

    def _spun(self, probe: Probe, count: int) -> Iterator[Hit]:
        widest = Geometry.centred(self._sensor, self._upright(probe)[0], probe.size).moved(
            0, 0, 0.02
        )
        # Zooms or turns that move a corner by under half a pixel score alike, and count as one.
        per_unit = math.hypot(*self._sensor)
        zooms = 2 * _ZOOMS * math.log(spin.RANGE) * per_unit
        shares = _TURNED / zooms / (2 * spin.GREATEST_TURN * per_unit), _ZOOMED / zooms
        for step in range(count):
            part = widest.moved(0, 0, spin.RANGE**-step - 1)
            if self._out_of_time() or min(part.width, part.height) < 2 * SMALLEST:
                return
            for proposal in spin.spun(probe, self._fingerprint, part, self._reading):
                if proposal.score > (3.5 if proposal.centred else 5):
                    share = shares[proposal.centred] / 4
                    yield (hit := self._measure(probe, proposal.geometry, share))
                    if hit.evidence.score > hint_level(hit) and (echoed := hit.echoed(hit.chance)):
                        yield echoed

    def nearby(self) -> Iterator[Hit]:
        """The slight shift and zoom that stabilisation or lens correction gives an original."""
        scale = self._working_scale(11)
        lengths = self._lengths(self.probe, scale, 1.01, 0.9)
        yield from self._swept(self.probe, self._upright(self.probe), scale, lengths, keep=1)

    def middle(self) -> Iterator[Hit]:
        """The middle of the picture alone, which lens correction enlarges and hardly bends."""
        probe = self.probe.middle
        scale = min(700 / MIDDLE / max(self._sensor), 1)
        lengths = self._lengths(probe, scale, 1.03 * MIDDLE, 0.88 * MIDDLE)
        upright = self._upright(probe)
        yield from self._swept(probe, upright, scale, lengths, part=1.05 * MIDDLE, keep=0)

    def crops(self) -> Iterator[Hit]:
        """A crop that was not resized, then any crop or zoom; upright before turned or mirrored."""
        probe = self.probe.unframed
        upright = self._upright(probe)
        crosswise = [each for each in TURNS if each not in upright]
        coarse, medium, fine = map(self._working_scale, (12, 15, 20))
        yield from self._not_resized(probe, upright)
        yield from self._swept(probe, upright, coarse, self._lengths(probe, coarse))
        yield from self._swept(probe, upright, fine, self._lengths(probe, fine), keep=8)
        yield from self.middle()
        yield from self._not_resized(probe, [*crosswise, *MIRRORS])
        part = SMALLEST_CROP + 0.02
        lengths = self._lengths(probe, close := min(1.5 * fine, 1), part, 1 / GREATEST_ZOOM)
        yield from self._swept(probe, upright, close, lengths, part=part)
        yield from self._swept(probe, crosswise, fine, self._lengths(probe, fine))
        yield from self._swept(probe, MIRRORS, medium, self._lengths(probe, medium))

    def _not_resized(self, probe: Probe, orientations: Sequence[int]) -> Iterator[Hit]:
        """With the scale known, the sweep can afford every pixel of all but the largest sensors."""
        if max(self._sensor) > _LARGEST_SWEPT:
            scale = _LARGEST_SWEPT / 2 / max(self._sensor)
            yield from self._swept(probe, orientations, scale, [max(probe.size) * scale])
            return
        share = _CROPPED / len(_ORIENTATIONS) / math.prod(self._sensor)
        for each in orientations:
            if self._out_of_time() or min(np.subtract(turned(self._sensor, each), probe.size)) < 0:
                continue
            (found,) = sweep(probe, self._fingerprint, [each], scale=1, lengths=[max(probe.size)])
            if found and found[0].score > 6:
                yield self._measure(probe, found[0].geometry.snapped(probe.size), share)

    def _upright(self, probe: Probe) -> list[int]:
        """The two turns that keep the frame's longer side along the probe's."""
        along = (probe.size[0] >= probe.size[1]) == (self._sensor[0] >= self._sensor[1])
        return [1, 3] if along else [6, 8]

    def _working_scale(self, fineness: float) -> float:
        """A sweep's cost is the cube of its size, so small sensors get a larger share of theirs."""
        longest = max(self._sensor)
        return min(fineness * math.sqrt(min(longest, _LARGEST_SWEPT)) / longest, 1)

    def _lengths(
        self, probe: Probe, scale: float, most: float = 1.01, least: float = SMALLEST_CROP
    ) -> range:
        """Working sizes of the probe, as shares of the largest that fits on the sensor."""
        fit = Geometry.centred(self._sensor, self._upright(probe)[0], probe.size).longest * scale
        return range(round(fit * most), max(round(fit * least), 32), -STEP)

    def _swept(
        self,
        probe: Probe,
        orientations: Sequence[int],
        scale: float,
        lengths: Sequence[float],
        *,
        part: float = 1,
        keep: int = 3,
    ) -> Iterator[Hit]:
        """Sweep, and measure the best proposals in full."""
        if self._out_of_time():
            return
        proposals: list[Proposal] = []
        convincing = 0
        for found in sweep(
            probe, self._fingerprint, orientations, scale=scale, lengths=lengths, part=part
        ):
            proposals += found
            convincing += bool(convincing or any(each.score > _CONVINCING for each in found))
            if convincing > 4 or self._out_of_time():  # a few steps more, to pass the peak
                break
        proposals.sort(key=lambda proposal: -proposal.score)
        anywhere = [each for each in proposals if not each.centred][:keep]
        centred = [each for each in proposals if each.centred and each.score > 4][:2]
        for proposal in centred + anywhere:
            if not self._out_of_time() and (geometry := self._refined(probe, proposal.geometry)):
                # Geometries that differ by under half a pixel score alike, and count as one.
                scales = 2 * max(self._sensor) * len(_ORIENTATIONS)
                places = 4000 if proposal.centred else math.prod(self._sensor)
                share = (_CENTRED if proposal.centred else _ANYWHERE) / places / scales
                yield self._measure(probe, geometry.snapped(probe.size), share)

    def _refined(self, probe: Probe, geometry: Geometry) -> Geometry | None:
        """The best fit near `geometry`, unless its score fades on the way as chance scores do."""
        for enough in (4, 5.5, 6):
            score, geometry = refine(probe, self._fingerprint, geometry)
            if score < enough:
                return None
        return geometry

    def _measure(
        self,
        probe: Probe,
        geometry: Geometry,
        share: float,
        *,
        quick: bool = False,
        longest: float = math.inf,
    ) -> Hit:
        longest = min(longest, geometry.longest)
        residual = probe.quick if quick else probe.careful(longest, self._reading)
        return Hit(probe, self._fingerprint, geometry, residual, self._budget * share, quick)

    def _out_of_time(self) -> bool:
        self.cut_short = time.monotonic() > self._deadline
        return self.cut_short

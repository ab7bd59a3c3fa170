"""The stage that sweeps a probe over the sensor, at every scale."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.residual.probe import MIDDLE, Probe
from sourceprint.camera.search.state import Search
from sourceprint.camera.search.sweep import STEP, Proposal, refine, sweep
from sourceprint.media.orientation import MIRRORS, TURNS
from sourceprint.media.sizes import turned

_SMALLEST_CROP = 0.35  # of the sensor's width, for a crop that was also resized
_GREATEST_ZOOM = 6
_NOT_RESIZED, _CENTRED, _ANYWHERE = 0.3, 0.2, 0.5  # of the stage's chance
_ORIENTATIONS = len(TURNS + MIRRORS)
_CONVINCING = 8  # a proposal that ends its sweep early
_LARGEST_SWEPT = 4800  # pixels; larger sensors are swept as if they were this long


def crops(search: Search, chance: float) -> Iterator[Hit]:
    sweeps, situation = _Sweeps(search, chance), search.situation
    if not situation.copy:
        yield from sweeps.nearby()
        if situation.new_focal_length:
            yield from sweeps.middle()
    if situation.copy or situation.accusing or situation.new_mode:
        yield from sweeps.anywhere()


@dataclass
class _Sweeps:
    search: Search
    chance: float

    def nearby(self) -> Iterator[Hit]:
        """The slight shift and zoom that stabilisation or lens correction gives an original."""
        probe, scale = self.search.probe, self._working_scale(11)
        lengths = self._lengths(probe, scale, 1.01, 0.9)
        yield from self._swept(probe, self.search.upright(probe), scale, lengths, keep=1)

    def middle(self) -> Iterator[Hit]:
        """The middle of the picture alone, which lens correction enlarges and hardly bends."""
        probe = self.search.probe.middle
        scale = min(700 / MIDDLE / max(self.search.sensor), 1)
        lengths = self._lengths(probe, scale, 1.03 * MIDDLE, 0.88 * MIDDLE)
        upright = self.search.upright(probe)
        yield from self._swept(probe, upright, scale, lengths, part=1.05 * MIDDLE, keep=0)

    def anywhere(self) -> Iterator[Hit]:
        """A crop that was not resized, then any crop or zoom; upright before turned or mirrored."""
        probe = self.search.probe.unframed
        upright = self.search.upright(probe)
        crosswise = [each for each in TURNS if each not in upright]
        coarse, medium, fine = map(self._working_scale, (12, 15, 20))
        yield from self._not_resized(probe, upright)
        yield from self._swept(probe, upright, coarse, self._lengths(probe, coarse))
        yield from self._swept(probe, upright, fine, self._lengths(probe, fine), keep=8)
        yield from self.middle()
        yield from self._not_resized(probe, [*crosswise, *MIRRORS])
        part = _SMALLEST_CROP + 0.02
        lengths = self._lengths(probe, close := min(1.5 * fine, 1), part, 1 / _GREATEST_ZOOM)
        yield from self._swept(probe, upright, close, lengths, part=part)
        yield from self._swept(probe, crosswise, fine, self._lengths(probe, fine))
        yield from self._swept(probe, MIRRORS, medium, self._lengths(probe, medium))

    def _not_resized(self, probe: Probe, orientations: Sequence[int]) -> Iterator[Hit]:
        """With the scale known, the sweep can afford every pixel of all but the largest sensors."""
        if max(self.search.sensor) > _LARGEST_SWEPT:
            scale = _LARGEST_SWEPT / 2 / max(self.search.sensor)
            yield from self._swept(probe, orientations, scale, [max(probe.size) * scale])
            return
        chance = self.chance * _NOT_RESIZED / _ORIENTATIONS / math.prod(self.search.sensor)
        for each in orientations:
            if (
                self.search.out_of_time()
                or min(np.subtract(turned(self.search.sensor, each), probe.size)) < 0
            ):
                continue
            (found,) = sweep(
                probe, self.search.fingerprint, [each], scale=1, lengths=[max(probe.size)]
            )
            if found and found[0].score > 6:
                yield self.search.measure(probe, found[0].geometry.snapped(probe.size), chance)

    def _working_scale(self, fineness: float) -> float:
        """A sweep's cost is the cube of its size, so small sensors get a larger share of theirs."""
        longest = max(self.search.sensor)
        return min(fineness * math.sqrt(min(longest, _LARGEST_SWEPT)) / longest, 1)

    def _lengths(
        self, probe: Probe, scale: float, most: float = 1.01, least: float = _SMALLEST_CROP
    ) -> range:
        """Working sizes of the probe, as shares of the largest that fits on the sensor."""
        fit = (
            Geometry.centred(self.search.sensor, self.search.upright(probe)[0], probe.size).longest
            * scale
        )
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
        if self.search.out_of_time():
            return
        proposals: list[Proposal] = []
        convincing = 0
        for found in sweep(
            probe, self.search.fingerprint, orientations, scale=scale, lengths=lengths, part=part
        ):
            proposals += found
            convincing += bool(convincing or any(each.score > _CONVINCING for each in found))
            if convincing > 4 or self.search.out_of_time():  # a few steps more, to pass the peak
                break
        proposals.sort(key=lambda proposal: -proposal.score)
        anywhere = [each for each in proposals if not each.centred][:keep]
        centred = [each for each in proposals if each.centred and each.score > 4][:2]
        for proposal in centred + anywhere:
            if not self.search.out_of_time() and (
                geometry := self._refined(probe, proposal.geometry)
            ):
                # Geometries that differ by under half a pixel score alike, and count as one.
                scales = 2 * max(self.search.sensor) * _ORIENTATIONS
                places = 4000 if proposal.centred else math.prod(self.search.sensor)
                share = (_CENTRED if proposal.centred else _ANYWHERE) / places / scales
                yield self.search.measure(probe, geometry.snapped(probe.size), self.chance * share)

    def _refined(self, probe: Probe, geometry: Geometry) -> Geometry | None:
        """The best fit near `geometry`, unless its score fades on the way as chance scores do."""
        for enough in (4, 5.5, 6):
            score, geometry = refine(probe, self.search.fingerprint, geometry)
            if score < enough:
                return None
        return geometry

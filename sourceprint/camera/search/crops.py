"""The stages that sweep a probe over the sensor: at every scale, or where its traces point."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.residual.probe import MIDDLE, Probe
from sourceprint.camera.search.state import Search
from sourceprint.camera.search.sweep import STEP, Proposal, refine, sweep
from sourceprint.core.parallel import helpers, in_order
from sourceprint.media.orientation import MIRRORS, TURNS
from sourceprint.media.sizes import turned

LARGEST_SWEPT = 4800  # pixels; larger sensors are swept as if they were this long

USUAL_CROP, _SMALLEST_CROP = 0.55, 0.35  # of the sensor's width, for one that was also resized
_GREATEST_ZOOM = 6
COARSE, FINE, _FINEST = 12, 20, 26  # a sweep's size, over the root of the sensor's
_HOPELESS, _AMPLE = 3.5, 25  # expected scores: a match needs 8, and a sweep sees half of one
_CENTRED, _UPRIGHT = 0.2, 0.8  # shares of a stage's chance
_CONVINCING = 8  # a proposal that ends its sweep early
_TRACES = 2
_NEAR_A_TRACE = 100  # the scales and turns that fitting can reach from it


def traced(search: Search, chance: float) -> Iterator[Hit]:
    """Any crop, at the turn and scale that the picture's traces of resampling suggest."""
    probe, sweeps = search.probe.main, Sweeps(search, chance / _TRACES, scales=_NEAR_A_TRACE)
    scale = sweeps.working_scale(_FINEST + 4)
    fitting = [e for e in probe.traces if max(probe.size) / e.scale < 1.01 * max(search.sensor)]
    for turn, shrinking, _ in fitting[:_TRACES]:
        length = max(probe.size) / shrinking * scale
        yield from sweeps.swept(probe, TURNS, scale, [length], turn=turn, keep=1)


def crops(search: Search, chance: float) -> Iterator[Hit]:
    sweeps, situation = Sweeps(search, chance), search.situation
    if not situation.copy:
        yield from sweeps.nearby()
        if situation.new_focal_length:
            yield from sweeps.middle()
    if situation.copy or situation.accusing or situation.new_mode:
        yield from sweeps.anywhere()


@dataclass
class Sweeps:
    """`scales` is how many a stage could have reported, if not all."""

    search: Search
    chance: float
    scales: int | None = None

    def nearby(self) -> Iterator[Hit]:
        """The slight shift and zoom that stabilisation or lens correction gives an original."""
        probe = self.search.probe
        return self.between(probe, self.search.upright(probe), COARSE - 1, 1.01, 0.9, keep=1)

    def middle(self) -> Iterator[Hit]:
        """The middle of the picture alone, which lens correction enlarges and hardly bends."""
        probe = self.search.probe.middle
        scale = min(700 / MIDDLE / max(self.search.sensor), 1)
        lengths = self._lengths(probe, scale, 1.03 * MIDDLE, 0.88 * MIDDLE)
        upright = self.search.upright(probe)
        return self.swept(probe, upright, scale, lengths, part=1.05 * MIDDLE, keep=0)

    def anywhere(self) -> Iterator[Hit]:
        """Any crop or zoom: upright before turned or mirrored, and as finely as is needed."""
        probe = self.search.probe.main
        upright = self.search.upright(probe)
        crosswise = [each for each in TURNS if each not in upright]
        usual, small = (self._expected(probe, each) for each in (0.7, _SMALLEST_CROP))
        if usual > _AMPLE:
            yield from self.between(probe, upright, COARSE, 1.01, USUAL_CROP)
        if usual > _HOPELESS:
            fineness = FINE if usual > _AMPLE else _FINEST
            yield from self.between(probe, upright, fineness, 1.01, USUAL_CROP, keep=6)
            yield from self.between(probe, crosswise, FINE, 1.01, USUAL_CROP)
            yield from self.middle()
        if small > _HOPELESS:
            yield from self.between(probe, upright, FINE, USUAL_CROP, _SMALLEST_CROP)
            part = _SMALLEST_CROP + 0.02
            yield from self.between(probe, upright, 1.5 * FINE, part, 1 / _GREATEST_ZOOM, part=part)
        if (
            small > _AMPLE / 2
        ):  # rarer edits get a coarse sweep, which only a clear pattern survives
            yield from self.between(probe, crosswise, COARSE + 3, USUAL_CROP, _SMALLEST_CROP)
            yield from self.between(probe, MIRRORS, COARSE, 1.01, _SMALLEST_CROP)

    def _expected(self, probe: Probe, width: float) -> float:
        """A genuine photo's score, were it a crop to this share of the frame's width."""
        geometry = self._fitted(probe).moved(0, 0, width - 1)
        return self.search.expected(self.search.measure(probe, geometry, 0, 2000))

    def _fitted(self, probe: Probe) -> Geometry:
        return Geometry.centred(self.search.sensor, self.search.upright(probe)[0], probe.size)

    def working_scale(self, fineness: float) -> float:
        """A sweep's cost is the cube of its size, so small sensors get a larger share of theirs."""
        longest = max(self.search.sensor)
        return min(fineness * math.sqrt(min(longest, LARGEST_SWEPT)) / longest, 1)

    def _lengths(self, probe: Probe, scale: float, most: float, least: float) -> range:
        """Working sizes of the probe, as shares of the largest that fits on the sensor."""
        fit = self._fitted(probe).longest * scale
        return range(round(fit * most), max(round(fit * least), 32), -STEP)

    def between(
        self,
        probe: Probe,
        orientations: Sequence[int],
        fineness: float,
        most: float,
        least: float,
        *,
        part: float = 1,
        turn: float = 0,
        keep: int = 2,
    ) -> Iterator[Hit]:
        """Every crop from `most` of the frame's width down to `least`."""
        scale = self.working_scale(fineness)
        lengths = self._lengths(probe, scale, most, least)
        return self.swept(probe, orientations, scale, lengths, part=part, turn=turn, keep=keep)

    def swept(
        self,
        probe: Probe,
        orientations: Sequence[int],
        scale: float,
        lengths: Sequence[float],
        *,
        part: float = 1,
        turn: float = 0,
        keep: int = 2,
    ) -> Iterator[Hit]:
        """Sweep, and measure the best proposals in full."""
        search = self.search
        if search.out_of_time():
            return
        proposals: list[Proposal] = []
        convincing = 0
        for found in sweep(
            probe,
            search.fingerprint,
            orientations,
            scale=scale,
            lengths=lengths,
            part=part,
            turn=turn,
        ):
            proposals += found
            convincing += bool(convincing or any(each.score > _CONVINCING for each in found))
            if convincing > 4 or search.out_of_time():  # a few steps more, to pass the peak
                break
        proposals.sort(key=lambda proposal: -proposal.score)
        anywhere = [each for each in proposals if not each.centred][:keep]
        centred = [each for each in proposals if each.centred and each.score > 4][:2]
        chosen = [] if search.out_of_time() else centred + anywhere
        fits = in_order(lambda each: self._refined(probe, each.geometry), chosen, helpers())
        for proposal, geometry in zip(chosen, fits, strict=True):
            if geometry:
                chance = self._chance(probe, geometry, centred=proposal.centred)
                yield search.measure(probe, geometry.snapped(probe.size), chance)

    def _chance(self, probe: Probe, geometry: Geometry, *, centred: bool) -> float:
        """Geometries that differ by under half a measured pixel score alike, and count as one."""
        halves = 2 * min(max(probe.size) / geometry.longest, 1)  # to a pixel of the sensor
        width, height = turned(geometry.sensor, geometry.orientation)
        margin = 0.02 * max(width, height)
        room = (abs(width - geometry.width) + margin) * (abs(height - geometry.height) + margin)
        places = 4000 / _CENTRED if centred else room * halves**2 / (1 - _CENTRED)
        scales = self.scales or geometry.longest * halves / 2 * math.log(_GREATEST_ZOOM)
        upright = geometry.orientation in self.search.upright(probe)
        return self.chance * (_UPRIGHT / 2 if upright else (1 - _UPRIGHT) / 6) / places / scales

    def _refined(self, probe: Probe, geometry: Geometry) -> Geometry | None:
        """The best fit near `geometry`, unless its score fades on the way as chance scores do."""
        for enough in (4, 5.5, 6):
            score, geometry = refine(probe, self.search.fingerprint, geometry)
            if score < enough:
                return None
        return geometry

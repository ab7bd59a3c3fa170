"""Finding a clip's place on the sensor, and following it as stabilisation moves each frame.

No budget could pay for a search in every frame. So the fingerprint is cut into the squares of a
chessboard: the white ones guide those searches, and the black ones alone give the score. For
another camera that score is standard normal, however much was tried.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from sourceprint.camera.fingerprint.correlation import correlations, fast_length, spectrum
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.fingerprint.tiles import Tiles
from sourceprint.camera.fingerprint.warp import RIGID, Warp, corner_of
from sourceprint.camera.residual import denoising
from sourceprint.camera.residual.pooling import Weighted
from sourceprint.camera.residual.probe import Probe, shrunk
from sourceprint.camera.search import stages
from sourceprint.camera.search.crops import COARSE, FINE, USUAL_CROP, Sweeps
from sourceprint.camera.search.state import Search
from sourceprint.camera.search.sweep import levelled, peak_of, refine
from sourceprint.media.pictures import Grey
from sourceprint.media.sizes import Size, scaled

_SQUARES = 32  # along the sensor
_GAP = 0.04  # of a square, left out of the guide, since neighbouring pixels agree a little
_PLACED = 6  # the guide's score that shows frames to be of the whole sensor
_STANDS_OUT = 7.5  # the score at which a sweep's place is taken up
_SWEPT_FRAMES = 3
_MIDDLE = 0.7  # of each side of a frame
_FRAME_FINENESS = 28
_SWEPT_TURNS = [side * step * 0.2 for step in range(1, 7) for side in (1, -1)]  # degrees
_FRAME_SHARE = 1e-4  # of the budget, for each of the turns and scales that fitting can reach

_WORKING = 960  # pixels at which a frame is looked for
_REACH = 0.1  # of its width, by which stabilisation may move it
_GREATEST_TURN = math.radians(2)
_TURN_STEP = 1.5  # working pixels at a corner
_SEEN, _PLAIN = 5.5, 8  # scores at which a frame is found, and at which no other turn is tried
_UNSEEN_WEIGHT = 1.5  # of a frame that is left in place. A found one's is its score.
_SHEARED = RIGID + 2  # a warp's terms, up to the shear of a rolling shutter


def halves(fingerprint: Fingerprint) -> tuple[Fingerprint, Fingerprint]:
    """The guide and the judge."""
    pattern = fingerprint.full()
    down, across = (np.arange(side) * _SQUARES / max(pattern.shape) for side in pattern.shape)
    white = (down % 2 < 1)[:, None] == (across % 2 < 1)
    inner = (abs(down % 1 - 0.5) < 0.5 - _GAP)[:, None] & (abs(across % 1 - 0.5) < 0.5 - _GAP)
    return Fingerprint.of(pattern * (white & inner)), Fingerprint.of(pattern * ~white)


class Place(NamedTuple):
    """`share` is what is left of a budget, once finding it with the whole fingerprint is paid."""

    geometry: Geometry
    share: float = 1


def place(search: Search, guide: Fingerprint, frames: Sequence[Grey]) -> Place | None:
    """Where the search's stack lies, or else one of these frames, which come likeliest first."""
    stack = search.probe
    for orientation in search.upright(stack):
        whole = Geometry.centred(search.sensor, orientation, stack.size)
        follower = Follower(guide, whole, stack.size)
        if any(follower.found(each)[1] > _PLACED for each in frames[:2]):
            return Place(whole)
    for hit in _hits(replace(search, budget=1), [Probe(each) for each in frames[:_SWEPT_FRAMES]]):
        if hit.evidence.score > _STANDS_OUT:
            return Place(replace(hit.geometry, turn=0), hit.chance)
    return None


def _hits(search: Search, frames: Sequence[Probe]) -> Iterator[Hit]:
    """The stack shows a steady clip, and a stabilised one shows only frame by frame."""
    stack, sweeps = search.probe, Sweeps(search, 0.25)
    yield from (hit for hit in stages.ZOOMS.hits(search) if hit.probe is stack)
    yield from sweeps.between(stack, search.upright(stack), COARSE, 1.01, USUAL_CROP)
    for frame, degrees in [*product(frames, [0]), *product(frames[:1], _SWEPT_TURNS)]:
        yield from _by_its_middle(search, frame, math.radians(degrees))
    yield from sweeps.between(stack, search.upright(stack), FINE, 1.01, USUAL_CROP)


def _by_its_middle(search: Search, frame: Probe, turn: float) -> Iterator[Hit]:
    """The middle, read finely, shows more than the whole at the same cost.

    A phone stores frames as its sensor lies, so turns are tried only that way up.
    """
    left, top = (round(side * (1 - _MIDDLE) / 2) for side in frame.size)
    middle = Probe(frame.luma[top:-top, left:-left])
    found = Sweeps(search, _FRAME_SHARE).between(
        middle,
        search.upright(middle)[: 1 if turn else 2],
        _FRAME_FINENESS,
        1.01 * _MIDDLE,
        USUAL_CROP * _MIDDLE,
        part=_MIDDLE + _REACH,
        turn=turn or 1e-6,  # which fitting may then change
        keep=3,
    )
    for hit in found:
        geometry = hit.geometry.moved(0, 0, frame.size[0] / middle.size[0] - 1)
        for _ in range(3):
            _, geometry = refine(frame, search.fingerprint, geometry)
        yield search.measure(frame, geometry, hit.chance)


class Follower:
    """Moves frames of `size` onto `place`. Threads may share one."""

    def __init__(self, guide: Fingerprint, place: Geometry, size: Size) -> None:
        self._size = size
        self._pattern = guide.seen(place, size)
        self._small = width, height = scaled(size, min(_WORKING, max(size)))
        self._margin = margin = round(_REACH * max(self._small))
        across, down = margin * place.width / width, margin * place.height / height
        around = replace(place, x=place.x - across, y=place.y - down)
        around = replace(around, width=place.width + 2 * across, height=place.height + 2 * down)
        larger = width + 2 * margin, height + 2 * margin
        padded = fast_length(larger[0]), fast_length(larger[1])
        self._around = spectrum(guide.seen(around, larger), padded)
        step = _TURN_STEP / corner_of(self._small)
        steps = math.ceil(_GREATEST_TURN / step)
        self._turns = sorted((step * each for each in range(-steps, steps + 1)), key=abs)

    def found(self, luma: Grey) -> tuple[Warp, float]:
        """The likeliest shift and turn, and its score."""
        residual = denoising.careful(shrunk(luma, self._small), "one-scale")
        span, best = 2 * self._margin, (Warp(), 0.0)
        for turn in self._turns:
            piece = levelled(residual, self._small, turn)
            (surface,) = correlations([self._around], piece, span + 2)
            peak, x, y = peak_of(surface, (0, 0), (span, span))
            if (score := peak / (float(surface[::4, :span].std()) or 1)) > best[1]:
                shift = complex(x - self._margin, y - self._margin) / corner_of(self._small)
                best = Warp((shift, complex(np.expm1(1j * turn)))), score
            if score > _PLAIN:
                break
        return best

    def steadied(self, luma: Grey) -> Weighted:
        residual, (warp, score) = denoising.careful(luma), self.found(luma)
        if score < _SEEN:
            return Weighted(residual, _UNSEEN_WEIGHT)
        tiles = Tiles(warp.undone(residual), self._pattern)
        fit = tiles.fitted(tiles.fitted(Warp()))
        fit = tiles.fitted(fit, _SHEARED) if tiles.score(fit) > _PLAIN else fit
        return Weighted((warp + fit).undone(residual), max(tiles.score(fit), _UNSEEN_WEIGHT))

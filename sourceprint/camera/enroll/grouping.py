"""Sorting references of one size by the sensor that took them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.enroll.references import FEWEST_REFERENCES, Reference, Spool
from sourceprint.camera.fingerprint.same_scene import Marks
from sourceprint.media.orientation import compose

Matrix = NDArray[np.float64]

_RUNS = 256  # stretches of a residual, whose scatter gives a correlation's variance
_AGREE = 4  # the z-score at which two groups are of one sensor
_CONFIRMED = 3  # the same, for a photo that agrees less than its group's others do
_PLAUSIBLE = 2  # the same, for a faint photo that agrees with no other group
_SHARED = 0.1  # agreement under this share of a group's own is what twins have in common


class Outlier(NamedTuple):
    """A photo, or a group of them, that did not join the main group.

    Attributes:
        score: of their agreement with it, in place.
        expected: of that, if they were of its sensor.
    """

    references: list[Reference]
    score: float
    expected: float


@dataclass
class Grouping:
    """The outcome. Each reference's `turn` is left as its group's sensor lies.

    Attributes:
        main: the largest group.
        duplicates: each further copy of an exposure, and the reference that it repeats.
        same_view: for each reference, those that show its scene from its spot.
    """

    main: list[Reference]
    outliers: list[Outlier]
    duplicates: dict[Reference, Reference]
    same_view: dict[Reference, list[Reference]]


def group(spool: Spool) -> Grouping:
    references = spool.references
    sums, variances = _pair_sums(spool)
    norms = np.sqrt(np.diag(sums[0]))
    alike = sums / np.outer(norms, norms)
    duplicates = _duplicates(references, alike.max(axis=0))
    marks = Marks.of(map(spool.view, references))
    ways = marks, marks.half_turned()
    seen = ([way.lining_up(view) > 0 for way in ways] for view in map(spool.view, references))
    views = np.array(list(seen)).swapaxes(0, 1)
    view = views.any(axis=0) | views.any(axis=0).T | np.eye(len(references), dtype=bool)
    kept = [index for index, each in enumerate(references) if each not in duplicates]

    clusters = _Clusters(kept, sums * ~view, variances * ~view, alike * ~view)
    if not clusters.has_majority() and view[np.ix_(kept, kept)].sum(axis=1).max() > len(kept) / 2:
        clusters = _within_a_burst(kept, sums, variances, alike)
    for members in clusters.members:
        _settle_turns([references[i] for i in members], clusters.flipped[members])
    same_view = {
        references[i]: [references[j] for j in kept if view[i, j] and i != j] for i in kept
    }
    main, *others = sorted(clusters.groups(), key=len, reverse=True)
    outliers = [Outlier([references[i] for i in e], *clusters.standing(e, main)) for e in others]
    return Grouping([references[i] for i in main], outliers, duplicates, same_view)


def _within_a_burst(kept: list[int], sums: Matrix, variances: Matrix, alike: Matrix) -> "_Clusters":
    """Every pair shares the scene, so a sensor shows as agreement above the least alike pairs'."""
    apart = ~np.eye(sums.shape[1], dtype=bool)
    pairs = np.ix_(kept, kept)
    scene = np.quantile(alike[0][pairs][apart[pairs]], 0.1)
    norms = np.sqrt(np.diag(sums[0]))
    beyond = sums.copy()
    beyond[0] -= scene * np.outer(norms, norms)
    clusters = _Clusters(kept, beyond * apart, variances * apart, np.zeros_like(alike), shared=0.5)
    # Drift alone splits a burst by a little. A sensor is a step as large as its pattern.
    largest = max(clusters.members, key=len)
    step = np.median(alike[0][np.ix_(largest, largest)]) - scene
    if len(largest) < max(FEWEST_REFERENCES, 0.6 * len(kept)) or step < 0.05 * (1 - scene):
        clusters.join_all()
    return clusters


def _pair_sums(spool: Spool) -> tuple[Matrix, Matrix]:
    """Every pair's correlation and its variance: as they lie, and with one given a half turn."""
    count = len(spool.references)
    sums, variances = np.zeros((2, 2, count, count))
    last = np.zeros((2, 2, count, count))

    def runs(start: int, stop: int) -> NDArray[np.float32]:
        return np.array(
            [spool.calm_run(each, start, stop) for each in spool.references], np.float32
        )

    # From both ends inwards, since a half turn lays each run on the one opposite.
    for start, stop in pairwise(np.linspace(0, spool.pixels // 2, _RUNS // 2 + 1).astype(int)):
        here, opposite = runs(start, stop), runs(spool.pixels - stop, spool.pixels - start)
        crossed = here @ np.ascontiguousarray(opposite[:, ::-1]).T
        products = np.array([[here @ here.T, crossed], [opposite @ opposite.T, crossed.T]], float)
        sums += products.sum(axis=0)
        variances += np.square(products - last).sum(axis=0) / 2
        last = products
    return sums, variances


def _duplicates(references: list[Reference], alike: Matrix) -> dict[Reference, Reference]:
    """Copies share their noise, so they are far more alike than separate exposures."""
    found: dict[Reference, Reference] = {}
    usual = np.median(alike[np.triu_indices(len(alike), 1)]) if len(alike) > 2 else 0
    best_first = sorted(
        range(len(references)),
        key=lambda i: (bool(references[i].meta.edited), -references[i].meta.quality),
    )
    for place, later in enumerate(best_first):
        for earlier in best_first[:place]:
            first, second = references[earlier], references[later]
            times = {first.meta.taken, second.meta.taken} - {""}
            if len(times) < 2 and first not in found and alike[earlier, later] > usual + 0.3:
                found[second] = first
                break
    return found


def _settle_turns(members: list[Reference], flipped: NDArray[np.bool_]) -> None:
    """Give the half turns found, so that most photos stay as they were stored."""
    unturned = [flip for each, flip in zip(members, flipped, strict=True) if each.turn == 1]
    usual = 2 * sum(unturned) > len(unturned)
    for each, flip in zip(members, flipped, strict=True):
        if flip != usual:
            each.turn = compose(each.turn, 3)


class _Clusters:
    """Groups built by joining, again and again, the two that agree most surely."""

    def __init__(
        self,
        indices: list[int],
        sums: Matrix,
        variances: Matrix,
        alike: Matrix,
        shared: float = _SHARED,
    ) -> None:
        self._shared = shared
        self._sums, self._variances = sums, variances
        self.members = [[index] for index in indices]
        self.expelled: set[int] = set()
        self.flipped = np.zeros(sums.shape[1], bool)
        # Totals over pairs of photos, by [quantity, half turn, group, group].
        self._totals = np.array([sums, variances, alike])[:, :, indices][:, :, :, indices]
        while self._join_best(_AGREE):
            pass
        if self.has_majority():
            while self._join_best(_PLAUSIBLE, singles_to_largest=True):
                pass
            self._expel_hangers_on()

    def has_majority(self) -> bool:
        sizes = [len(members) for members in self.members]
        return 2 * max(sizes) > sum(sizes)

    def standing(self, members: list[int], main: list[int]) -> tuple[float, float]:
        """A group's score against the main one, and its score if both were of one sensor."""
        strengths = []
        for each in (main, members) if len(members) > 1 else (main,):
            sums, variances = self._pairs(each, each)
            usable = variances > 0
            # A median, since two photos of one mode can agree far better than the rest. The groups
            # were picked for agreeing, so their own agreement is in part luck.
            usual = np.median(sums[usable] / variances[usable]) if usable.any() else 0
            strengths.append(max(usual - 2 / np.sqrt(max(variances.sum() / 2, 1)), 0))
        between, weight = (pairs.sum() for pairs in self._pairs(members, main))
        deviation = np.sqrt(max(weight, 1))
        return float(between / deviation), float(min(strengths) * deviation)

    def _pairs(self, first: list[int], second: list[int]) -> tuple[Matrix, Matrix]:
        turns = (self.flipped[first, None] ^ self.flipped[second]).astype(int)
        pairs = (turns, *np.ix_(first, second))
        return self._sums[pairs], self._variances[pairs]

    def join_all(self) -> None:
        self.expelled.clear()
        while len(self.members) > 1:
            self._join(0, 0, 1)

    def _expel_hangers_on(self) -> None:
        """A few strays can vouch for each other, so a weak member must agree with the strong."""
        members = max(self.members, key=len)
        sums, variances = self._pairs(members, members)
        strengths = sums.sum(axis=1) / np.maximum(variances.sum(axis=1), 1)
        strong = strengths >= 0.5 * np.median(strengths)
        scores = sums @ strong / np.sqrt(np.maximum(variances @ strong, 1))
        self.expelled = set(np.array(members)[~strong & (scores < _CONFIRMED)].tolist())

    def groups(self) -> list[list[int]]:
        kept = [[i for i in sorted(members) if i not in self.expelled] for members in self.members]
        return kept + [[index] for index in sorted(self.expelled)]

    def _join_best(self, needed: float, *, singles_to_largest: bool = False) -> bool:
        sums, variances, alike = self._totals
        sizes = np.array([len(members) for members in self.members])
        # Photos of one sensor are correlated, which widens the spread of their sum.
        widening = 1 + np.maximum(np.diag(alike[0]), 0) / sizes
        scores = sums / np.sqrt(np.maximum(variances, 1) * np.outer(widening, widening))
        own = np.diag(sums[0]) / np.maximum(np.diag(variances[0]), 1)
        allowed = sums / np.maximum(variances, 1) > self._shared * np.maximum.outer(own, own)
        allowed &= ~np.eye(len(sizes), dtype=bool)
        if singles_to_largest:
            allowed &= np.outer(sizes == sizes.max(), sizes == 1)
            allowed[1] = False
        scores = np.where(allowed, scores, 0)
        scores[1] -= 1  # a half turn is the rarer explanation
        flip, first, second = map(int, np.unravel_index(scores.argmax(), scores.shape))
        if scores[flip, first, second] < needed:
            return False
        self._join(flip, first, second)
        return True

    def _join(self, flip: int, first: int, second: int) -> None:
        totals = self._totals
        if flip:
            self.flipped[self.members[second]] ^= True
            totals[:, :, second] = totals[:, ::-1, second].copy()
            totals[:, :, :, second] = totals[:, ::-1, :, second].copy()
        totals[:, :, first] += totals[:, :, second]
        totals[:, :, :, first] += totals[:, :, :, second]
        self._totals = np.delete(np.delete(totals, second, axis=2), second, axis=3)
        self.members[first] += self.members[second]
        del self.members[second]

"""Sorting references of one size by the sensor that took them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.enroll.pairs import Clusters, Matrix, likeness, pair_sums, shared_views
from sourceprint.camera.enroll.references import Reference, Spool
from sourceprint.camera.fingerprint.model import ENOUGH_REFERENCES
from sourceprint.media.orientation import compose

_AGREE = 4  # the z-score at which two groups are of one sensor
_CONFIRMED = 3  # the same, for a photo that agrees less than its group's others do
_PLAUSIBLE = 2  # the same, for a faint photo that agrees with no other group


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
    sums, variances = pair_sums(references, spool.pixels, spool.calm_run)
    alike = likeness(sums)
    duplicates = _duplicates(references, alike.max(axis=0))
    view = shared_views(references, spool.view)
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


def _within_a_burst(kept: list[int], sums: Matrix, variances: Matrix, alike: Matrix) -> _Clusters:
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
    if len(largest) < max(ENOUGH_REFERENCES, 0.6 * len(kept)) or step < 0.05 * (1 - scene):
        clusters.join_all()
    return clusters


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


class _Clusters(Clusters):
    """With the benefit of the doubt for a faint photo, where one group has a majority."""

    def __init__(self, indices: list[int], *matrices: Matrix, **options: float) -> None:
        super().__init__(indices, matrices[0], matrices[1], matrices[2], **options)
        self.expelled: set[int] = set()
        while self.join_best(_AGREE):
            pass
        if self.has_majority():
            while self.join_best(_PLAUSIBLE, self._singles_to_largest()):
                pass
            self._expel_hangers_on()

    def _singles_to_largest(self) -> NDArray[np.bool_]:
        sizes = np.array([len(members) for members in self.members])
        pairs = np.outer(sizes == sizes.max(), sizes == 1)
        return np.array([pairs, np.zeros_like(pairs)])

    def has_majority(self) -> bool:
        sizes = [len(members) for members in self.members]
        return 2 * max(sizes) > sum(sizes)

    def standing(self, members: list[int], main: list[int]) -> tuple[float, float]:
        """A group's score against the main one, and its score if both were of one sensor."""
        strengths = []
        for each in (main, members) if len(members) > 1 else (main,):
            sums, variances, _ = self.pairs(each, each)
            usable = variances > 0
            # A median, since two photos of one mode can agree far better than the rest. The groups
            # were picked for agreeing, so their own agreement is in part luck.
            usual = np.median(sums[usable] / variances[usable]) if usable.any() else 0
            strengths.append(max(usual - 2 / np.sqrt(max(variances.sum() / 2, 1)), 0))
        between, weight, _ = (pairs.sum() for pairs in self.pairs(members, main))
        deviation = np.sqrt(max(weight, 1))
        return float(between / deviation), float(min(strengths) * deviation)

    def join_all(self) -> None:
        self.expelled.clear()
        while len(self.members) > 1:
            self.join(0, 0, 1)

    def _expel_hangers_on(self) -> None:
        """A few strays can vouch for each other, so a weak member must agree with the strong."""
        members = max(self.members, key=len)
        sums, variances, _ = self.pairs(members, members)
        strengths = sums.sum(axis=1) / np.maximum(variances.sum(axis=1), 1)
        strong = strengths >= 0.5 * np.median(strengths)
        scores = sums @ strong / np.sqrt(np.maximum(variances @ strong, 1))
        self.expelled = set(np.array(members)[~strong & (scores < _CONFIRMED)].tolist())

    def groups(self) -> list[list[int]]:
        kept = [[i for i in sorted(members) if i not in self.expelled] for members in self.members]
        return kept + [[index] for index in sorted(self.expelled)]

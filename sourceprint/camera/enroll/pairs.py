"""How pictures of one size agree, pair by pair, and the groups that this builds."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.fingerprint.same_scene import Marks, View
from sourceprint.camera.residual.denoising import Noise

Matrix = NDArray[np.float64]
Flags = NDArray[np.bool_]

RUNS = 256  # stretches of a residual, whose scatter gives a correlation's variance
_SHARED = 0.1  # agreement under this share of a group's own is what twins have in common


def pair_sums[Item](
    items: Sequence[Item], pixels: int, run: Callable[[Item, int, int], Noise]
) -> tuple[Matrix, Matrix]:
    """Every pair's correlation and its variance: as they lie, and with one given a half turn.

    `run` gives an item's residual between two places, counted along its rows.
    """
    sums, variances = np.zeros((2, 2, len(items), len(items)))
    last = np.zeros((2, 2, len(items), len(items)))

    def runs(start: int, stop: int) -> NDArray[np.float32]:
        return np.array([run(each, start, stop) for each in items], np.float32)

    # From both ends inwards, since a half turn lays each run on the one opposite.
    for start, stop in pairwise(np.linspace(0, pixels // 2, RUNS // 2 + 1).astype(int)):
        here, opposite = runs(start, stop), runs(pixels - stop, pixels - start)
        crossed = here @ np.ascontiguousarray(opposite[:, ::-1]).T
        products = np.array([[here @ here.T, crossed], [opposite @ opposite.T, crossed.T]], float)
        sums += products.sum(axis=0)
        variances += np.square(products - last).sum(axis=0) / 2
        last = products
    return sums, variances


def likeness(sums: Matrix) -> Matrix:
    """The sums as coefficients of correlation."""
    norms = np.sqrt(np.diag(sums[0]).clip(1))
    return np.asarray(sums / np.outer(norms, norms))


def shared_views[Item](items: Sequence[Item], view: Callable[[Item], View]) -> Flags:
    """For each pair, whether they show one scene from one spot, either way up."""
    marks = Marks.of(map(view, items))
    ways = marks, marks.half_turned()
    seen = np.array([[way.lining_up(each) > 0 for way in ways] for each in map(view, items)])
    return np.asarray(seen.any(axis=1) | seen.any(axis=1).T | np.eye(len(items), dtype=bool))


class Clusters:
    """Groups of the pictures at `indices`, built by joining the two that agree most surely.

    Attributes:
        flipped: for each picture, whether it needs a half turn to lie as its group does.
    """

    def __init__(
        self,
        indices: Sequence[int],
        sums: Matrix,
        variances: Matrix,
        alike: Matrix,
        shared: float = _SHARED,
    ) -> None:
        self._shared = shared
        self._matrices = sums, variances, alike
        self.members = [[index] for index in indices]
        self.flipped = np.zeros(sums.shape[1], bool)
        # Totals over pairs of photos, by [quantity, half turn, group, group].
        self._totals = np.array(self._matrices)[:, :, indices][:, :, :, indices]

    def pairs(self, first: Sequence[int], second: Sequence[int]) -> list[Matrix]:
        """The sums, variances and likeness between two groups, as they now lie."""
        turns = (self.flipped[first, None] ^ self.flipped[second]).astype(int)
        return [each[turns, *np.ix_(first, second)] for each in self._matrices]

    def join_best(self, needed: float, among: Flags | bool = True) -> bool:
        """`among` says which groups may be joined, by [half turn, group, group]."""
        sums, variances, alike = self._totals
        sizes = np.array([len(members) for members in self.members])
        # Photos of one sensor are correlated, which widens the spread of their sum.
        widening = 1 + np.maximum(np.diag(alike[0]), 0) / sizes
        scores = sums / np.sqrt(np.maximum(variances, 1) * np.outer(widening, widening))
        own = np.diag(sums[0]) / np.maximum(np.diag(variances[0]), 1)
        allowed = sums / np.maximum(variances, 1) > self._shared * np.maximum.outer(own, own)
        allowed &= among & ~np.eye(len(sizes), dtype=bool)
        scores = np.where(allowed, scores, 0)
        scores[1] -= 1  # a half turn is the rarer explanation
        flip, first, second = map(int, np.unravel_index(scores.argmax(), scores.shape))
        if scores[flip, first, second] < needed:
            return False
        self.join(flip, first, second)
        return True

    def join(self, flip: int, first: int, second: int) -> None:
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

"""Building groups from pairs' agreement, where a faint camera may have no pair that is sure."""

from collections.abc import Iterator, Sequence

import numpy as np

from sourceprint.camera.enroll.pairs import Clusters, Flags, Matrix

_ON_TRIAL = 2.5  # the score at which a join is tried


def join(clusters: Clusters, models: Sequence[str], needed: float) -> list[list[int]]:
    """Join what is sure. Then join one model's photos on trial, and keep what holds together."""
    while clusters.join_best(needed):
        pass
    parts = dict.fromkeys(map(frozenset, clusters.members))

    def of_one_model() -> Flags:
        names = np.array([models[each[0]] for each in clusters.members])
        return np.asarray(names[:, None] == names)

    while clusters.join_best(_ON_TRIAL, of_one_model()):
        parts |= dict.fromkeys(map(frozenset, clusters.members))
    built_from = np.zeros((len(parts), len(models)), bool)
    for row, part in zip(built_from, parts, strict=True):
        row[list(part)] = True
    return [e for members in clusters.members for e in _firm(clusters, members, built_from, needed)]


def _firm(
    clusters: Clusters, members: list[int], parts: Flags, needed: float
) -> Iterator[list[int]]:
    """Cut a group, again and again, wherever a part that it was built from holds too weakly."""
    waiting = [np.sort(members)]
    while waiting:
        whole = waiting.pop()
        cuts = parts[:, whole]
        cuts = cuts[cuts.any(axis=1) & ~cuts.all(axis=1)]
        scores = cut_scores(clusters, whole.tolist(), cuts)
        if (scores > needed).all():
            yield whole.tolist()
        else:
            weakest = cuts[scores.argmin()]
            waiting += [whole[weakest], whole[~weakest]]


def cut_scores(clusters: Clusters, members: list[int], cuts: Flags) -> Matrix:
    """For each row of `cuts`, how the members that it marks agree with the rest."""
    sums, variances, alike = clusters.pairs(members, members)
    inside, outside = cuts.astype(np.float64), (~cuts).astype(np.float64)

    def total(pairs: Matrix, first: Matrix, second: Matrix) -> Matrix:
        return np.asarray(((first @ pairs) * second).sum(axis=1))

    spread = total(variances, inside, outside).clip(1)
    for side in (inside, outside):  # one sensor's photos are correlated, which widens their sum
        spread *= 1 + total(alike, side, side).clip(0) / side.sum(axis=1).clip(1)
    return np.asarray(total(sums, inside, outside) / np.sqrt(spread))

"""Lining references up with one another, and weighing each by how much of the pattern it holds."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sourceprint.camera.enroll.estimate import Sum, as_noise
from sourceprint.camera.enroll.references import Reference, Spool, in_parallel
from sourceprint.camera.fingerprint import echoes
from sourceprint.camera.fingerprint.echoes import Echo
from sourceprint.camera.fingerprint.evidence import Evidence
from sourceprint.camera.fingerprint.planes import oriented
from sourceprint.camera.fingerprint.same_scene import Marks
from sourceprint.core.progress import Progress

SameView = dict[Reference, list[Reference]]

# Weights lie between these shares of the usual one. Photos that agree far better than the rest
# owe it to a pattern of their mode or their darkness, which would drown the sensor's.
_LEAST, _MOST = 0.35, 1.5


class Agreement(NamedTuple):
    """Of one photo with others. `score` is in place if no echo was found."""

    score: float
    echoes: tuple[Echo, ...]

    @property
    def displaced(self) -> list[Echo]:
        return [each for each in self.echoes if each.warp.coefficients]


class Comparer:
    """Tries references against the sum of `known`. It adds the shared views that it finds."""

    def __init__(self, spool: Spool, known: Collection[Reference], same_view: SameView) -> None:
        self._spool = spool
        self._sum = Sum.plain(spool, known)
        self._known = list(known)
        self._marks = Marks.of(map(spool.view, known))
        self._same_view = same_view

    def agreement(self, reference: Reference, *, half_turned: bool = False) -> Agreement | None:
        """With those that show other scenes. None if there are none."""
        apart = {reference, *self._same_view[reference]}
        if apart.issuperset(self._known):
            return None
        pattern = oriented(self._spool.pattern(reference), 3 if half_turned else 1)
        rest = as_noise(self._sum.without(apart))
        found = echoes.find(pattern, rest)
        # A hand-held burst lines up under a warp, and its scene then passes for an echo.
        for warp in (each.warp for each in found if each.warp.coefficients):
            same = self._marks.lining_up(self._spool.view(reference, half_turned), warp)
            if views := [e for e, s in zip(self._known, same, strict=True) if s and e not in apart]:
                self._same_view[reference] += views
                return self.agreement(reference, half_turned=half_turned)
        evidence = Evidence.of(pattern, rest)
        in_place = evidence.score / evidence.widening
        return Agreement(echoes.together(found) if found else in_place, found)


def align(
    spool: Spool, references: list[Reference], same_view: SameView, progress: Progress
) -> dict[Reference, Agreement]:
    """Gather each reference's echoes in the spool. Those with nothing to go by are left out."""
    found: dict[Reference, Agreement] = {}

    def gather(reference: Reference) -> None:
        spool.replace(reference, echoes.gathered(spool.pattern(reference), found[reference].echoes))

    waiting = references
    for _ in range(2):  # once the rest are lined up, a fainter photo may show its echoes
        agreements = in_parallel(
            Comparer(spool, references, same_view).agreement, waiting, spool.size
        )
        for done, (each, agreement) in enumerate(zip(waiting, agreements, strict=True), start=1):
            found |= {each: agreement} if agreement else {}
            progress("Lining up references", done, len(waiting))
        displaced = [each for each in waiting if each in found and found[each].displaced]
        list(in_parallel(gather, displaced, spool.size))
        waiting = [each for each in waiting if each in found and not found[each].echoes]
        if not (displaced and waiting):
            break
    return found


def unusual(agreements: dict[Reference, Agreement]) -> list[Reference]:
    usual = np.median([each.score for each in agreements.values()] or 0)
    return [each for each in agreements if agreements[each].score > _MOST * max(usual, 10)]


def weights(
    spool: Spool, references: list[Reference], agreements: dict[Reference, Agreement]
) -> dict[Reference, float]:
    """A photo's pattern over its noise is its score over its spread. The mean weight is 1."""
    if len(agreements) < len(references):
        return dict.fromkeys(references, 1)
    scores = np.array([agreements[each].score for each in references])
    usual = max(float(np.median(scores)), 0)
    spreads = np.array([spool.pattern(each)[::7].std() for each in references])
    found = (scores.clip(_LEAST * usual, _MOST * usual) + 1) / np.maximum(spreads, 1)
    return dict(zip(references, (found / found.mean()).tolist(), strict=True))

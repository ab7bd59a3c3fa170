"""Trials, and all that follows from them: ROCs, intervals, lookups and the three-way verdict.

A probe is flagged (a "positive") when its score is at or below the threshold. So TPR is the
share of other devices' pictures flagged, and FPR the share of genuine ones.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Literal

import numpy as np
from scipy.special import betaincinv, stdtrit

from sourceprint.core.records import Record

Verdict = Literal["match", "mismatch", "inconclusive"]
Kind = Literal["genuine", "other", "surrogate"]

CONFIDENCE = 0.95
_ENOUGH_REAL_OTHERS = 5


def decide(score: float, *, match_above: float | None, mismatch_below: float | None) -> Verdict:
    """`match` when the score rules out other devices, `mismatch` when it rules out this one.

    A threshold of None says that the evidence cannot support that verdict at any score.
    """
    if match_above is not None and score > match_above:
        return "match"
    if mismatch_below is not None and score < mismatch_below:
        return "mismatch"
    return "inconclusive"


class Rate(Record):
    """`count` of `trials`, with a 95% interval that counts the `photos` behind them."""

    count: int
    trials: int
    photos: int
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, count: int, trials: int, photos: int | None = None) -> Rate:
        """Clopper-Pearson. Trials that share a photo are not independent, so it is one draw."""
        photos = trials if photos is None else photos
        hits = count / trials * photos
        tail = (1 - CONFIDENCE) / 2
        low = betaincinv(hits, photos - hits + 1, tail) if count else 0
        high = betaincinv(hits + 1, photos - hits, 1 - tail) if count < trials else 1
        return cls(
            count=count,
            trials=trials,
            photos=photos,
            value=count / trials,
            low=float(low),
            high=float(high),
        )


class Trial(Record):
    """One held-out score.

    Attributes:
        photo: names the photo (or printed code) that it came from.
        kind: a surrogate stands in for another device, and cannot show shared patterns.
        condition: the state that the picture was in, or the printer that was claimed.
    """

    photo: str
    kind: Kind
    condition: str
    score: float


class Scores(Record):
    """The trials on one side of an ROC, lowest score first."""

    kind: Kind
    scores: tuple[float, ...]
    photos: int

    def at_or_below(self, score: float) -> Rate:
        return Rate.of(bisect_right(self.scores, score), len(self.scores), self.photos)

    def above(self, score: float) -> Rate:
        count = len(self.scores) - bisect_right(self.scores, score)
        return Rate.of(count, len(self.scores), self.photos)

    def foreseen(self, chance: float, least_spread: float) -> tuple[float, float]:
        """The scores that one more photo falls below, and rises above, each with this chance.

        Modelled as Student's prediction interval, which is very wide when photos are few.
        """
        if self.photos < 2:
            return -math.inf, math.inf
        spread = max(float(np.std(self.scores, ddof=1)), least_spread)
        reach = -stdtrit(self.photos - 1, chance) * spread * math.sqrt(1 + 1 / self.photos)
        return float(np.mean(self.scores) - reach), float(np.mean(self.scores) + reach)


class Lookup(Record):
    """What a threshold at `score` would have flagged."""

    score: float
    tpr: Rate
    fpr: Rate


class Roc(Record):
    """The trials of one condition. It holds all that a lookup needs, so it travels in results."""

    condition: str
    genuine: Scores
    other: Scores

    def lookup(self, score: float) -> Lookup:
        return Lookup(
            score=score, tpr=self.other.at_or_below(score), fpr=self.genuine.at_or_below(score)
        )

    def curve(self) -> list[Lookup]:
        """A point at every score that a trial reached, lowest first."""
        return [self.lookup(score) for score in sorted({*self.genuine.scores, *self.other.scores})]

    def tpr_at(self, fpr: float) -> float:
        """The highest TPR of a threshold that flags at most this share of the genuine trials."""
        first_spared = self.genuine.scores[int(fpr * len(self.genuine.scores))]
        return bisect_left(self.other.scores, first_spared) / len(self.other.scores)

    @property
    def auc(self) -> float:
        """The chance that a genuine trial outscores another device's, ties counting half."""
        other, genuine = np.array(self.other.scores), np.array(self.genuine.scores)
        beaten = other.searchsorted(genuine, "left") + other.searchsorted(genuine, "right")
        return float(beaten.mean() / (2 * other.size))


class Calibration(Record):
    """Every trial of one model."""

    trials: tuple[Trial, ...] = ()

    @classmethod
    def of(cls, trials: Iterable[Trial]) -> Calibration:
        return cls(trials=tuple(trials))

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(trial.condition for trial in self.trials))

    def scores(self, condition: str, kind: Kind) -> Scores:
        chosen = [t for t in self.trials if t.condition == condition and t.kind == kind]
        return Scores(
            kind=kind,
            scores=tuple(sorted(trial.score for trial in chosen)),
            photos=len({trial.photo for trial in chosen}),
        )

    def roc(self, condition: str) -> Roc | None:
        """The ROC on real other devices, or on surrogates where those are too few.

        The two are never pooled. None when a side has no trials.
        """
        genuine, other = self.scores(condition, "genuine"), self.scores(condition, "other")
        surrogate = self.scores(condition, "surrogate")
        if other.photos < _ENOUGH_REAL_OTHERS and surrogate.photos:
            other = surrogate
        if not (genuine.photos and other.photos):
            return None
        return Roc(condition=condition, genuine=genuine, other=other)

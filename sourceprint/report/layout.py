"""Where things go in a figure. The dashboard's figures and the report's share these positions."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sourceprint.core.calibration import Lookup, Roc
from sourceprint.core.findings import Box, Point
from sourceprint.report.wording import percent


def corners(box: Box) -> list[Point]:
    right, bottom = box.x + box.width, box.y + box.height
    return [(box.x, box.y), (right, box.y), (right, bottom), (box.x, bottom)]


class Tick(NamedTuple):
    position: float
    label: str


@dataclass(frozen=True)
class RateAxis:
    """Rates laid out from 0 to 1.

    A logarithmic axis has no place for a rate of zero, which is common. It goes at the left edge,
    half a step before the smallest power of ten.
    """

    decades: int = 0  # none: linear

    @classmethod
    def logarithmic(cls, roc: Roc) -> RateAxis:
        return cls(max(2, math.ceil(math.log10(len(roc.genuine.scores)))))

    def position(self, rate: float) -> float:
        if not self.decades or not rate:
            return rate
        return max(0, 1 + math.log10(rate) / (self.decades + 0.5))

    @property
    def ticks(self) -> list[Tick]:
        if not self.decades:
            return [Tick(rate, percent(rate)) for rate in (0, 0.25, 0.5, 0.75, 1)]
        rates = [0, *(10.0**-power for power in range(self.decades, -1, -1))]
        return [Tick(self.position(rate), f"{rate * 100:g}%") for rate in rates]


def whole_curve(roc: Roc) -> list[Lookup]:
    """The ROC's points, from a threshold that flags nothing."""
    curve = roc.curve()
    return [roc.lookup(math.floor(curve[0].score) - 1), *curve]


class ScoreAxis:
    """Scores laid out from 0 to 100: evenly near zero, and by ratio far from it."""

    def __init__(self, rocs: Iterable[Roc], *marked: float | None) -> None:
        scores = [*marked, *(s for roc in rocs for s in roc.genuine.scores + roc.other.scores)]
        spread = [math.asinh(score / 2) for score in scores if score is not None]
        margin = (max(spread) - min(spread)) * 0.06 or 1
        self._low, self._high = min(spread) - margin, max(spread) + margin

    def position(self, score: float) -> float:
        return round(100 * (math.asinh(score / 2) - self._low) / (self._high - self._low), 1)

    def dots(self, scores: Iterable[float]) -> list[float]:
        return sorted({self.position(score) for score in scores})

    @property
    def ticks(self) -> list[Tick]:
        """Round scores, the roundest first, as long as their labels have room."""
        kept: list[Tick] = []
        sizes = (0, 10, 100, 1000, 3, 30, 300, 1, 5, 2, 0.5, 0.2, 0.1)
        for score in (sign * size for size in sizes for sign in (1, -1)):
            at = self.position(score)
            if 2 < at < 98 and all(abs(at - tick.position) > 9 for tick in kept):
                kept.append(Tick(at, f"{score:g}"))
        return sorted(kept)

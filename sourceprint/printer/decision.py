"""From block votes and texture distances to probabilities, scores and a name."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from sourceprint.printer.details import Decision
from sourceprint.printer.profiles import Labels
from sourceprint.printer.texture import Vector

Votes = NDArray[np.float32]  # log probabilities, blocks × printers

_SURE = 0.9
_VETO = -8  # the lowest log probability that one block can cast
_USUAL_WEIGHTS = np.log([1.5, 12])
# Standard deviations of the log distance that a printer's own codes are allowed, and the range of
# that deviation: a few codes can measure it as anything.
_NAME_DEVIATIONS, _MATCH_DEVIATIONS = 3.0, 1.8
_DEVIATION_RANGE = (0.2, 0.3)


@dataclass(frozen=True, eq=False)
class Assessment:
    """One code against every printer of a set, in the set's order.

    `capture` is the kind of rescan whose profiles gave the distances, if not the plain ones.
    """

    votes: Votes
    distances: Vector
    decision: Decision
    capture: str | None = None

    @property
    def probabilities(self) -> Vector:
        weights = (self.decision.network_weight, self.decision.texture_weight)
        return np.asarray(softmax(evidence(self.votes, self.distances) @ weights))

    @property
    def scores(self) -> Vector:
        """Probabilities, lowered as the texture departs from each printer's: by half at `limit`."""
        return (self.probabilities * _closeness(self.distances, self.decision)).round(4)

    @property
    def likeliest(self) -> int:
        return int(self.probabilities.argmax())

    @property
    def familiar(self) -> bool:
        """Whether the texture is that of some printer of the set."""
        return bool(self.distances.min() <= self.decision.limit)

    @property
    def printer(self) -> int | None:
        best = self.likeliest
        fits = self.probabilities[best] >= _SURE and self.distances[best] <= self.decision.limit
        return best if fits else None


def match_score(decision: Decision) -> float:
    """The score of a code that is certain, and at the distance where a match ends."""
    return round(float(_closeness(np.array(decision.match_limit), decision)), 4)


def evidence(votes: Votes, distances: Vector) -> Vector:
    """Printers × 2: the pooled votes of the blocks, and the nearness of the texture."""
    return np.stack([votes.clip(_VETO).mean(0), -np.log(distances)], axis=1)


def fit(evidences: Vector, labels: Labels, own_distances: Vector) -> Decision:
    """Weights that make the probabilities fit validation codes, and limits from held-out distances.

    Validation codes are often all right, which would drive the weights up without end, so a prior
    holds them near their usual values.
    """

    def cost(logs: Vector) -> float:
        fitted = log_softmax(evidences @ np.exp(logs), axis=1)[np.arange(len(labels)), labels]
        return float(-fitted.sum() + ((logs - _USUAL_WEIGHTS) ** 2).sum() / 2)

    network_weight, texture_weight = np.exp(minimize(cost, _USUAL_WEIGHTS, method="Nelder-Mead").x)
    # The 90th percentile lies 1.28 deviations above the median, which is at a distance of 1.
    deviation = np.clip(np.log(np.quantile(own_distances, 0.9)) / 1.28, *_DEVIATION_RANGE)
    return Decision(
        network_weight=network_weight,
        texture_weight=texture_weight,
        limit=np.exp(_NAME_DEVIATIONS * deviation),
        match_limit=np.exp(_MATCH_DEVIATIONS * deviation),
    )


def _closeness(distances: Vector, decision: Decision) -> Vector:
    return 1 / (1 + (distances / decision.limit) ** 2)

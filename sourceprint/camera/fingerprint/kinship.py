"""What two fingerprints of one size have in common: a sensor, a model's pattern, or nothing."""

import math
from typing import Literal, NamedTuple, Self

import numpy as np

from sourceprint.camera.fingerprint.evidence import Evidence
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.core.records import Record
from sourceprint.media.orientation import TURNS
from sourceprint.media.sizes import turned

_AGREE = 5  # the z-score at which two fingerprints have something in common
# The overlap from which they are one sensor's. One phone enrolled twice gives 0.7 to 1, and twins
# that share a pattern 0.4 to 0.55. Where the user or their names say that they are two, it takes
# more.
_SAME_SENSOR, _DESPITE_DOUBT = 0.6, 0.85
LEAST_PURITY = 0.001  # below this it cannot be measured
_LEAST_SHOWN = 0.25  # the overlap that must have shown, for two units to count as told apart

Relation = Literal["same_sensor", "sharing", "apart", "untested"]


class Unit(NamedTuple):
    """A device's fingerprint. `purity` is the share of its energy that is pattern and not noise."""

    fingerprint: Fingerprint
    purity: float
    model: str


class Kin(NamedTuple):
    """Another unit, as it stands to a first.

    Attributes:
        fingerprint: turned to lie as the first's does.
        overlap: the correlation that the two patterns would have without their noise.
        ratio: a shared pattern's score against the first, over its score against this one.
        twin: whether both name one model.
    """

    relation: Relation
    fingerprint: Fingerprint
    overlap: float
    ratio: float
    twin: bool

    @property
    def is_second_unit(self) -> bool:
        """Whether it shows what two units have in common, be that something or nothing."""
        return self.relation == "sharing" or (self.relation == "apart" and self.twin)


class Others(Record):
    """How the photos given as other cameras' stand to a sensor: a `Kin`, less its fingerprint."""

    relation: Relation
    overlap: float
    ratio: float
    twin: bool

    @classmethod
    def of(cls, kin: Kin) -> Self:
        return cls.model_validate(kin._asdict())

    def with_fingerprint(self, fingerprint: Fingerprint) -> Kin:
        return Kin(fingerprint=fingerprint, **dict(self))


def relate(own: Unit, other: Unit, *, said_to_differ: bool = False) -> Kin:
    """The two sensors are of one size, though they may lie differently."""
    pattern, size = own.fingerprint.full(), own.fingerprint.size
    turns = [each for each in TURNS if turned(other.fingerprint.size, each) == size]
    laid = [other.fingerprint.turned(each) for each in turns]
    evidence, fingerprint = max(
        ((Evidence.of(pattern, each.full()), each) for each in laid), key=lambda e: e[0].score
    )
    energies = [np.square(each[::5], dtype=np.float32).mean() for each in (pattern, laid[0].full())]
    whole = pattern.size * math.sqrt(math.prod(map(float, energies)) * own.purity * other.purity)
    overlap = float(evidence.sums.sum()) / max(whole, 1)
    named = bool(own.model and other.model)
    twin = named and own.model.casefold() == other.model.casefold()
    relation: Relation
    if evidence.score > _AGREE * evidence.widening and not evidence.is_local():
        doubted = said_to_differ or (named and not twin)
        same = overlap > (_DESPITE_DOUBT if doubted else _SAME_SENSOR)
        relation = "same_sensor" if same else "sharing"
    else:
        relation = "apart" if _LEAST_SHOWN * whole > _AGREE * evidence.deviation else "untested"
    ratio = math.sqrt(own.purity / max(other.purity, LEAST_PURITY))
    return Kin(relation, fingerprint, overlap, ratio, twin)

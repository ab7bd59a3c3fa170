"""What one hit is worth, once all that other units could have scored is taken off."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from sourceprint.camera.decide.shared_patterns import Discount, discount
from sourceprint.camera.fingerprint import expected_scores
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.kinship import Kin
from sourceprint.camera.fingerprint.model import Camera, Sensor
from sourceprint.core.findings import Scope
from sourceprint.media.metadata import Metadata

NOTABLE = 3.7  # a score that another camera's photo reaches once in 10,000 tries


@dataclass(frozen=True)
class Attempt:
    """A hit on one sensor.

    Attributes:
        strength: what a genuine photo would have had there.
        kin: the other units that a found hit was set against.
    """

    sensor: Sensor
    hit: Hit
    strength: float
    discount: Discount
    kin: tuple[Kin, ...]

    @classmethod
    def of(cls, camera: Camera, sensor: Sensor, hit: Hit, meta: Metadata) -> Self:
        if hit.found:
            return cls.discounted(camera, sensor, hit, meta)
        return cls(sensor, hit, sensor.profile.strength.expected(hit, meta), Discount(), ())

    @classmethod
    def discounted(cls, camera: Camera, sensor: Sensor, hit: Hit, meta: Metadata) -> Self:
        strength, kin = sensor.profile.strength.expected(hit, meta), camera.kin(sensor)
        return cls(sensor, hit, strength, discount(hit, sensor.repeats, kin), kin)

    @property
    def score(self) -> float:
        return self.hit.evidence.score - self.discount.shared

    @property
    def threshold(self) -> float:
        return self.hit.threshold + self.discount.margin

    @property
    def holds(self) -> bool:
        """Whether the fingerprint was found, beyond what other units are seen to share."""
        return self.hit.found and self.score > self.threshold

    @property
    def unsettled(self) -> str | None:
        """The pipeline that is known to share a pattern, unless a second unit has been tried."""
        tried = any(each.is_second_unit for each in self.kin)
        return None if tried else self.sensor.profile.known_sharing

    @property
    def scope(self) -> Scope:
        tested = any(each.twin and each.is_second_unit for each in self.kin)
        return "device" if tested or self.sensor.profile.is_known_distinct else "model"

    @property
    def expected(self) -> float:
        return self.strength * self.hit.evidence.deviation

    @property
    def rules_out(self) -> bool:
        """Whether a genuine photo would almost never score this low."""
        profile = self.sensor.profile
        unlikely = expected_scores.rules_out(
            self.score, self.expected, merged=profile.may_merge_frames
        )
        # A shared pattern raises what is expected, and some of a phone's modes do not add it.
        return unlikely and self.score <= NOTABLE and not profile.known_sharing


def likeliest(attempts: Iterable[Attempt]) -> Attempt:
    """The first that holds. Failing that, any sign of a pattern outranks its absence."""
    seen = []
    for each in attempts:
        if each.holds:
            return each
        seen.append(each)
    if signs := [a for a in seen if a.hit.found] or [a for a in seen if a.score > NOTABLE]:
        return max(signs, key=lambda each: each.score - each.threshold)
    return max(seen, key=lambda each: (each.rules_out, not each.hit.quick, each.score))

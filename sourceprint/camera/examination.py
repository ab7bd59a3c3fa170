"""One probe against one camera: how far to search, and what the outcome means."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from sourceprint.camera import makers, power, processing, sharing
from sourceprint.camera.hits import Hit
from sourceprint.camera.kinship import Kin
from sourceprint.camera.likeness import View
from sourceprint.camera.model import Camera, Sensor
from sourceprint.camera.power import SHOULD_HAVE_SHOWN, chance_so_low
from sourceprint.camera.search import Search, hint_level
from sourceprint.camera.sharing import Discount
from sourceprint.camera.subject import Subject
from sourceprint.camera.warp import Warp
from sourceprint.findings import Basis, Scope

_NOTABLE = 3.7  # a score that another camera's photo reaches once in 10,000 tries
_GLANCE = 1280  # pixels at which an original of another model and size is measured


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
        unlikely = power.rules_out(self.score, self.expected, merged=profile.may_merge_frames)
        # A shared pattern raises what is expected, and some of a phone's modes do not add it.
        return unlikely and self.score <= _NOTABLE and not profile.known_sharing


class Examination:
    """Call `glance`, then `search` unless it found the fingerprint; then read the rest."""

    attempt: Attempt

    def __init__(
        self, camera: Camera, subject: Subject, budget: float, deadline: float | None
    ) -> None:
        self.camera = camera
        self.subject = subject
        shot, size = subject.shot, subject.probe.size
        self._covering = [each for each in camera.sensors if each.profile.covers(shot, size)]
        share = budget / len(camera.sensors)
        self._searches = {
            each: Search(subject.probe, each.fingerprint, share, deadline, each.profile.residual)
            for each in self._covering + camera.sensors
        }

    @cached_property
    def differences(self) -> list[str]:
        """The signs that the file is another camera's original, if they are enough."""
        subject, profiles = self.subject, [each.profile for each in self.camera.sensors]
        found = [makers.differences(subject.shot, subject.probe.size, each) for each in profiles]
        return found[0] if all(found) and not self._sign_of_editing else []

    @cached_property
    def _sign_of_editing(self) -> str | None:
        return self.subject.sign_of_editing(self._encoders)

    @property
    def _encoders(self) -> set[str]:
        return {encoder for each in self.camera.sensors for encoder in each.profile.encoders}

    @cached_property
    def edited(self) -> str | None:
        """Why the file cannot be taken for a camera original, as the end of "the file ..."."""
        if self._sign_of_editing or self.differences:
            return self._sign_of_editing
        laid_out = self.subject.shot.encoder in self._encoders
        return None if laid_out else "is not laid out as the camera’s references are"

    def glance(self) -> bool:
        """Try the whole frame, with its echoes, on every sensor. True if a pattern is found."""
        attempts = []
        for sensor, search in self._searches.items():
            attempts.append(self._likeliest(sensor, self._frames(search)))
            if attempts[-1].holds:
                attempts[-1] = self._bettered(attempts[-1], search)
                break
        self.attempt = max(attempts, key=lambda each: (each.holds, each.hit.found))
        return self.attempt.hit.found

    def search(self) -> bool:
        """Try every other geometry that this kind of file could be in."""
        for sensor, search in self._searches.items():
            for hit in self._further(sensor, search):
                if hit.found:
                    self.attempt = self._attempt(sensor, hit)
                    return True
                if hit.evidence.score > max(hint_level(hit), self.attempt.score):
                    self.attempt = self._attempt(sensor, hit)
        return False

    @cached_property
    def reference(self) -> str | None:
        """The reference that the probe is, or lines up with."""
        sha256 = self.subject.picture.sha256
        for source in self.camera.card.sources:
            if source.sha256 == sha256:
                return source.name
        sensor, hit = self.attempt.sensor, self.attempt.hit
        if hit.evidence.score <= hit.threshold:
            return None
        view = View.of(hit.probe.luma, hit.geometry)
        warps = {Warp(), *(each.warp for each in hit.echoes)}
        same = np.max([sensor.marks.lining_up(view, warp) for warp in warps], axis=0)
        return sensor.profile.references[int(same.argmax())] if same.any() else None

    @cached_property
    def basis(self) -> Basis:
        attempt = self.attempt
        if self.reference:
            return "is_reference"
        if attempt.hit.found and self._shares_processing():
            return "shared_processing"
        if attempt.hit.found:
            return (
                "fingerprint_found" if attempt.holds and not attempt.unsettled else "shared_pattern"
            )
        if any(search.cut_short for search in self._searches.values()):
            return "cut_short"
        if attempt.score > _NOTABLE:
            return "borderline"
        if self.edited:
            missing = 1 - chance_so_low(attempt.threshold, attempt.expected) > SHOULD_HAVE_SHOWN
            return "should_have_shown" if missing else "too_degraded"
        if self.differences:
            return "other_model"
        if attempt.sensor not in self._covering:
            return "other_mode"
        searched = power.search_would_tell(
            attempt.expected, states_zoom=self.subject.shot.states_zoom
        )
        return "fingerprint_absent" if attempt.rules_out and searched else "too_degraded"

    def _shares_processing(self) -> bool:
        """Whatever the probe's tags say, since only the references' were vouched for."""
        sensor = self.attempt.sensor
        return not sensor.profile.has_originals and processing.is_shared(
            self.attempt.hit, sensor.unit.purity
        )

    def _attempt(self, sensor: Sensor, hit: Hit) -> Attempt:
        strength = sensor.profile.strength.expected(hit, self.subject.shot)
        if not hit.found:
            return Attempt(sensor, hit, strength, Discount(), ())
        kin = self.camera.kin(sensor)
        return Attempt(sensor, hit, strength, sharing.discount(hit, sensor.repeats, kin), kin)

    def _likeliest(self, sensor: Sensor, hits: Iterable[Hit]) -> Attempt:
        """The first that holds. Failing that, any sign of a pattern outranks its absence."""
        attempts = []
        for hit in hits:
            attempts.append(self._attempt(sensor, hit))
            if attempts[-1].holds:
                return attempts[-1]
        if found := [each for each in attempts if each.hit.found]:
            return max(found, key=lambda each: each.score - each.threshold)
        if notable := [each for each in attempts if each.score > _NOTABLE]:
            return max(notable, key=lambda each: each.score - each.threshold)
        return max(attempts, key=lambda each: (each.rules_out, not each.hit.quick, each.score))

    def _bettered(self, attempt: Attempt, search: Search) -> Attempt:
        """A match can rest on one faint echo, or on the middle of a zoomed or turned picture."""
        hit = attempt.hit
        further: list[Iterable[Hit]] = []
        if not hit.echoes and attempt.sensor.profile.may_merge_frames:
            further.append(search.echoes([hit]) if attempt.score < attempt.expected / 2 else ())
        if hit.evidence.is_central():
            further.append(search.zooms(1))
        found = (self._attempt(attempt.sensor, each) for each in chain(*further) if each.found)
        return max([attempt, *found], key=lambda each: each.score - each.threshold)

    def _frames(self, search: Search) -> Iterator[Hit]:
        """The whole frame by the quick residual, by the careful one, and through its echoes."""
        frames = []
        for hit in search.as_shot():
            frames.append(hit)
            yield hit
        if not (frames and self.differences):
            frames = []
            for hit in search.whole_frame(_GLANCE) if self.differences else search.whole_frame():
                frames.append(hit)
                yield hit
        yield from search.echoes(frames)

    def _further(self, sensor: Sensor, search: Search) -> Iterator[Hit]:
        if self.differences:
            return
        shot, profile = self.subject.shot, sensor.profile
        if self._sign_of_editing or sorted(self.subject.probe.size) != sorted(profile.size):
            yield from search.other_frames()
            yield from search.zooms(1)
            yield from search.crops()
            return
        # An original of the sensor's size, which only the camera can have zoomed or bent.
        yield from search.zooms()
        if any(map(shot.lens.same_optics, profile.lenses)) or shot.names(profile.model):
            yield from search.nearby()
            if shot.lens not in profile.lenses:  # the camera may bend each focal length
                yield from search.middle()
            if accusing := self.attempt.rules_out and not self.edited and self._covering:
                yield from search.tilts()
            if accusing or not self._covering:
                yield from search.crops()

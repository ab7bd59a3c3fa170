"""One probe against one camera: how far to search, and what the outcome means."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sourceprint.camera import likeness
from sourceprint.camera.metadata import Shot
from sourceprint.camera.model import Camera, Sensor
from sourceprint.camera.power import FALSE_ACCUSATION, SHOULD_HAVE_SHOWN, chance_so_low
from sourceprint.camera.probe import Probe
from sourceprint.camera.search import Hit, Search, best
from sourceprint.findings import Basis
from sourceprint.images import Picture

_NOTABLE = 3.7  # a score that another camera's photo reaches once in 10,000 tries
_GLANCE = 1280  # pixels at which an original of another model and size is measured


class Subject:
    """A picture in question, decoded once however many cameras it is tried against."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.shot = Shot.of(picture)
        self.probe = Probe(picture.stored_luma())


@dataclass(frozen=True)
class Attempt:
    """The best hit on one sensor, and the strength that a genuine photo would have had there."""

    sensor: Sensor
    hit: Hit
    strength: float

    @property
    def score(self) -> float:
        return self.hit.evidence.score

    @property
    def expected(self) -> float:
        return self.strength * self.hit.evidence.deviation

    @property
    def rules_out(self) -> bool:
        """Whether a genuine photo would almost never score this low."""
        unlikely = chance_so_low(self.score, self.expected) < FALSE_ACCUSATION
        return unlikely and self.score <= _NOTABLE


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
            sensor: Search(subject.probe, sensor.fingerprint, share, deadline)
            for sensor in self._covering + camera.sensors
        }
        self.other_model = shot.names_another_model_than(camera.sensors[0].profile.model)

    @cached_property
    def edited(self) -> str | None:
        """Why the file cannot be taken for a camera original, as the end of "the file ..."."""
        shot = self.subject.shot
        if shot.edited or self.other_model:
            return shot.edited
        profiles = [each.profile for each in self.camera.sensors]
        if not any(shot.encoder in each.encoders for each in profiles):
            return "is not laid out as the camera’s references are"
        if shot.model.casefold() != profiles[0].model.casefold():
            return "does not name the camera as the references do"
        return None

    def glance(self) -> bool:
        """Try the whole frame on every sensor. True if the fingerprint is found."""
        attempts = []
        for sensor, search in self._searches.items():
            attempts.append(self._first_attempt(sensor, search))
            if attempts[-1].hit.found:
                break
        likeliest = [each for each in attempts if each.hit.found] or attempts
        self.attempt = likeliest[0]
        return self.attempt.hit.found

    def search(self) -> bool:
        """Try every other geometry that this kind of file could be in."""
        for sensor, search in self._searches.items():
            for hit in self._further(sensor, search):
                if hit.found:
                    self.attempt = self._attempt(sensor, hit)
                    return True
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
        details = likeness.details(hit.probe.luma, hit.geometry)
        same = likeness.lines_up(details, sensor.marks)
        nearest = int((same * (sensor.marks @ likeness.marks(details).astype(float))).argmax())
        return sensor.profile.references[nearest] if same.any() else None

    @cached_property
    def basis(self) -> Basis:
        attempt = self.attempt
        if self.reference:
            return "is_reference"
        if attempt.hit.found:
            return "fingerprint_found"
        if any(search.cut_short for search in self._searches.values()):
            return "cut_short"
        if attempt.score > _NOTABLE:
            return "borderline"
        if self.edited:
            missing = 1 - chance_so_low(attempt.hit.threshold, attempt.expected) > SHOULD_HAVE_SHOWN
            return "should_have_shown" if missing else "too_degraded"
        if self.other_model:
            return "other_model"
        if attempt.sensor not in self._covering:
            return "other_mode"
        return "fingerprint_absent" if attempt.rules_out else "too_degraded"

    def _attempt(self, sensor: Sensor, hit: Hit | None) -> Attempt:
        assert hit is not None
        return Attempt(sensor, hit, sensor.profile.strength.expected(hit, self.subject.shot))

    def _first_attempt(self, sensor: Sensor, search: Search) -> Attempt:
        plainly_another = self.other_model and not self.edited
        if hit := best(search.as_shot()):
            attempt = self._attempt(sensor, hit)
            if hit.found or plainly_another or attempt.rules_out:
                return attempt
        if plainly_another:
            return self._attempt(sensor, best(search.whole_frame(_GLANCE)))
        return self._attempt(sensor, best(search.whole_frame()))

    def _further(self, sensor: Sensor, search: Search) -> Iterator[Hit]:
        shot = self.subject.shot
        unrelated = shot.model.casefold() != sensor.profile.model.casefold()
        if shot.edited or (not unrelated and (self.edited or not self._covering)):
            yield from search.other_frames()
            yield from search.crops()
        elif sensor in self._covering and not unrelated:
            yield from search.nearby()
            if shot.lens not in sensor.profile.lenses:  # the camera may bend each focal length
                yield from search.middle()

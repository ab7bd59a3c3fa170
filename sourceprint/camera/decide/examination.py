"""One probe against one camera: how far to search, and what the outcome means."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from sourceprint.camera.decide import grain_filters
from sourceprint.camera.decide.attempt import NOTABLE, Attempt, likeliest
from sourceprint.camera.decide.standing import Standing
from sourceprint.camera.fingerprint import expected_scores
from sourceprint.camera.fingerprint.expected_scores import SHOULD_HAVE_SHOWN, chance_so_low
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.model import Camera, Sensor
from sourceprint.camera.fingerprint.same_scene import View
from sourceprint.camera.fingerprint.warp import Warp
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.search import stages
from sourceprint.camera.search.state import FALSE_MATCH, Search, hint_level
from sourceprint.core.findings import Basis


@dataclass(frozen=True)
class Examination:
    """`reference` names the one that the probe is, or lines up with."""

    camera: Camera
    standing: Standing
    attempt: Attempt
    reference: str | None
    basis: Basis

    @property
    def photo(self) -> DecodedPhoto:
        return self.standing.photo


@dataclass(frozen=True)
class Examiner:
    """`budget` is the chance of a false match, and `deadline` a `time.monotonic()` value."""

    budget: float = FALSE_MATCH
    deadline: float | None = None

    def first_look(self, camera: Camera, photo: DecodedPhoto) -> Examination:
        """Try the whole frame, with its echoes, on every sensor."""
        standing, attempts, cut_short = Standing.of(photo, camera), [], False
        for sensor, search in self._searches(camera, standing):
            weigh = partial(Attempt.of, camera, sensor, meta=photo.meta)
            attempts.append(first := likeliest(map(weigh, stages.run(stages.FIRST_LOOK, search))))
            cut_short |= search.cut_short
            if first.holds:
                better = (weigh(each) for each in _improvements(first, search) if each.found)
                attempts[-1] = max([first, *better], key=lambda each: each.score - each.threshold)
                break
        attempt = max(attempts, key=lambda each: (each.holds, each.hit.found))
        return _concluded(camera, standing, attempt, cut_short)

    def further(self, first: Examination) -> Examination:
        """Unless a pattern was found, try every other geometry that such a file could be in."""
        camera, standing, attempt = first.camera, first.standing, first.attempt
        if attempt.hit.found or standing.differences:
            return first
        cut_short = first.basis == "cut_short"
        for sensor, search in self._searches(camera, standing, ruled_out=attempt.rules_out):
            for hit in stages.run(stages.FURTHER, search):
                if hit.found or hit.evidence.score > max(hint_level(hit), attempt.score):
                    attempt = Attempt.of(camera, sensor, hit, first.photo.meta)
                if hit.found:
                    return _concluded(camera, standing, attempt, cut_short=False)
            cut_short |= search.cut_short
        return _concluded(camera, standing, attempt, cut_short)

    def _searches(
        self, camera: Camera, standing: Standing, *, ruled_out: bool = False
    ) -> Iterable[tuple[Sensor, Search]]:
        probe, share = standing.photo.probe, self.budget / len(camera.sensors)
        for each in dict.fromkeys([*standing.covering, *camera.sensors]):
            situation, reading = (
                standing.situation(each, ruled_out=ruled_out),
                each.profile.residual,
            )
            yield each, Search(probe, each.fingerprint, situation, share, self.deadline, reading)


def _improvements(attempt: Attempt, search: Search) -> Iterable[Hit]:
    """A match can rest on one faint echo, or on the middle of a zoomed or turned picture."""
    hit = attempt.hit
    search = replace(search, previous=[hit], situation=search.situation._replace(copy=True))
    faint = attempt.sensor.profile.may_merge_frames and attempt.score < attempt.expected / 2
    return chain(
        stages.ECHOES.hits(search) if faint and not hit.echoes else (),
        stages.ZOOMS.hits(search) if hit.evidence.is_central() else (),
    )


def _concluded(
    camera: Camera, standing: Standing, attempt: Attempt, cut_short: bool
) -> Examination:
    reference = _reference(camera, standing.photo.picture.sha256, attempt)
    basis = "is_reference" if reference else _basis(standing, attempt, cut_short)
    return Examination(camera, standing, attempt, reference, basis)


def _reference(camera: Camera, sha256: str, attempt: Attempt) -> str | None:
    for source in camera.card.sources:
        if source.sha256 == sha256:
            return source.name
    sensor, hit = attempt.sensor, attempt.hit
    if hit.evidence.score <= hit.threshold:
        return None
    view = View.of(hit.probe.luma, hit.geometry)
    warps = {Warp(), *(each.warp for each in hit.echoes)}
    same = np.max([sensor.marks.lining_up(view, warp) for warp in warps], axis=0)
    return sensor.profile.references[int(same.argmax())] if same.any() else None


def _basis(standing: Standing, attempt: Attempt, cut_short: bool) -> Basis:
    sensor, hit = attempt.sensor, attempt.hit
    if hit.found:
        # Whatever the probe's tags say, since only the references' were vouched for.
        if not sensor.profile.has_originals and grain_filters.is_shared(hit, sensor.unit.purity):
            return "shared_processing"
        return "fingerprint_found" if attempt.holds and not attempt.unsettled else "shared_pattern"
    if cut_short:
        return "cut_short"
    if attempt.score > NOTABLE:
        return "borderline"
    if standing.edited:
        missing = 1 - chance_so_low(attempt.threshold, attempt.expected) > SHOULD_HAVE_SHOWN
        return "should_have_shown" if missing else "too_degraded"
    if standing.differences:
        return "other_model"
    if sensor not in standing.covering:
        return "other_mode"
    states_zoom = standing.photo.meta.states_zoom
    searched = expected_scores.search_would_tell(attempt.expected, states_zoom=states_zoom)
    return "fingerprint_absent" if attempt.rules_out and searched else "too_degraded"

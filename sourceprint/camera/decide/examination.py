"""One probe against one camera: how far to search, and what the outcome means."""

import time
from collections.abc import Iterable, Sequence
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
from sourceprint.camera.residual.probe import Probe
from sourceprint.camera.search import stages
from sourceprint.camera.search.stages import Stage
from sourceprint.camera.search.state import FALSE_MATCH, Search, Situation, hint_level
from sourceprint.core.findings import Basis
from sourceprint.core.progress import Progress, silent
from sourceprint.media.metadata import Metadata


@dataclass(frozen=True)
class Examination:
    """
    Attributes:
        reference: the name of the one that the probe is, or lines up with.
        other_panels: where the fingerprint was found in a panel, what the others showed.
    """

    camera: Camera
    standing: Standing
    attempt: Attempt
    reference: str | None
    basis: Basis
    other_panels: tuple[Examination, ...] = ()

    @property
    def photo(self) -> DecodedPhoto:
        return self.standing.photo


@dataclass(frozen=True)
class Examiner:
    """`budget` is the chance of a false match, and `deadline` a `time.monotonic()` value."""

    budget: float = FALSE_MATCH
    deadline: float | None = None
    progress: Progress = silent

    @property
    def out_of_time(self) -> bool:
        return self.deadline is not None and time.monotonic() > self.deadline

    def first_look(self, camera: Camera, photo: DecodedPhoto) -> Examination:
        """Try the whole frame, with its echoes, on every sensor."""
        return self._with_panels(self._looked(camera, Standing.of(photo, camera), photo.probe))

    def further(self, first: Examination, chosen: Sequence[Stage] = stages.FURTHER) -> Examination:
        """Unless a pattern was found, try every other geometry that such a file could be in."""
        camera, standing, attempt = first.camera, first.standing, first.attempt
        if attempt.hit.found or standing.differences:
            return first
        cut_short = first.basis == "cut_short"
        for sensor, search in self._searches(
            camera, standing, first.photo.probe, ruled_out=attempt.rules_out
        ):
            for hit in stages.run(chosen, search):
                if hit.found or hit.evidence.score > max(hint_level(hit), attempt.score):
                    attempt = Attempt.of(camera, sensor, hit, first.photo.meta)
                if hit.found:
                    return self._with_panels(concluded(camera, standing, attempt, cut_short=False))
            cut_short |= search.cut_short
        return concluded(camera, standing, attempt, cut_short)

    def _looked(self, camera: Camera, standing: Standing, probe: Probe) -> Examination:
        attempts, cut_short = [], False
        for sensor, search in self._searches(camera, standing, probe):
            weigh = partial(Attempt.of, camera, sensor, meta=standing.photo.meta)
            attempts.append(first := likeliest(map(weigh, stages.run(stages.FIRST_LOOK, search))))
            cut_short |= search.cut_short
            if first.holds:
                better = (weigh(each) for each in _improvements(first, search) if each.found)
                attempts[-1] = max([first, *better], key=lambda each: each.score - each.threshold)
                break
        attempt = max(attempts, key=lambda each: (each.holds, each.hit.found))
        return concluded(camera, standing, attempt, cut_short)

    def _with_panels(self, found: Examination) -> Examination:
        """Once one panel has matched, the others share a budget of their own."""
        if found.basis != "fingerprint_found" or found.attempt.hit.probe.part != "panel":
            return found
        apart = [found.attempt.hit.probe]
        for panel in found.photo.probe.panels:
            apart += [] if any(map(panel.overlaps, apart)) else [panel]
        each = replace(self, budget=self.budget / len(apart))
        looked = (each._looked(found.camera, found.standing, panel) for panel in apart[1:])
        return replace(found, other_panels=tuple(looked))

    def _searches(
        self, camera: Camera, standing: Standing, probe: Probe, *, ruled_out: bool = False
    ) -> Iterable[tuple[Sensor, Search]]:
        for each in dict.fromkeys([*standing.covering, *camera.sensors]):
            search = Search(
                probe,
                each.fingerprint,
                standing.situation(each, ruled_out=ruled_out),
                self.budget / len(camera.sensors),
                self.deadline,
                each.profile.residual,
                progress=self.progress,
            )
            if each.profile.typical_score:
                search.expected = partial(_expected, each, standing.photo.meta)
            yield each, search


def _expected(sensor: Sensor, meta: Metadata, hit: Hit) -> float:
    return sensor.profile.strength.expected(hit, meta) * hit.evidence.deviation


def _improvements(attempt: Attempt, search: Search) -> Iterable[Hit]:
    """A match can rest on one faint echo, or on the part of a bent picture that stayed put."""
    hit = attempt.hit
    search = replace(search, probe=hit.probe, previous=[hit])
    faint = attempt.sensor.profile.may_merge_frames and attempt.score < attempt.expected / 2
    bent = hit.echoes or hit.evidence.is_lopsided() or hit.evidence.is_central()
    return chain(
        stages.PERSPECTIVE.hits(search) if bent and search.situation.copy else (),
        stages.ECHOES.hits(search) if faint and not hit.echoes else (),
        stages.ZOOMS.hits(replace(search, situation=Situation(copy=True)))
        if hit.evidence.is_central()
        else (),
    )


def concluded(camera: Camera, standing: Standing, attempt: Attempt, cut_short: bool) -> Examination:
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
        if not sensor.profile.has_originals and grain_filters.is_shared(
            hit, sensor.unit.purity or None
        ):
            return "shared_processing"
        return "fingerprint_found" if attempt.holds and not attempt.unsettled else "shared_pattern"
    if cut_short:
        return "cut_short"
    if attempt.score > NOTABLE:
        return "borderline"
    if not standing.may_accuse:
        return "too_degraded"
    if "raw" in (standing.photo.meta.kind, sensor.profile.kind):
        return "other_mode"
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

"""An examination as the result that users get."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sourceprint.camera.decide import coverage
from sourceprint.camera.decide.examination import Examination
from sourceprint.camera.decide.missing_regions import clarity, missing_cells
from sourceprint.camera.explain import heatmap, wording
from sourceprint.camera.fingerprint.expected_scores import State
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.residual.probe import Probe
from sourceprint.core.calibration import Roc
from sourceprint.core.findings import UNRATED, VERDICTS, Box, Finding, Panel, Patch, Placement
from sourceprint.media.orientation import MIRRORS, compose
from sourceprint.media.pictures import Picture


class _Map(NamedTuple):
    """Of one examined picture or panel. `coverage` is a share of that alone."""

    patches: tuple[Patch, ...]
    regions: tuple[Box, ...]
    coverage: float


def finding(examination: Examination) -> Finding:
    attempt, photo = examination.attempt, examination.photo
    matched = _matched(examination)
    parts = examination, *examination.other_panels
    maps = {
        each.attempt.hit.probe: _map(each)
        for each in parts
        if each is examination or _matched(each)
    }
    regions = tuple(box for each in maps.values() for box in each.regions)
    vouched = sum(each.coverage * _frame(probe, photo) for probe, each in maps.items())
    panels = tuple(map(_panel, parts)) if matched and attempt.hit.probe.part == "panel" else ()
    placement, roc = placement_of(attempt.hit, photo.picture), _roc(examination)
    extent = wording.Extent(len(regions), vouched / _looked_at(examination, maps), panels)
    return Finding(
        **dict(examination.camera.card.stamp(photo.picture.sha256)),
        verdict=VERDICTS.get(examination.basis, "inconclusive"),
        basis=examination.basis,
        reasons=wording.reasons(examination, placement.description, extent, roc),
        score=round(attempt.score, 2),
        expected_score=round(attempt.expected, 2),
        threshold=round(attempt.threshold, 2),
        roc=roc,
        size=photo.picture.size,
        patches=tuple(patch for each in maps.values() for patch in each.patches),
        foreign_regions=regions,
        placement=placement if attempt.hit.found else None,
        coverage=round(vouched, 2),
        scope=attempt.scope if matched else None,
        panels=panels,
        region=photo.region,
    )


def _matched(examination: Examination) -> bool:
    return examination.basis == "fingerprint_found"


def _looked_at(examination: Examination, probes: Iterable[Probe]) -> float:
    """The share of the picture that a match is about."""
    photo, region = examination.photo, examination.photo.region
    if examination.attempt.hit.probe.part == "panel":
        return sum(_frame(each, photo) for each in probes)
    return region.width * region.height / photo.probe.luma.size if region else 1


def _frame(probe: Probe, photo: DecodedPhoto) -> float:
    """The share of the whole picture that it takes up."""
    return probe.luma.size / photo.probe.luma.size


def _map(examination: Examination) -> _Map:
    attempt, picture = examination.attempt, examination.photo.picture
    hit, clear = attempt.hit, clarity(attempt.hit)
    if not _matched(examination):
        expected = hit.evidence.variances * clear * attempt.strength
        return _Map(heatmap.patches(hit, expected, None, picture), (), 0)
    missing = np.zeros(clear.shape, bool)
    # Where a model's pattern makes most of the score, its gaps say nothing of the sensor's.
    if attempt.score > attempt.discount.shared:
        missing = missing_cells(hit, clear, uneven=attempt.sensor.profile.may_merge_frames)
    expected = hit.evidence.variances * clear * hit.evidence.strength
    patches = heatmap.patches(hit, expected, missing, picture)
    return _Map(patches, heatmap.regions(hit, missing, picture), coverage.vouched(hit, missing))


def _panel(examination: Examination) -> Panel:
    return Panel(
        **heatmap.outline(examination.attempt.hit.probe, examination.photo.picture),
        verdict="match" if _matched(examination) else "inconclusive",
        score=0 if examination.reference else round(examination.attempt.score, 2),
    )


def _roc(examination: Examination) -> Roc | None:
    if examination.basis in UNRATED or examination.photo.region:
        return None
    sensor, hit = examination.attempt.sensor, examination.attempt.hit
    meta = examination.photo.meta
    whole = hit.geometry.area > 0.99 and abs(hit.scale - 1) < 0.02
    if not meta.edited and (
        examination.standing.differences or (whole and not examination.standing.edited)
    ):
        return sensor.roc(None)
    return sensor.roc(State(min(hit.scale, 1), meta.quality, hit.geometry.area))


def placement_of(hit: Hit, picture: Picture) -> Placement:
    geometry = hit.geometry
    left, top, right, bottom = map(round, geometry.on_sensor)
    left, top = max(left, 0), max(top, 0)
    right, bottom = min(right, geometry.sensor[0]), min(bottom, geometry.sensor[1])
    shown = compose(geometry.orientation, picture.orientation)
    return Placement(
        description=wording.edits(
            hit, tag_explains_turn=geometry.orientation == 1, orientation=shown
        ),
        sensor=geometry.sensor,
        box=Box(x=left, y=top, width=right - left, height=bottom - top),
        scale=round(hit.scale, 4),
        orientation=shown,
        turn=round(math.degrees(hit.turn), 2) * (-1 if geometry.orientation in MIRRORS else 1),
    )

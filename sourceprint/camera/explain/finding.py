"""An examination as the result that users get."""

import numpy as np

from sourceprint.camera.decide import coverage
from sourceprint.camera.decide.examination import Examination
from sourceprint.camera.decide.missing_regions import clarity, missing_cells
from sourceprint.camera.explain import heatmap, wording
from sourceprint.camera.fingerprint.expected_scores import State
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.core.calibration import Roc
from sourceprint.core.findings import UNRATED, VERDICTS, Box, Finding, Placement
from sourceprint.media.orientation import compose
from sourceprint.media.pictures import Picture


def finding(examination: Examination) -> Finding:
    attempt, picture = examination.attempt, examination.photo.picture
    hit = attempt.hit
    matched = examination.basis == "fingerprint_found"
    clear = clarity(hit)
    strength = hit.evidence.strength if matched else attempt.strength
    expected = hit.evidence.variances * clear * strength
    uneven = attempt.sensor.profile.may_merge_frames
    foreign = np.zeros(clear.shape, bool) if matched else None
    # Where a model's pattern makes most of the score, its gaps say nothing of the sensor's.
    if matched and attempt.score > attempt.discount.shared:
        foreign = missing_cells(hit, clear, uneven=uneven)
    regions = () if foreign is None else heatmap.regions(hit, foreign, picture)
    placement = _placement(hit, picture)
    roc = _roc(examination)
    vouched = 0 if foreign is None else round(coverage.vouched(hit, foreign), 2)
    return Finding(
        **dict(examination.camera.card.stamp(picture.sha256)),
        verdict=VERDICTS.get(examination.basis, "inconclusive"),
        basis=examination.basis,
        reasons=wording.reasons(examination, placement.description, len(regions), vouched, roc),
        score=round(attempt.score, 2),
        expected_score=round(attempt.expected, 2),
        threshold=round(attempt.threshold, 2),
        roc=roc,
        size=picture.size,
        patches=heatmap.patches(hit, expected, foreign, picture),
        foreign_regions=regions,
        placement=placement if hit.found else None,
        coverage=vouched,
        scope=attempt.scope if matched else None,
    )


def _roc(examination: Examination) -> Roc | None:
    if examination.basis in UNRATED:
        return None
    sensor, hit = examination.attempt.sensor, examination.attempt.hit
    meta = examination.photo.meta
    whole = hit.geometry.area > 0.99 and abs(hit.scale - 1) < 0.02
    if not meta.edited and (
        examination.standing.differences or (whole and not examination.standing.edited)
    ):
        return sensor.roc(None)
    return sensor.roc(State(min(hit.scale, 1), meta.quality, hit.geometry.area))


def _placement(hit: Hit, picture: Picture) -> Placement:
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
    )

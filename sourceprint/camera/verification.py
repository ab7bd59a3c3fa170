"""Did this camera take this photo?"""

import numpy as np

from sourceprint.calibration import Roc, Verdict
from sourceprint.camera import coverage, heatmap, wording
from sourceprint.camera.examination import Examination
from sourceprint.camera.foreign import clarity, foreign_cells
from sourceprint.camera.hits import Hit
from sourceprint.camera.model import Camera
from sourceprint.camera.power import State
from sourceprint.camera.search import FALSE_MATCH
from sourceprint.camera.subject import Subject
from sourceprint.findings import Basis, Box, Finding, Placement
from sourceprint.images import Picture
from sourceprint.orientation import compose

_VERDICTS: dict[Basis, Verdict] = {
    "fingerprint_found": "match",
    "fingerprint_absent": "mismatch",
    "other_model": "mismatch",
}


def verify(camera: Camera, picture: Picture, *, deadline: float | None = None) -> Finding:
    """The verdict, with its reasons, rates and heatmap.

    Args:
        deadline: a `time.monotonic()` value. A search that it cuts short is inconclusive.

    Raises:
        BadInputError: the picture cannot be decoded.
    """
    return verify_decoded(camera, Subject(picture), deadline=deadline)


def verify_decoded(camera: Camera, subject: Subject, *, deadline: float | None = None) -> Finding:
    picture = subject.picture
    if subject.probe.is_blank:
        source = camera.card.provenance(picture.sha256)
        return Finding.blank(source, picture.size, wording.blank(camera.card))
    examination = Examination(camera, subject, FALSE_MATCH, deadline)
    if not examination.glance():
        examination.search()
    return finding(examination)


def verdict(examination: Examination) -> Verdict:
    return _VERDICTS.get(examination.basis, "inconclusive")


def finding(examination: Examination) -> Finding:
    attempt, picture = examination.attempt, examination.subject.picture
    hit = attempt.hit
    matched = examination.basis == "fingerprint_found"
    clear = clarity(hit)
    strength = hit.evidence.strength if matched else attempt.strength
    expected = hit.evidence.variances * clear * strength
    uneven = attempt.sensor.profile.may_merge_frames
    foreign = np.zeros(clear.shape, bool) if matched else None
    # Where a model's pattern makes most of the score, its gaps say nothing of the sensor's.
    if matched and attempt.score > attempt.discount.shared:
        foreign = foreign_cells(hit, clear, uneven=uneven)
    regions = () if foreign is None else heatmap.regions(hit, foreign, picture)
    placement = _placement(hit, picture)
    roc = _roc(examination)
    vouched = 0 if foreign is None else round(coverage.vouched(hit, foreign), 2)
    return Finding(
        **dict(examination.camera.card.provenance(picture.sha256)),
        verdict=verdict(examination),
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
    unrated = ("is_reference", "other_mode", "cut_short", "shared_pattern", "shared_processing")
    if examination.basis in unrated:
        return None
    sensor, hit = examination.attempt.sensor, examination.attempt.hit
    shot = examination.subject.shot
    whole = hit.geometry.area > 0.99 and abs(hit.scale - 1) < 0.02
    if not shot.edited and (examination.differences or (whole and not examination.edited)):
        return sensor.roc(None)
    return sensor.roc(State(min(hit.scale, 1), shot.quality, hit.geometry.area))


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

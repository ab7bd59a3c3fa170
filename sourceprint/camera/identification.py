"""Which enrolled camera, if any, took this photo?"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from sourceprint.camera import residual, verification, wording
from sourceprint.camera.examination import Examination
from sourceprint.camera.geometry import oriented, turned
from sourceprint.camera.model import Camera, centre
from sourceprint.camera.search import FALSE_MATCH
from sourceprint.camera.subject import Subject
from sourceprint.errors import DamagedArchiveError
from sourceprint.findings import Candidate, Identification
from sourceprint.images import Picture
from sourceprint.orientation import TURNS

MOST_SEARCHED = 20  # cameras; each search for a crop takes seconds
_MOST_CHECKED = 8  # of the cameras that an original was screened against

Damaged = dict[Camera, DamagedArchiveError]


def identify(
    cameras: Sequence[Camera], picture: Picture, *, deadline: float | None = None
) -> Identification:
    """The error budget of one check is spread over all the cameras.

    A camera whose arrays cannot be read is named in the reasons, and is never ruled out.
    """
    subject = Subject(picture)
    if not cameras or subject.probe.is_blank:
        why = "This picture is too small or blank to tell." if cameras else "No camera is enrolled."
        return Identification(
            camera=None, reasons=(why,), candidates=(), finding=None, sha256=picture.sha256
        )
    damaged: Damaged = {}
    screened = _screen(cameras, subject, damaged)
    ranked = sorted(cameras, key=lambda camera: -screened.get(camera, 0))
    budget = FALSE_MATCH / len(cameras)
    examinations = [Examination(camera, subject, budget, deadline) for camera in ranked]
    chosen = examinations if len(cameras) <= MOST_SEARCHED else _likeliest(examinations, screened)
    done: list[Examination] = []
    for each in chosen:
        found = [other for other in done if other.attempt.holds]
        # After a hit, only a camera that also screened high could be the same one enrolled twice.
        if not (found and screened.get(each.camera, 0) < 4.5):
            with _noting_damage(each.camera, damaged):
                each.glance()
                done.append(each)
    searched = len(done) <= MOST_SEARCHED
    if searched and not any(each.attempt.holds for each in done):
        for each in (each for each in done if not each.attempt.hit.found):
            with _noting_damage(each.camera, damaged):
                if each.search() and each.attempt.holds:
                    break
    for each in done:
        with _noting_damage(each.camera, damaged):
            verification.verdict(each)  # which may read one more array
    done = [each for each in done if each.camera not in damaged]
    return _result(cameras, done, screened, damaged, picture, searched=searched)


@contextmanager
def _noting_damage(camera: Camera, damaged: Damaged) -> Iterator[None]:
    try:
        yield
    except DamagedArchiveError as error:
        if isinstance(error.__cause__, FileNotFoundError):
            raise  # the version was replaced and removed, and the server starts again
        damaged[camera] = error


def _screen(cameras: Sequence[Camera], subject: Subject, damaged: Damaged) -> dict[Camera, float]:
    """A rough score on the central window, for each camera with a sensor of the probe's size."""
    probe = subject.probe
    noise = residual.quick(centre(probe.luma))
    turns = {turn: oriented(noise, turn).astype(np.float32).ravel() for turn in TURNS}
    spread = float(np.linalg.norm(turns[1])) or 1
    scores: dict[Camera, float] = {}
    for camera in cameras:
        for sensor in camera.sensors:
            fitting = [t for t in TURNS if turned(probe.size, t) == sensor.profile.size]
            if not fitting:
                continue
            with _noting_damage(camera, damaged):
                window = sensor.window.astype(np.float32).ravel()
                highest = max(float(turns[turn] @ window) for turn in fitting)
                score = highest / spread / (float(window[::31].std()) or 1)
                scores[camera] = max(score, scores.get(camera, score))
    return scores


def _likeliest(examinations: list[Examination], screened: dict[Camera, float]) -> list[Examination]:
    """Among many cameras, an original needs a full check only by those that screened best."""
    subject = examinations[0].subject
    if subject.shot.edited:
        return examinations
    best = [each for each in examinations if each.camera in screened][:2]
    same_model = [each for each in examinations if not each.differences and each not in best]
    return best + same_model[: _MOST_CHECKED - len(best)]


def _result(
    cameras: Sequence[Camera],
    done: list[Examination],
    screened: dict[Camera, float],
    damaged: Damaged,
    picture: Picture,
    *,
    searched: bool,
) -> Identification:
    examined = {each.camera: each for each in done}
    candidates = [_candidate(each, examined.get(each), screened.get(each, 0)) for each in cameras]
    candidates.sort(
        key=lambda each: (
            each.verdict != "match",
            -(math.inf if each.score is None else each.score),
        )
    )
    hits = sorted((e for e in done if e.attempt.hit.found), key=lambda e: -e.attempt.score)
    matches = [each for each in hits if each.basis == "fingerprint_found"]
    finding = verification.finding((matches or hits)[0]) if hits else None
    if finding:
        reasons = list(finding.reasons)
        reasons += [
            f"It also matches {wording.called(each.camera.card)}, probably the same sensor."
            for each in matches[1:]
        ]
    else:
        ruled_out = sum(each.verdict == "mismatch" for each in candidates)
        reasons = [
            "None of the cameras that were searched took this photo."
            if ruled_out == len(cameras)
            else "We cannot tell which camera took this photo: no fingerprint was found.",
            f"Cameras searched: {len(cameras)}. Ruled out: {ruled_out}.",
        ]
        if any(each.basis == "cut_short" for each in done):
            reasons.append("Time ran out before every camera was searched: check the likely ones.")
        elif not searched or len(done) + len(damaged) < len(cameras):
            reasons.append(
                f"With over {MOST_SEARCHED} cameras only the quicker tests are run: for a full "
                "search, verify the photo against the likely ones."
            )
    reasons += [f"{error} Its camera was not searched." for error in damaged.values()]
    return Identification(
        camera=matches[0].camera.card.name if matches else None,
        reasons=tuple(reasons),
        candidates=tuple(candidates),
        finding=finding,
        sha256=picture.sha256,
    )


def _candidate(camera: Camera, examination: Examination | None, screened: float) -> Candidate:
    card = camera.card
    score = round(examination.attempt.score if examination else screened, 2)
    return Candidate(
        camera=card.name,
        version=card.version,
        simulated=card.simulated,
        verdict=verification.verdict(examination) if examination else "inconclusive",
        score=None if examination and examination.reference else score,
        threshold=round(examination.attempt.threshold, 2) if examination else None,
    )

"""Which enrolled camera, if any, took this photo?"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product

import numpy as np

from sourceprint.camera.decide.examination import Examination, Examiner
from sourceprint.camera.decide.standing import Standing
from sourceprint.camera.explain import wording
from sourceprint.camera.explain.finding import finding as explained
from sourceprint.camera.fingerprint.model import Camera, centre
from sourceprint.camera.fingerprint.planes import oriented
from sourceprint.camera.residual import denoising
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.search.stages import FURTHER
from sourceprint.camera.search.state import FALSE_MATCH
from sourceprint.core.errors import DamagedArchiveError
from sourceprint.core.findings import VERDICTS, Candidate, Identification
from sourceprint.core.progress import Progress, silent
from sourceprint.media.orientation import TURNS
from sourceprint.media.pictures import Picture
from sourceprint.media.sizes import turned

_MANY = 20  # cameras, above which an original is screened first
_MOST_CHECKED = 8  # of the cameras that an original was screened against
_NONE = "None of the cameras that were searched took this photo."
_INCOMPLETE = "We cannot tell which camera took this photo: not every camera could be searched."

Damaged = dict[Camera, DamagedArchiveError]


def identify(
    cameras: Sequence[Camera],
    picture: Picture,
    *,
    unsearched: Sequence[str] = (),
    further: bool = True,
    deadline: float | None = None,
    progress: Progress = silent,
) -> Identification:
    """The error budget of one check is spread over all the cameras.

    A camera whose arrays cannot be read is named in the reasons, and is never ruled out.
    `unsearched` has a sentence for each enrolled camera that is not among `cameras`. Without
    `further`, only the whole frame is tried.
    """
    photo = DecodedPhoto(picture)
    if not cameras or photo.probe.is_blank:
        why = "This picture is too small or blank to tell." if cameras else "No camera is enrolled."
        return Identification(
            camera=None,
            reasons=(_INCOMPLETE if unsearched and not cameras else why, *unsearched),
            candidates=(),
            finding=None,
            sha256=picture.sha256,
        )
    damaged: Damaged = {}
    screened = _screen(cameras, photo, damaged)
    ranked = sorted(cameras, key=lambda camera: -screened.get(camera, 0))
    examiner = Examiner(FALSE_MATCH / len(cameras), deadline, progress)
    done: list[Examination] = []
    for camera in ranked if len(cameras) <= _MANY else _likeliest(ranked, photo, screened):
        # After a hit, only a camera that also screened high could be the same one enrolled twice.
        if not (any(each.attempt.holds for each in done) and screened.get(camera, 0) < 4.5):
            with _noting_damage(camera, damaged):
                done.append(examiner.first_look(camera, photo))
    # Stage by stage, so that no camera's slow sweep comes before another's quick one.
    for stage, index in product(FURTHER if further else (), range(len(done))):
        if not any(each.attempt.holds for each in done) and done[index].camera not in damaged:
            with _noting_damage(done[index].camera, damaged):
                done[index] = examiner.further(done[index], [stage])
    done = [each for each in done if each.camera not in damaged]
    return _result(cameras, done, screened, damaged, picture, unsearched)


@contextmanager
def _noting_damage(camera: Camera, damaged: Damaged) -> Iterator[None]:
    try:
        yield
    except DamagedArchiveError as error:
        if isinstance(error.__cause__, FileNotFoundError):
            raise  # the version was replaced and removed, and the server starts again
        damaged[camera] = error


def _screen(
    cameras: Sequence[Camera], photo: DecodedPhoto, damaged: Damaged
) -> dict[Camera, float]:
    """A rough score on the central window, for each camera with a sensor of the probe's size."""
    probe = photo.probe
    noise = denoising.quick(centre(probe.luma))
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


def _likeliest(
    ranked: list[Camera], photo: DecodedPhoto, screened: dict[Camera, float]
) -> list[Camera]:
    """Among many cameras, an original needs a full check only by those that screened best."""
    if photo.meta.edited:
        return ranked
    best = [each for each in ranked if each in screened][:2]
    alike = [each for each in ranked if not Standing.of(photo, each).differences]
    return list(dict.fromkeys(best + alike))[:_MOST_CHECKED]


def _result(
    cameras: Sequence[Camera],
    done: list[Examination],
    screened: dict[Camera, float],
    damaged: Damaged,
    picture: Picture,
    unsearched: Sequence[str],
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
    finding = explained((matches or hits)[0]) if hits else None
    if finding:
        reasons = list(finding.reasons)
        reasons += [
            f"It also matches {wording.called(each.camera.card)}, probably the same sensor."
            for each in matches[1:]
        ]
    else:
        ruled_out = sum(each.verdict == "mismatch" for each in candidates)
        reasons = [
            (_INCOMPLETE if unsearched else _NONE)  # the missing camera may be the one
            if ruled_out == len(cameras)
            else "We cannot tell which camera took this photo: no fingerprint was found.",
            f"Cameras searched: {len(cameras)}. Ruled out: {ruled_out}.",
        ]
        if any(each.basis == "cut_short" for each in done):
            reasons.append("Time ran out before every camera was searched: check the likely ones.")
        elif len(done) + len(damaged) < len(cameras):
            reasons.append(
                "Among so many cameras, an original is checked in full only against those whose "
                "fingerprint or model is likeliest."
            )
    reasons += [f"{error} Its camera was not searched." for error in damaged.values()]
    return Identification(
        camera=matches[0].camera.card.name if matches else None,
        reasons=(*reasons, *unsearched),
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
        verdict=VERDICTS.get(examination.basis if examination else "blank", "inconclusive"),
        score=None if examination and examination.reference else score,
        threshold=round(examination.attempt.threshold, 2) if examination else None,
    )

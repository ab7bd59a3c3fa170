"""A clip's examination as the result that users get."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from sourceprint.camera.decide.clips import ClipExamination
from sourceprint.camera.explain import heatmap, wording
from sourceprint.camera.explain.finding import placement_of
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.core.findings import VERDICTS, Basis, Finding, Moment, Patch, Reading
from sourceprint.core.spelling import clock
from sourceprint.media.video import Clip

_AS_FOR_A_PHOTO = ("is_reference", "shared_pattern", "shared_processing", "cut_short")
_MOST_SPANS = 4
_THROUGHOUT = 0.8  # of its length, in which a clip must show the fingerprint to match as a whole


def finding(found: ClipExamination, clip: Clip) -> Finding:
    examination, attempt = found.examination, found.examination.attempt
    matched = examination.basis == "fingerprint_found"
    basis: Basis = "too_degraded" if examination.basis == "should_have_shown" else examination.basis
    moments = tuple(
        Moment(
            start=round(part.start, 2),
            end=round(part.end, 2),
            frame=clip.time(part.frames[0].tick),
            score=round(each.score, 2),
            reading=each.reading,
            patches=_patches(each.hit, clip, found=each.reading == "present"),
        )
        for part, each in zip(clip.stretches, found.stretches, strict=True)
    )
    shown = sum(each.end - each.start for each in moments if each.reading == "present")
    coverage = min(round(shown / clip.duration, 2), 1) if clip.duration else float(matched)
    placement = placement_of(attempt.hit, clip)
    placement = placement.model_copy(
        update={
            "description": f"filmed on {attempt.hit.geometry.area:.0%} of the enrolled frame"
            + (", and followed through any stabilisation" if found.steadied else ""),
            "scale": round(placement.scale * _enlargement(clip), 4),
        }
    )
    lines = _on_a_match(found, moments, coverage) if matched else _no_match(found)
    return Finding(
        **dict(examination.camera.card.stamp(clip.sha256)),
        verdict=VERDICTS.get(basis, "inconclusive"),
        basis=basis,
        reasons=tuple(lines),
        score=round(attempt.score, 2),
        expected_score=0,
        threshold=round(attempt.threshold, 2),
        roc=None,
        size=clip.size,
        patches=_patches(attempt.hit, clip, found=matched),
        placement=placement if attempt.hit.found else None,
        scope=attempt.scope if matched else None,
        coverage=coverage,
        timeline=moments,
    )


def _enlargement(clip: Clip) -> float:
    return max(clip.stored_size) / max(clip.working_size)


def _patches(hit: Hit, clip: Clip, *, found: bool) -> tuple[Patch, ...]:
    """No part of a frame is tested for being foreign."""
    foreign = np.zeros(hit.evidence.sums.shape, bool) if found else None
    expected = hit.evidence.variances * max(hit.evidence.strength, 0)
    return heatmap.patches(hit, expected, foreign, clip, _enlargement(clip))


def _spans(moments: Sequence[Moment], reading: Reading) -> str:
    runs = [list(run) for kind, run in groupby(moments, lambda m: m.reading) if kind == reading]
    spans = [f"{clock(run[0].start)} to {clock(run[-1].end)}" for run in runs]
    more = len(spans[_MOST_SPANS:])
    return ", ".join(spans[:_MOST_SPANS]) + (f" and {more} more" if more else "")


def _on_a_match(found: ClipExamination, moments: Sequence[Moment], coverage: float) -> list[str]:
    attempt = found.examination.attempt
    camera, settle = wording.maker(attempt, found.examination.camera.card)
    present, absent = _spans(moments, "present"), _spans(moments, "absent")
    if absent:
        first = (
            f"Part of this clip ({present}) was filmed with {camera}; another part ({absent}) "
            f"lacks the fingerprint, and may be from another camera, or zoomed or blurred{settle}."
        )
    elif coverage >= _THROUGHOUT:
        first = f"This clip was filmed with {camera}{settle or wording.CARRIES}."
    else:
        where = f" ({present})" if present else ""
        first = (
            f"At least part of this clip{where} was filmed with {camera}, but the fingerprint is "
            f"too faint to vouch for each stretch{settle}."
        )
    longest = max(each.end - each.start for each in moments)
    return [
        first,
        *wording.on_a_match(attempt),
        f"A few frames were read in each of {len(moments)} stretches, of up to {longest:.1f} s. "
        "A shorter insert can go unseen, and the sound was not examined.",
        "No measured rate applies to video: the threshold rests on a model of chance.",
        wording.SAME_SENSOR_ONLY,
    ]


def _no_match(found: ClipExamination) -> list[str]:
    examination, attempt = found.examination, found.examination.attempt
    camera = wording.called(examination.camera.card)
    if examination.basis in _AS_FOR_A_PHOTO:
        return wording.no_match(examination, camera)
    score, threshold = wording.shown(attempt.score, attempt.threshold)
    sign = "only a hint of the" if examination.basis == "borderline" else "no"
    return [
        f"We cannot tell whether {camera} filmed this clip: it shows {sign} fingerprint, and a "
        "video can never rule a camera out.",
        f"It scores {score}, and a match needs {threshold}.",
        "Compression and stabilisation often leave too little, above all on recent phones. Enroll "
        "the camera from clips as well, filmed in the same mode while it is held still.",
        wording.ASK,
    ]

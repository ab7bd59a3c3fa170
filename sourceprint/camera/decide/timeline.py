"""Which stretches of a clip show the fingerprint."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sourceprint.camera.decide.examination import Examination
from sourceprint.camera.fingerprint import echoes
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.residual.pooling import Stack
from sourceprint.core.findings import Reading

_PRESENT = 3.5
# The score that the rest of the clip must lead one to expect, for a stretch to lack it. A frame
# that stabilisation has moved must first be found.
_DUE = {False: 8, True: 20}


class Stretch(NamedTuple):
    hit: Hit
    score: float
    reading: Reading


def stretches(
    examination: Examination, parts: Sequence[Stack], keyed: Sequence[bool], *, steadied: bool
) -> list[Stretch]:
    """Each part where the whole was found, less its share of any shared pattern.

    A part with no key frame is held only to what others without one show.
    """
    attempt, matched = examination.attempt, examination.basis == "fingerprint_found"
    whole = attempt.hit
    hits = [_as_whole(whole, each) for each in parts]
    own = float(np.clip(attempt.score / max(whole.evidence.score, 1), 0, 1)) if matched else 1
    deviations = np.array([each.evidence.deviation for each in hits])
    scores = np.array([each.evidence.score for each in hits])
    scores -= (1 - own) * max(float(np.mean(scores)), 0)
    present = (scores > _PRESENT + attempt.discount.margin) & matched
    with_key, without = (
        np.median((scores / deviations)[chosen]) if chosen.any() else 0
        for chosen in (present, present & ~np.array(keyed))
    )
    due = np.where(keyed, with_key, without) * deviations
    absent = (due > _DUE[steadied]) & (scores < np.maximum(due / 8, 2.5))
    return [
        Stretch(hit, float(score), "absent" if lacks else "present" if shows else "unclear")
        for hit, score, shows, lacks in zip(hits, scores, present, absent, strict=True)
    ]


def _as_whole(whole: Hit, part: Stack) -> Hit:
    probe = part.like(whole.probe)
    residual = echoes.gathered(probe.careful(max(whole.measured)), whole.echoes)
    return replace(whole, probe=probe, residual=residual)

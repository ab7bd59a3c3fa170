"""A set's pooled evidence as the result that users get."""

from collections.abc import Sequence
from typing import NamedTuple

from sourceprint.camera.explain import wording
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.core.findings import Scope
from sourceprint.core.sets import FileFinding, SetFinding, Unusable

_NAMED = 10


class Pool(NamedTuple):
    """`unsettled` names a pipeline that is known to share a pattern, as in `Attempt`."""

    score: float
    threshold: float
    counted: int
    is_local: bool
    scope: Scope
    unsettled: str | None

    @property
    def holds(self) -> bool:
        return self.score > self.threshold and not (self.is_local or self.unsettled)


def finding(
    camera: Camera, files: Sequence[FileFinding | Unusable], pool: Pool | None
) -> SetFinding:
    card, findings = camera.card, [each for each in files if isinstance(each, FileFinding)]
    lacking = [
        e.file for e in findings if e.verdict == "mismatch" or e.basis == "should_have_shown"
    ]
    lines = _verdict(camera, pool)
    if lacking:
        lines.append(f"These should have shown the fingerprint, and did not: {_listed(lacking)}.")
    if apart := [f"{each.file} ({each.not_counted})" for each in findings if each.not_counted]:
        lines.append(f"Not counted: {_listed(apart)}.")
    if unusable := [each.file for each in files if isinstance(each, Unusable)]:
        lines.append(f"Could not be read: {_listed(unusable)}.")
    return SetFinding(
        verdict="match" if pool and pool.holds else "inconclusive",
        reasons=tuple(lines),
        score=round(pool.score, 2) if pool else 0,
        threshold=round(pool.threshold, 2) if pool else None,
        scope=pool.scope if pool and pool.holds else None,
        lacking=tuple(lacking),
        files=tuple(files),
        model=card.name,
        method=card.method,
        version=card.version,
        simulated=card.simulated,
    )


def _listed(names: Sequence[str]) -> str:
    more = len(names[_NAMED:])
    return ", ".join(names[:_NAMED]) + (f" and {more} more" if more else "")


def _verdict(camera: Camera, pool: Pool | None) -> list[str]:
    name = wording.called(camera.card)
    unknown = f"We cannot tell whether {name} took these photos"
    if pool is None:
        return [f"{unknown}: pooling takes two or more photos of different scenes."]
    score, threshold = wording.shown(pool.score, pool.threshold)
    scores = (
        f"Without whichever helps most, the {pool.counted} photos together score {score}, and a "
        f"match needs {threshold}."
    )
    if pool.holds:
        by_model = pool.scope == "model"
        return [
            f"Two or more of these photos were taken with {name}"
            f"{', or possibly with another of its model' if by_model else ''}; that does not "
            "prove it of each one.",
            *([f"{wording.UNTESTED} {wording.SETTLE}"] if by_model else []),
            scores,
            "Each file keeps its own verdict. A few foreign photos can hide among genuine ones.",
            *([] if camera.sensors[0].profile.has_originals else [wording.COPIES]),
            wording.SAME_SENSOR_ONLY,
        ]
    if pool.score <= pool.threshold:
        return [
            f"{unknown}: together they show too little of the fingerprint.",
            scores,
            "A set can never rule a camera out. More photos, or larger copies, may settle it.",
        ]
    if pool.unsettled:
        return [
            f"{unknown}: they agree through a pattern that other units may share.",
            wording.SHARING.format(pool.unsettled),
            wording.SETTLE,
        ]
    return [f"{unknown}: they agree only in a few spots, as a watermark would make them."]

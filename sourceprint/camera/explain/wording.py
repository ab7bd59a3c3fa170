"""The sentences of a camera finding. The first can be quoted alone."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sourceprint.camera.decide.attempt import Attempt
from sourceprint.camera.decide.examination import Examination
from sourceprint.camera.explain import counted_errors
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.residual.denoising import LATEST
from sourceprint.core.calibration import Roc
from sourceprint.core.findings import LOW_COVERAGE, Panel, decimals
from sourceprint.core.models import Card
from sourceprint.media.orientation import MIRRORS

SAME_SENSOR_ONLY = "A match shows the same sensor, not when, where or by whom the photo was taken."
ASK = "Ask for the original file, sent as a document or by cable so that nothing changes it."
SHARING = "{} are known to carry a pattern that other units have too."
UNTESTED = (
    "Some recent phones give every unit the same pattern, and no second unit of this model has "
    "been tried."
)
SETTLE = (
    "To settle it, enroll a second phone of the same model, or enroll this one again with about "
    "ten of that phone’s photos as other cameras’."
)
PROCESSING = (
    "the files share processing, such as a grain filter, that is stronger and more even than a "
    "sensor’s pattern."
)
COPIES = "Only edited files stand behind this, and a faint filter on them all could add to a score."
CARRIES = ": it carries that sensor’s fingerprint"
_UNMEASURED = (
    "This camera’s own error rates were not measured, which takes five photos or more. It can "
    "match a photo, and can never be ruled out."
)
_CLEAR = 20  # the score from which most of a picture shows the fingerprint by itself
_ENROLL_AGAIN = "An earlier release enrolled this camera: enrolling it again makes it stronger."
_TURNS = {3: "turned upside down", 6: "turned a quarter right", 8: "turned a quarter left"}


class Extent(NamedTuple):
    """What a match covers.

    Attributes:
        foreign: how many regions lack the pattern.
        coverage: of the picture, or of the chosen region or the matched panels.
    """

    foreign: int
    coverage: float
    panels: tuple[Panel, ...]


def called(card: Card) -> str:
    return f"the {'simulated ' if card.simulated else ''}camera “{card.name}”"


def blank(card: Card) -> tuple[str, ...]:
    return f"This picture is too small or blank to tell whether {called(card)} took it.", ASK


def shown(score: float, threshold: float) -> tuple[str, str]:
    """Both as a result shows them."""
    score, threshold = round(score, 2), round(threshold, 2)
    places = decimals(score, threshold)
    return f"{score:z.{places}f}", f"{threshold:.{places}f}"


def edits(hit: Hit, *, tag_explains_turn: bool, orientation: int) -> str:
    """What was done to the sensor's picture, such as "cropped to 45%, then shrunk to 57%"."""
    if hit.probe.part == "middle":
        return "in line with the sensor in its middle only, as lens correction leaves a photo"
    steps = []
    if abs(degrees := math.degrees(hit.turn)) >= 0.25:
        steps.append(f"levelled by {abs(degrees):.1f}°")
    if hit.geometry.area < 0.99:
        steps.append(f"cropped to {hit.geometry.area:.0%}")
    if abs(hit.stretch - 1) > 0.01:
        steps.append(f"stretched by {max(hit.stretch, 1 / hit.stretch) - 1:.0%}")
    if abs(hit.scale - 1) > 0.005:
        steps.append(f"{'shrunk' if hit.scale < 1 else 'enlarged'} to {hit.scale:.0%}")
    if not tag_explains_turn and orientation != 1:
        steps.append("mirrored" if orientation in MIRRORS else _TURNS[orientation])
    if hit.barrel > 0.01:
        steps.append("bent as by lens correction")
    if hit.keystone > 0.006:
        steps.append("corrected for perspective")
    if hit.probe.part == "panel":
        steps.append("set in a border, collage or screenshot")
    return ", then ".join(steps) or "the whole frame at full size"


def reasons(
    examination: Examination, description: str, extent: Extent, roc: Roc | None
) -> tuple[str, ...]:
    """`description` is of the edits found."""
    attempt, basis = examination.attempt, examination.basis
    camera, profile = called(examination.camera.card), attempt.sensor.profile
    if basis == "fingerprint_found":
        lines = [_match(examination, extent), *on_a_match(attempt, description)]
        lines += _on_panels(extent.panels)
    else:
        lines = no_match(examination, camera)
    meta = examination.photo.meta
    if meta.names_another_model_than(profile.model) and basis not in (
        "other_model",
        "is_reference",
    ):
        lines.append(
            f"Separately, its metadata names “{meta.model}”, where the references name "
            f"“{profile.model}”. Metadata is easily changed, and did not decide this."
        )
    if basis == "fingerprint_found":
        lines.append(counted_errors.ON_MATCHES)
        lines += (
            counted(roc, attempt.score, high=True, cameras=profile.tried_against),
            SAME_SENSOR_ONLY,
        )
    elif basis in ("fingerprint_absent", "other_model"):
        lines.append(counted_errors.ON_MISMATCHES)
    if basis in ("fingerprint_absent", "other_model", "should_have_shown"):
        lines.append(counted(roc, attempt.score, high=False))
    elif roc is None and basis != "fingerprint_found":
        lines.append(counted(None, attempt.score, high=False))
    lines += [] if examination.camera.is_measured else [_UNMEASURED]
    return *lines, *([] if profile.residual == LATEST else [_ENROLL_AGAIN])


def maker(attempt: Attempt, card: Card) -> tuple[str, str]:
    """What a match names, and any clause that must then end its sentence."""
    if attempt.scope == "device":
        return called(card), ""
    device = "phone" if attempt.sensor.profile.has_originals else "device"
    either = f"this {device}, or possibly another of its model ({called(card)})"
    return either, "; trying a second one would settle which"


def _match(examination: Examination, extent: Extent) -> str:
    attempt = examination.attempt
    camera, settle = maker(attempt, examination.camera.card)
    foreign, coverage, panels = extent
    this = "the chosen region" if examination.photo.region else None
    if panels and not this:
        this = "what is outlined as a match"
    if this:
        settle = f"; the rest of the picture is not vouched for{settle}"
    if coverage < LOW_COVERAGE and attempt.score < _CLEAR and not foreign:
        return (
            f"At least part of {this or 'this picture'} was taken with {camera}, but it is too "
            f"degraded, or the fingerprint too faint, to reveal a pasted part{settle}."
        )
    if coverage < LOW_COVERAGE:
        return (
            f"Only part of {this or 'this picture'}, about {coverage:.0%}, was shown to be taken "
            f"with {camera}: the rest may be too dark or busy to tell, or retouched, or "
            f"foreign{settle}."
        )
    taken = f"{(this or 'this photo').capitalize()} was taken with {camera}"
    if foreign:
        where = "one region lacks" if foreign == 1 else f"{foreign} regions lack"
        return (
            f"{taken}, but {where} the fingerprint and may have been pasted in, retouched or "
            f"warped{settle}."
        )
    return f"{taken}{settle or CARRIES}."


def _on_panels(panels: Sequence[Panel]) -> list[str]:
    matched = sum(each.verdict == "match" for each in panels)
    if len(panels) < 2:
        return []
    rest = " A panel that does not is no evidence against the camera." * (matched < len(panels))
    return [f"Of its {len(panels)} panels, {matched} can be seen to carry the fingerprint.{rest}"]


def on_a_match(attempt: Attempt, description: str = "") -> list[str]:
    score, threshold = shown(attempt.score, attempt.threshold)
    lines = [f"{UNTESTED} {SETTLE}"] if attempt.scope == "model" else []
    lines += [
        f"It scores {score}, and a match needs {threshold}.",
        *([f"The picture is {description}."] if description else []),
    ]
    if len(attempt.hit.echoes) > 1:
        lines.append(
            f"The fingerprint lies in it {len(attempt.hit.echoes)} times, a few pixels apart, as "
            "it does when a phone merges several frames."
        )
    if attempt.discount.shared >= 2:
        lines.append(
            f"A further {attempt.discount.shared:.0f} came from a pattern that other units share, "
            "and was not counted."
        )
    profile = attempt.sensor.profile
    return lines + ([] if profile.has_originals or profile.kind == "video" else [COPIES])


def _shared(attempt: Attempt, unknown: str) -> list[str]:
    headline = f"{unknown}: it agrees with the references through a pattern that other units"
    if attempt.holds:
        return [
            f"{headline} may share.",
            SHARING.format(attempt.unsettled),
            f"It scores {attempt.score:.1f}, and so might a photo from another of them.",
            SETTLE,
        ]
    score, threshold = shown(attempt.score, attempt.threshold)
    return [
        f"{headline} share, and too little is left without it.",
        f"It scores {attempt.hit.evidence.score:.1f} with that pattern and {score} without, and a "
        f"match needs {threshold}.",
        "More references of something bright and smooth, from this camera and from a second of "
        "its model, may settle it.",
    ]


def no_match(examination: Examination, camera: str) -> list[str]:
    attempt, meta = examination.attempt, examination.photo.meta
    noun = "clip" if meta.kind == "video" else "photo"
    unknown = f"We cannot tell whether {camera} took this {noun}"
    score, threshold = shown(attempt.score, attempt.threshold)
    scores = (
        f"It scores {score}; a genuine photo in this state should score about "
        f"{attempt.expected:.0f}, and a match needs {threshold}."
    )
    edited = [f"The file {examination.standing.edited}, so it may not be an original."]
    if examination.photo.region:
        edited = ["Only the chosen region was checked, and a region cannot rule a camera out."]
    match examination.basis:
        case "is_reference":
            return [
                f"This check proves nothing: the {noun} is one of the references of {camera}, a "
                "copy of one, or the same scene from the same spot.",
                f"It lines up with the reference {examination.reference}, so it would agree with "
                "the fingerprint whichever camera took it.",
                "Enroll the camera from photos of other scenes, and check again.",
            ]
        case "shared_pattern":
            return _shared(attempt, unknown)
        case "shared_processing":
            return [f"{unknown}: {PROCESSING}", "Enroll the files as the camera saved them."]
        case "fingerprint_absent":
            return [
                f"This photo was not taken with {camera}: the file shows no sign of editing, and "
                "lacks the fingerprint that it would have shown.",
                scores,
                "No crop, zoom, turn or shift brought the fingerprint out.",
            ]
        case "other_model":
            *first, last = examination.standing.differences
            return [
                f"This photo was not taken with {camera}: the file shows no sign of editing, has "
                "the marks of another camera, and does not show the fingerprint.",
                f"It differs from the references in its {', '.join(first)} and {last}.",
                f"Its metadata names {_model(meta.model)}, and the references name "
                f"{_model(attempt.sensor.profile.model)}.",
                f"It scores {score}, and a match needs {threshold}.",
            ]
        case "should_have_shown":
            return [
                f"{unknown}: the fingerprint should have shown in an ordinary copy like this, "
                "and did not, but only an original can rule a camera out.",
                scores,
                *edited,
                "Filters, strong warping or another lens also hide a fingerprint.",
                ASK,
            ]
        case "other_mode" if "raw" in (meta.kind, attempt.sensor.profile.kind):
            return [
                f"{unknown}: no fingerprint shows, but a raw file is not developed as the camera "
                "develops it, so that rules nothing out.",
                "Check the camera’s own JPEG against references that are JPEGs too.",
            ]
        case "other_mode":
            return [
                f"{unknown}: it states a lens, zoom, mode or resolution that the "
                "references do not cover.",
                "Add references shot the same way, and check again.",
            ]
        case "cut_short":
            return [f"{unknown}: time ran out before the search ended.", "Check it again."]
        case "borderline" if attempt.score > attempt.threshold:
            return [
                f"{unknown}: it agrees with the fingerprint only along edges or in a few spots, as "
                "a shared watermark, a shared view or a small pasted piece would.",
                ASK,
            ]
        case "borderline":
            return [
                f"{unknown}: it shows a hint of the fingerprint, too faint for a match.",
                scores
                if attempt.expected
                else f"It scores {score}, and a match needs {threshold}.",
                ASK if examination.standing.edited else "More references would settle it.",
            ]
    if not attempt.sensor.profile.typical_score:
        return [
            f"{unknown}: no fingerprint shows, but the references cannot say whether one should.",
            "Enroll the camera from five or more photos of different scenes.",
        ]
    if examination.standing.edited:
        headline = f"{unknown}: this copy is too degraded for the fingerprint to show reliably."
        return [headline, scores, *edited, ASK]
    return [
        f"{unknown}: the fingerprint is too faint to show reliably in a photo like this.",
        scores,
        "Add references of something bright and smooth, and check again.",
    ]


def _model(name: str) -> str:
    return f"“{name}”" if name else "no model"


def counted(roc: Roc | None, score: float, *, high: bool, cameras: Sequence[str] = ()) -> str:
    """What the camera's own trials show. `cameras` are the models behind its real other ones."""
    if roc is None:
        return "No measured rate applies: the camera has no trials that fit this file."
    if not high:
        rate, trials = roc.genuine.at_or_below(score), "trials of its held-out references"
    elif roc.other.kind == "other":
        named = (
            f" ({', '.join(cameras[:5])}{' and more' if cameras[5:] else ''})" if cameras else ""
        )
        rate, trials = roc.other.above(score), f"trials with other cameras{named}"
    else:
        rate, trials = roc.other.above(score), "trials with its own fingerprint misaligned"
    return (
        f"When this camera was enrolled, {rate.count} of {rate.trials} {trials} scored this "
        f"{'high' if high else 'low'} ({roc.condition}). They rest on {rate.photos} photos, so "
        f"alone they only bound that share at {rate.high:.0%}."
    )

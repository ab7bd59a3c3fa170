"""The sentences of a camera finding. The first can be quoted alone."""

from sourceprint.calibration import Roc
from sourceprint.camera.examination import Attempt, Examination
from sourceprint.camera.hits import Hit
from sourceprint.camera.power import FALSE_ACCUSATION
from sourceprint.camera.residual import LATEST
from sourceprint.camera.search import FALSE_MATCH
from sourceprint.camera.warp import RADIAL
from sourceprint.findings import Scope, decimals
from sourceprint.models import Card
from sourceprint.orientation import MIRRORS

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
_ENROLL_AGAIN = "An earlier release enrolled this camera: enrolling it again makes it stronger."
_TURNS = {3: "turned upside down", 6: "turned a quarter right", 8: "turned a quarter left"}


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
    if hit.geometry.area < 0.99:
        steps.append(f"cropped to {hit.geometry.area:.0%}")
    if abs(hit.scale - 1) > 0.005:
        steps.append(f"{'shrunk' if hit.scale < 1 else 'enlarged'} to {hit.scale:.0%}")
    if not tag_explains_turn and orientation != 1:
        steps.append("mirrored" if orientation in MIRRORS else _TURNS[orientation])
    if hit.echoes and abs(hit.echoes[0].warp.pixels((2, 0))[RADIAL - 1]) > 0.01:
        steps.append("bent as by lens correction")
    if hit.probe.part == "unframed":
        steps.append("set in a border or screenshot")
    return ", then ".join(steps) or "the whole frame at full size"


def reasons(
    examination: Examination, description: str, foreign: int, mostly_foreign: bool, roc: Roc | None
) -> tuple[str, ...]:
    """`description` is of the edits found, and `foreign` counts regions without the pattern."""
    attempt = examination.attempt
    camera = called(examination.camera.card)
    if examination.basis == "fingerprint_found":
        score, threshold = shown(attempt.score, attempt.threshold)
        lines = [
            _match(camera, attempt.scope, foreign, mostly_foreign),
            *([f"{UNTESTED} {SETTLE}"] if attempt.scope == "model" else []),
            f"It scores {score}, and a match needs {threshold}: a level that another camera’s "
            f"photo is modelled to reach less than once in {1 / FALSE_MATCH:,.0f} checks.",
            f"The picture is {description}.",
        ]
        if len(attempt.hit.echoes) > 1:
            lines.append(
                f"The fingerprint lies in it {len(attempt.hit.echoes)} times, a few pixels apart, "
                "as it does when a phone merges several frames."
            )
        if attempt.discount.shared >= 2:
            lines.append(
                f"A further {attempt.discount.shared:.0f} came from a pattern that other units "
                "share, and was not counted."
            )
        if examination.other_model:
            model = examination.subject.shot.model
            lines.append(
                f"Its metadata names another model, “{model}”; metadata is easily changed."
            )
        lines += counted(roc, attempt.score, high=True), SAME_SENSOR_ONLY
    else:
        lines = _no_match(examination, camera)
        if examination.basis in ("fingerprint_absent", "other_model", "should_have_shown"):
            lines.append(counted(roc, attempt.score, high=False))
        elif roc is None:
            lines.append(counted(None, attempt.score, high=False))
    return *lines, *([] if attempt.sensor.profile.residual == LATEST else [_ENROLL_AGAIN])


def _match(camera: str, scope: Scope, foreign: int, mostly_foreign: bool) -> str:
    if scope == "model":
        camera = f"this phone, or possibly another of its model ({camera})"
    if mostly_foreign:
        return (
            f"Only part of this picture was shown to be taken with {camera}: the fingerprint was "
            "not found in much of it, which may be warped, retouched or foreign."
        )
    if foreign:
        where = "one region lacks" if foreign == 1 else f"{foreign} regions lack"
        return (
            f"This photo was taken with {camera}, but {where} the fingerprint and may have been "
            "pasted in, retouched or warped."
        )
    if scope == "model":
        return f"This photo was taken with {camera}: trying a second one would settle which."
    return f"This photo was taken with {camera}: it carries that sensor’s fingerprint."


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


def _no_match(examination: Examination, camera: str) -> list[str]:
    attempt, shot = examination.attempt, examination.subject.shot
    unknown = f"We cannot tell whether {camera} took this photo"
    score, threshold = shown(attempt.score, attempt.threshold)
    scores = (
        f"It scores {score}; a genuine photo in this state should score about "
        f"{attempt.expected:.0f}, and a match needs {threshold}."
    )
    edited = [f"The file {examination.edited}, so it may not be an original."]
    if examination.other_model:
        edited.append(f"Its metadata names another model, “{shot.model}”.")
    match examination.basis:
        case "is_reference":
            return [
                f"This check proves nothing: the photo is one of the references of {camera}, a "
                "copy of one, or the same scene from the same spot.",
                f"It lines up with the reference {examination.reference}, so it would agree with "
                "the fingerprint whichever camera took it.",
                "Enroll the camera from photos of other scenes, and check again.",
            ]
        case "shared_pattern":
            return _shared(attempt, unknown)
        case "fingerprint_absent":
            return [
                f"This photo was not taken with {camera}: the file is a camera original, and "
                "lacks the fingerprint that it would have shown.",
                scores,
                "A genuine photo is modelled to score this low less than once in "
                f"{1 / FALSE_ACCUSATION:,.0f} checks.",
            ]
        case "other_model":
            return [
                f"This photo was not taken with {camera}: the file is an original from another "
                "model, and does not show the fingerprint.",
                f"Its metadata names “{shot.model}”, and the references name "
                f"“{attempt.sensor.profile.model}”.",
                f"It scores {score}, and a match needs {threshold}.",
            ]
        case "should_have_shown":
            return [
                f"{unknown}: the fingerprint should have shown in an ordinary copy like this, "
                "and did not, but only an original can rule a camera out.",
                scores,
                *edited,
                "Straightening, lens correction, filters or another lens also hide a fingerprint.",
                ASK,
            ]
        case "other_mode":
            return [
                f"{unknown}: it was shot with a lens, zoom, mode or resolution that the "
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
                scores,
                ASK if examination.edited else "More references would settle it.",
            ]
    if not attempt.sensor.profile.typical_score:
        return [
            f"{unknown}: no fingerprint shows, but the references cannot say whether one should.",
            "Enroll the camera from photos of several different scenes.",
        ]
    if examination.edited:
        headline = f"{unknown}: this copy is too degraded for the fingerprint to show reliably."
        return [headline, scores, *edited, ASK]
    return [
        f"{unknown}: the fingerprint is too faint to show reliably in a photo like this.",
        scores,
        "Add references of something bright and smooth, and check again.",
    ]


def counted(roc: Roc | None, score: float, *, high: bool) -> str:
    if roc is None:
        return "No measured rate applies: the camera has no trials that fit this file."
    if high:
        rate = roc.other.above(score)
        real = roc.other.kind == "other"
        trials = "other-camera trials" if real else "surrogate trials (a misaligned fingerprint)"
    else:
        rate, trials = roc.genuine.at_or_below(score), "genuine trials"
    return (
        f"At enrollment, {rate.count} of {rate.trials} {trials} scored this "
        f"{'high' if high else 'low'} ({roc.condition}); with only {rate.photos} photos, "
        f"the true share could be up to {rate.high:.0%}."
    )

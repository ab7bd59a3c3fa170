"""What enrollment tells its user about the references that it kept."""

from sourceprint.camera.enroll.selection import Group
from sourceprint.camera.explain.wording import SETTLE, SHARING, UNTESTED
from sourceprint.camera.fingerprint.kinship import Kin
from sourceprint.camera.fingerprint.model import Profile

_SHOOT = (
    "To improve it, add 10 to 20 photos of something bright and smooth, such as an overcast sky "
    "or a pale wall out of focus, with no zoom, night or portrait mode, as the camera saved them."
)
_FILM = "To improve it, add clips of something bright and smooth, filmed with no stabilisation."
# The least typical score for each grade, and what such a fingerprint can do.
_GRADES = (
    (60, "strong", "it should show in originals and in most shared copies"),
    (15, "fair", "it should show in originals and large crops, and in some shared copies"),
    (0, "weak", "it may miss even originals, and will seldom rule a photo out"),
)


def on_references(group: Group, label: str) -> list[str]:
    """`label` names a further lens, and is empty for the main one."""
    remarks = []
    confirmed = [each for each, agreement in group.agreements.items() if agreement.echoes]
    for each in group.references:
        notes = []
        if each.turn != 1:
            notes.append("its rotation was baked into the pixels, and was undone")
        if views := [other for other in group.same_view[each] if other in group.references]:
            notes.append(f"it is one of a burst of {len(views) + 1} that show the same scene")
        if (agreement := group.agreements.get(each)) and agreement.displaced:
            notes.append("the camera had moved the pattern, and that was undone")
        if each not in confirmed and 2 * len(confirmed) > len(group.references):
            notes.append("it is too faint to confirm as this sensor’s, and counts for little")
        if each.meta.edited and each.meta.kind != "video":
            notes.append(f"it may be an edited copy (it {each.meta.edited})")
        lens = f" for the {label.removesuffix(', ')}" if label else ""
        remarks.append(f"Used {each.name}{lens}{': ' if notes else ''}{'; '.join(notes)}.")
    if 1 < len(group.references) >= 2 * len(confirmed):
        remarks.append(
            "The references are too faint or too alike to be checked one by one, so make sure "
            "that they all come from this camera."
        )
    if not group.originals and group.kind != "video":
        remarks.append(
            "No reference is a camera original, so a missing fingerprint will prove nothing."
        )
    return remarks


def on_sharing(profile: Profile, kin: list[Kin], label: str) -> list[str]:
    """What other units may share with it, and so what a match will be able to claim."""
    subject = f"The {label.removesuffix(', ')}’s references" if label else "The references"
    sharing, remarks = [each.overlap for each in kin if each.relation == "sharing"], []
    if profile.repeats:
        remarks.append(
            f"{subject} hold a repeating pattern, which comes from the model’s software. It is "
            "discounted from every score."
        )
    if sharing:
        remarks.append(
            f"{subject} share about {min(max(sharing), 1):.0%} of their pattern with those of "
            "another camera. That is cancelled from every match, though not from the trials."
        )
    elif any(each.is_second_unit for each in kin):
        remarks.append(f"{subject} were told apart from those of another unit of the model.")
    elif profile.known_sharing:
        remarks.append(f"{SHARING.format(profile.known_sharing)} {SETTLE}")
    elif not profile.is_known_distinct:
        remarks.append(f"{UNTESTED} {SETTLE}")
    return remarks


def on_strength(profile: Profile, label: str, *, measurable: bool) -> list[str]:
    subject = f"The {label.removesuffix(', ')}’s fingerprint" if label else "The fingerprint"
    if not measurable:
        advice = _FILM if profile.kind == "video" else _SHOOT
        return [
            f"{subject} can match, and never rules the camera out: its own error rates were not "
            f"measured, which takes five photos or more. {advice}"
        ]
    if not profile.typical_score:
        return [f"{subject} could not be measured, as the references show one scene. {_SHOOT}"]
    score = profile.typical_score
    _, grade, outlook = next(each for each in _GRADES if score >= each[0])
    remark = (
        f"{subject} is {grade}: a held-out reference scores about {score:.0f}, where a match "
        f"needs about 5, so {outlook}."
    )
    return [remark if grade == "strong" else f"{remark} {_SHOOT}"]

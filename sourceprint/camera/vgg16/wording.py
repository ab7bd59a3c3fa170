"""The sentences of a network's finding, and of its card. A finding's first can be quoted alone."""

from collections import Counter
from collections.abc import Sequence

from sourceprint.camera.explain.wording import ASK, SAME_SENSOR_ONLY, called, counted
from sourceprint.camera.vgg16.model import NetworkCamera
from sourceprint.camera.vgg16.photos import SHARES, Photo
from sourceprint.core.calibration import Roc
from sourceprint.core.findings import Basis, decimals
from sourceprint.media.metadata import Metadata

_FINGERPRINT = "The sensor fingerprint is the stronger test: check the photo by that method too."


def reasons(
    camera: NetworkCamera,
    basis: Basis,
    meta: Metadata,
    score: float,
    roc: Roc | None,
    fault: str | None,
) -> tuple[str, ...]:
    """`fault` names the reference that the file copies, or ends the sentence "the file ..."."""
    name, count = called(camera.card), camera.details.recipe.patches
    unsure = f"We cannot tell whether {name} took this photo"
    scored = (
        f"It scores {score:z.{decimals(score, camera.match_above)}f}"
        f"{f', the lowest of its {count} patches' if count > 1 else ' on its central patch'}: "
        "above 0, a patch is more like the references than like the other cameras in training."
    )
    match basis:
        case "is_reference":
            return (
                f"This photo proves nothing about {name}: it is the reference “{fault}”, or a "
                "copy of it.",
            )
        case "not_an_original":
            return (
                f"{unsure}: the file {fault}, and the network was not tried on such files.",
                scored,
                "Resizing or saving again changes that score, so no measured rate applies.",
                ASK,
            )
        case "shared_pattern":
            return (
                f"{unsure}: its patches agree with the references through a pattern that other "
                "units of the model may share.",
                scored,
                _FINGERPRINT,
            )
        case "told_from_twins":
            return (
                f"This photo matches {name}, by a network that tells its photos from those of "
                "another unit of the same model.",
                scored,
                counted(roc, score, high=True),
                "Its patches also carry the sensor pattern of the references.",
                SAME_SENSOR_ONLY,
            )
        case "unlike_and_other_model":
            return (
                f"This photo does not match {name}: the network finds it unlike the references, "
                f"and the file names another model, “{meta.model}”.",
                scored,
                counted(roc, score, high=False),
            )
        case "like_the_references":
            return (
                f"{unsure}: it looks like the references, as a photo from any camera of that "
                "model might.",
                scored,
                counted(roc, score, high=True),
                _on_matches(camera),
                _FINGERPRINT,
            )
    other_model = meta.names_another_model_than(camera.details.model)
    return (
        f"{unsure}: it looks unlike the references, as a new scene or setting also can.",
        scored,
        counted(roc, score, high=False),
        *([f"Its metadata names another model, “{meta.model}”."] if other_model else []),
        _on_mismatches(camera),
        _FINGERPRINT,
    )


def training(
    camera: NetworkCamera, own: Sequence[Photo], foreign: Sequence[Photo], epoch: int
) -> list[str]:
    def shares(photos: Sequence[Photo]) -> str:
        parts = Counter(each.part for each in photos)
        return ":".join(str(parts[part]) for part in SHARES)

    lines = [
        f"Split for training, validation and test: references {shares(own)}, others "
        f"{shares(foreign)}. Epoch {epoch} of {camera.details.recipe.epochs} validated best."
    ]
    if copies := len([*own, *foreign]) - len({each.exposure for each in [*own, *foreign]}):
        lines.append(f"Copies of another photo, kept on its side of the split: {copies}.")
    for side, photos in (("references", own), ("others", foreign)):
        if edited := sum(bool(each.file.meta.edited) for each in photos):
            lines.append(
                f"Of the {side}, {edited} are edited or have no camera metadata. The network may "
                "have learnt that in place of the camera, and its rates would then flatter it."
            )
    for roc, whom in ((camera.roc, "all others"), (camera.twin_roc, "units of the same model")):
        if roc:
            lines.append(
                f"Against {whom}, the AUC is {roc.auc:.2f}, from {roc.genuine.photos} genuine and "
                f"{roc.other.photos} other test photos."
            )
    return [*lines, _on_matches(camera), _on_mismatches(camera)]


def _on_matches(camera: NetworkCamera) -> str:
    if camera.match_above is not None:
        return (
            f"A match needs a score above {camera.match_above:.1f}, a file with the size and "
            "layout of the references, and their sensor pattern in its patches."
        )
    if camera.twin_roc:
        return (
            "This model cannot give a match: its test photos from another unit of the same model "
            f"({camera.twin_roc.other.photos}) are too few, or score too close to this camera’s."
        )
    return "This model cannot give a match: it was tested on no other unit of the same model."


def _on_mismatches(camera: NetworkCamera) -> str:
    if camera.mismatch_below is None:
        return (
            "This model cannot give a mismatch: its genuine test photos are too few, or score too "
            "close to other cameras’."
        )
    return (
        f"A mismatch needs a score below {camera.mismatch_below:.1f}, and an original that names "
        "another model."
    )

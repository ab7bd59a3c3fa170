"""From a camera's photos and other cameras' to a network with measured error rates."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.enroll.references import Reference, commonest_model
from sourceprint.camera.enroll.selection import Selection
from sourceprint.camera.fingerprint.kinship import Others, relate
from sourceprint.camera.residual.denoising import Noise
from sourceprint.camera.vgg16 import fitting, weights, wording
from sourceprint.camera.vgg16.details import (
    ALL_OTHERS,
    FEWEST,
    TWINS,
    Details,
    Recipe,
    SensorDetails,
)
from sourceprint.camera.vgg16.fitting import Features, Fitted
from sourceprint.camera.vgg16.model import NetworkCamera
from sourceprint.camera.vgg16.network import photo_score
from sourceprint.camera.vgg16.patch_fingerprint import PatchFingerprint
from sourceprint.camera.vgg16.photos import Photo, layout, link_duplicates, read_all, split
from sourceprint.core.calibration import Calibration, Trial
from sourceprint.core.errors import BadInputError
from sourceprint.core.models import Card, Source
from sourceprint.core.networks import flattened
from sourceprint.core.progress import Progress, silent
from sourceprint.media.sizes import turned

_OWN = ""  # the references' `Photo.camera`


def enroll(
    name: str,
    paths: Iterable[str | Path],
    *,
    others: Iterable[str | Path],
    recipe: Recipe | None = None,
    weights_in: Path | None = None,
    note: str = "",
    simulated: bool = False,
    progress: Progress = silent,
) -> NetworkCamera:
    """Learn to tell the photos under `paths` from `others`. The result is not yet published.

    Args:
        others: each folder of them counts as one camera for each model that it holds.
        weights_in: the backbone's weights, in place of a download.
    """
    recipe = recipe or Recipe()
    selection = Selection(ExitStack(), progress)
    own, foreign, model = _gather(selection, paths, others, progress)
    for side in (own, foreign):
        split(side, recipe.seed)
    photos = own + foreign
    outputs = _outputs(photos) if recipe.open_set else {_OWN: 0}
    features = Features(weights_in, paper=recipe.paper, count=recipe.patches)
    features.prepare(photos, progress)
    learnt = [each for each in photos if not recipe.open_set or each.camera in outputs]
    fitted = fitting.fit(learnt, outputs, features, recipe, progress)
    details = Details(
        recipe=recipe,
        backbone=features.weights,
        outputs=max(len(outputs), 2),
        logarithm=fitted.head.logarithm,
        model=model,
        layouts=tuple(dict.fromkeys(layout(each.file.size, each.file.meta) for each in own)),
        originals=not any(each.file.meta.edited for each in own),
    )
    card = Card(
        name=name,
        method="vgg16",
        simulated=simulated,
        note=note,
        sources=tuple(Source(name=each.file.name, sha256=each.file.sha256) for each in own),
        needs="" if fitted.tuned else weights.needs(features.weights),
        calibration=Calibration.of(_trials(photos, model, fitted)),
        details=details.model_dump(mode="json"),
    )
    arrays: dict[str, NDArray[Any]] = {
        "head": flattened(fitted.head),
        "marks": np.array([each.marks for each in own]),
    }
    arrays |= {"backbone": flattened(fitted.tuned)} if fitted.tuned else {}
    camera = NetworkCamera(card, arrays)
    agreeing = [each.file for each in own]
    if camera.match_above is not None:
        agreeing = _one_sensor(agreeing, selection.remarks, progress)
    sensor, planes = _sensor(agreeing, [each.file for each in foreign], model, recipe.patches)
    arrays |= planes
    details = details.model_copy(update={"sensor": sensor})
    remarks = (*selection.remarks, *wording.training(camera, own, foreign, fitted.epoch))
    update = {"remarks": remarks, "details": details.model_dump(mode="json")}
    return NetworkCamera(card.model_copy(update=update), arrays)


def _one_sensor(
    references: list[Reference], remarks: list[str], progress: Progress
) -> list[Reference]:
    """Those that share a sensor pattern, laid as it lies. Each of the rest gets a remark."""
    with ExitStack() as cleanup:
        main = Selection(cleanup, progress).sensors([each.path for each in references])[0]
    agreeing = {each.sha256 for each in main.references}
    remarks += [
        f"{each.name} lacks the other references’ sensor pattern, and may be another camera’s."
        for each in references
        if each.sha256 not in agreeing
    ]
    return main.references


def _sensor(
    references: list[Reference], others: list[Reference], model: str, count: int
) -> tuple[SensorDetails | None, dict[str, Noise]]:
    """The references' pattern, and that of the model's other units."""
    size = Counter(each.size for each in references).most_common(1)[0][0]
    own = [each for each in references if turned(each.size, each.turn) == size]
    twins = [
        each
        for each in others
        if each.size == size
        and each.meta.names(model)
        and any(each.meta.lens.same_optics(e.meta.lens) for e in own)
    ]
    if len(own) < 2:
        return None, {}
    patch_fingerprint = PatchFingerprint.of(own, count)
    kin = (
        relate(patch_fingerprint.unit(model), PatchFingerprint.of(twins, count).unit(model))
        if len(twins) > 1
        else None
    )
    details = SensorDetails(
        size=size,
        purity=patch_fingerprint.purity,
        repeats=patch_fingerprint.lags,
        twins=Others.of(kin) if kin else None,
    )
    return details, {"grain": patch_fingerprint.pattern} | (
        {"twins": kin.fingerprint.full()} if kin else {}
    )


def _gather(
    selection: Selection,
    paths: Iterable[str | Path],
    others: Iterable[str | Path],
    progress: Progress,
) -> tuple[list[Photo], list[Photo], str]:
    """The references, the others, and the references' camera model."""
    references, outsiders = (selection.unedited(selection.read(s), FEWEST) for s in (paths, others))
    model = commonest_model(references)
    wanted = [(each, _camera_of(each)) for each in outsiders]
    for each in references:
        if each.meta.names_another_model_than(model):
            selection.leave_out(each.name, f"it is from another camera, “{each.meta.model}”.")
        else:
            wanted.append((each, _OWN))
    _require(len(references), len(outsiders), selection)
    photos = read_all(wanted, selection.leave_out, progress)
    link_duplicates(photos)
    own = [each for each in photos if each.camera == _OWN]
    exposures = {each.exposure for each in own}
    foreign = [each for each in photos if each.exposure not in exposures]
    for photo in photos:
        if photo.camera != _OWN and photo.exposure in exposures:
            selection.leave_out(photo.file.name, "it is among the others, yet copies a reference.")
    _require(len(exposures), len({each.exposure for each in foreign}), selection)
    return own, foreign, model


def _camera_of(other: Reference) -> str:
    return f"{Path(other.path).parent}/{other.meta.model}"


def _require(references: int, others: int, selection: Selection) -> None:
    if min(references, others) < FEWEST:
        need = (
            f"The VGG16 method needs at least {FEWEST} different reference photos and {FEWEST} "
            f"from other cameras, and has {references} and {others}."
        )
        raise BadInputError(" ".join([need, *selection.remarks[:10]]))


def _outputs(photos: Sequence[Photo]) -> dict[str, int]:
    """A number for each camera with photos to train on. Any other is a stranger in the test."""
    cameras = sorted({each.camera for each in photos if each.part == "training"})
    return {camera: index for index, camera in enumerate(cameras)}


def _trials(photos: Sequence[Photo], model: str, fitted: Fitted) -> Iterator[Trial]:
    tested = [each for each in photos if each.part == "test"]
    scores = {each: round(float(photo_score(fitted.logits(each))), 2) for each in tested}
    own = [each for each in tested if each.camera == _OWN]
    foreign = [each for each in tested if each.camera != _OWN]
    twins = [
        each for each in foreign if model and each.file.meta.model.casefold() == model.casefold()
    ]
    for condition, chosen in ((ALL_OTHERS, foreign), (TWINS, twins)):
        for each in own + chosen if chosen else []:
            yield Trial(
                photo=each.exposure[:12],
                kind="genuine" if each.camera == _OWN else "other",
                condition=condition,
                score=scores[each],
            )

"""From a camera's photos and other cameras' to a network with measured error rates."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from sourceprint.calibration import Calibration, Trial
from sourceprint.camera.references import Reference, commonest_model
from sourceprint.camera.selection import Selection
from sourceprint.errors import BadInputError
from sourceprint.models import Card, Source
from sourceprint.networks import flattened
from sourceprint.progress import Progress, silent
from sourceprint.vgg import fitting, grain, weights, wording
from sourceprint.vgg.details import ALL_OTHERS, TWINS, Details, Recipe
from sourceprint.vgg.fitting import Features, Fitted
from sourceprint.vgg.model import NetworkCamera
from sourceprint.vgg.network import photo_score
from sourceprint.vgg.photos import Photo, layout, link_duplicates, read_all, split

FEWEST = 8  # references, and others: 5 to train on, 1 to validate and 2 to test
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
        model=model,
        layouts=tuple(dict.fromkeys(layout(each.file.size, each.file.shot) for each in own)),
        originals=not any(each.file.shot.edited for each in own),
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
    arrays = {"head": flattened(fitted.head), "marks": np.array([each.marks for each in own])}
    arrays |= {"backbone": flattened(fitted.tuned)} if fitted.tuned else {}
    camera = NetworkCamera(card, arrays)
    if camera.match_above is not None:
        arrays["grain"], strays = grain.learn([e.file for e in own], recipe.patches, progress)
        selection.remarks += [
            f"{each.name} lacks the other references’ sensor pattern, and may be another camera’s."
            for each in strays
        ]
    remarks = (*selection.remarks, *wording.training(camera, own, foreign, fitted.epoch))
    return NetworkCamera(card.model_copy(update={"remarks": remarks}), arrays)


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
        if each.shot.names_another_model_than(model):
            selection.leave_out(each.name, f"it is from another camera, “{each.shot.model}”.")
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
    return f"{Path(other.path).parent}/{other.shot.model}"


def _require(references: int, others: int, selection: Selection) -> None:
    if min(references, others) < FEWEST:
        need = (
            f"The VGG16 method needs at least {FEWEST} different reference photos and {FEWEST} "
            f"from other cameras (--others), and has {references} and {others}."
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
        each for each in foreign if model and each.file.shot.model.casefold() == model.casefold()
    ]
    for condition, chosen in ((ALL_OTHERS, foreign), (TWINS, twins)):
        for each in own + chosen if chosen else []:
            yield Trial(
                photo=each.exposure[:12],
                kind="genuine" if each.camera == _OWN else "other",
                condition=condition,
                score=scores[each],
            )

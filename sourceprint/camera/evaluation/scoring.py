"""Scoring a study's pairings by either method. Nothing is published."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.enroll.selection import LEFT_OUT, MOST_REFERENCES
from sourceprint.camera.evaluation.study import Pairing, Study, thinned
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.verification import verify
from sourceprint.camera.vgg16.details import Recipe
from sourceprint.camera.vgg16.photos import SHARES, Photo, link_duplicates, read_all, split
from sourceprint.core import parallel
from sourceprint.core.errors import BadInputError
from sourceprint.core.progress import Progress, silent
from sourceprint.media.pictures import Picture

if TYPE_CHECKING:
    from sourceprint.camera.vgg16.fitting import Features

Scores = Sequence[float | None]  # one for each pairing; None where it could not be tried

_FEWEST_EXPOSURES = 3  # two to train on, and one to validate


def by_fingerprint(study: Study, progress: Progress = silent) -> Scores:
    def attempt(camera: Camera, pairing: Pairing) -> float | None:
        try:
            return verify(camera, Picture.read(pairing.path)).score
        except BadInputError as error:
            study.leave_out(pairing.path, str(error))
            return None

    scores: dict[Pairing, float | None] = {}
    asked = _by_camera(study)
    for done, (name, pairings) in enumerate(asked.items(), start=1):
        try:
            camera = enroll(name, [each.path for each in study.readable(_references(study, name))])
        except BadInputError as error:
            study.leave_out(f"the camera {name}", str(error))
        else:
            study.faults |= {
                f"{name}: {r}": None for r in camera.card.remarks if r.startswith(LEFT_OUT)
            }
            found = parallel.in_order(partial(attempt, camera), pairings, parallel.cores())
            scores |= zip(pairings, found, strict=True)
        progress("Evaluating cameras", done, len(asked))
    return [scores.get(each) for each in study.pairings]


def by_network(
    study: Study,
    recipes: Sequence[Recipe],
    features: Features,
    progress: Progress = silent,
) -> Iterator[Scores]:
    """Scores under each recipe. All share one seed, and `features` must suit them all.

    A camera's others are the references of the rest. The open-set variant trains one model on all.
    """
    from sourceprint.camera.vgg16 import fitting
    from sourceprint.camera.vgg16.network import photo_score

    cameras = _training_sets(study, recipes[0].seed, progress)
    if not cameras:
        yield from ([None] * len(study.pairings) for _ in recipes)
        return
    paths = dict.fromkeys(each.path for each in study.pairings if each.camera in cameras)
    read = read_all([(each, "") for each in study.readable(paths)], study.leave_out, progress)
    probes = {each.file.path: each for each in read}
    for probe in read:
        probe.part = "test"
    everyone = [photo for photos in cameras.values() for photo in photos]
    features.prepare(everyone + read, progress)
    asked = {name: each for name, each in _by_camera(study).items() if name in cameras}
    for recipe in recipes:
        outputs = {name: index for index, name in enumerate(cameras)} if recipe.open_set else {}
        fitted = fitting.fit(everyone, outputs, features, recipe, progress) if outputs else None
        scores = {}
        for done, (name, pairings) in enumerate(asked.items(), start=1):
            model = fitted or fitting.fit(
                _one_against_rest(name, cameras), {name: 0}, features, recipe
            )
            for each in pairings:
                if photo := probes.get(each.path):
                    scores[each] = float(photo_score(model.logits(photo), outputs.get(name, 0)))
            progress(f"Evaluating cameras, {recipe.patches}-patch", done, len(asked))
        yield [scores.get(each) for each in study.pairings]


def _by_camera(study: Study) -> dict[str, list[Pairing]]:
    asked = defaultdict(list)
    for each in study.pairings:
        asked[each.camera].append(each)
    for name in asked.keys() - study.references.keys():
        study.leave_out(f"the camera {name}", "the training table does not list it.")
    return {name: pairings for name, pairings in asked.items() if name in study.references}


def _references(study: Study, name: str) -> list[str]:
    paths = study.references[name]
    chosen = thinned(paths, MOST_REFERENCES)
    if spare := len(paths) - len(chosen):
        study.leave_out(f"{spare} references of {name}", f"{len(chosen)} are enough.")
    return chosen


def _training_sets(study: Study, seed: int, progress: Progress) -> dict[str, list[Photo]]:
    """Each usable camera's references, split 64:16. The study's probes are the test part."""
    cameras = {}
    for name in study.references:
        files = [(each, name) for each in study.readable(_references(study, name))]
        photos = read_all(files, study.leave_out, progress)
        link_duplicates(photos)
        if len({each.exposure for each in photos}) < _FEWEST_EXPOSURES:
            why = f"it has under {_FEWEST_EXPOSURES} different, usable references."
            study.leave_out(f"the camera {name}", why)
        else:
            split(photos, seed, {part: SHARES[part] for part in ("training", "validation")})
            cameras[name] = photos
    if len(cameras) == 1:
        study.leave_out(f"the camera {cameras.popitem()[0]}", "a network needs other cameras too.")
    return cameras


def _one_against_rest(name: str, cameras: dict[str, list[Photo]]) -> list[Photo]:
    rest = [photo for other, photos in cameras.items() if other != name for photo in photos]
    parts = ([each for each in rest if each.part == part] for part in ("training", "validation"))
    return cameras[name] + [each for part in parts for each in thinned(part, MOST_REFERENCES)]

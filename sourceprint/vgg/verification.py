"""Did this camera take this photo? What a network's score can and cannot say."""

import cv2
import numpy as np

from sourceprint.calibration import decide
from sourceprint.camera import makers, pipelines
from sourceprint.camera import wording as camera_wording
from sourceprint.camera.geometry import size_of
from sourceprint.camera.metadata import Shot
from sourceprint.camera.probe import Probe
from sourceprint.camera.residual import Noise
from sourceprint.camera.subject import Subject
from sourceprint.findings import Basis, Finding, Patch
from sourceprint.images import Grey, Picture
from sourceprint.vgg import grain, patches, wording
from sourceprint.vgg.details import Details
from sourceprint.vgg.model import NetworkCamera
from sourceprint.vgg.photos import layout, marks_of, same_exposure

_DECIDED = 1  # log odds beyond which a patch is coloured


def verify(camera: NetworkCamera, picture: Picture, *, deadline: float | None = None) -> Finding:
    """The verdict, with its reasons, rates and heatmap. It is too quick to need the `deadline`.

    Raises:
        BadInputError: the picture cannot be decoded.
    """
    details, shot, pixels = camera.details, Shot.of(picture), picture.stored_rgb()
    luma = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    if min(picture.size) < patches.SIDE or Probe(luma).is_blank:
        return Finding.blank(
            camera.card.provenance(picture.sha256), picture.size, camera_wording.blank(camera.card)
        )
    count = details.recipe.patches
    scores = [round(each, 2) for each in camera.scores(patches.cut(pixels, count))]
    score = min(scores)
    other_model = shot.names_another_model_than(details.model)
    edited = _unlike_the_trials(details, shot, picture.size)
    if other_model and not edited:  # a name alone is easily changed
        encoders = [shot.encoder] if any(e.endswith(shot.encoder) for e in details.layouts) else []
        edited = Subject(picture, luma).sign_of_editing(encoders)
    # Apps name one phone in several ways, so at its size only a name of the same style counts.
    same_size = any(
        each.startswith(layout(picture.size, shot).split()[0]) for each in details.layouts
    )
    alias = same_size and not makers.other_of_family(shot.model, details.model)
    reference = _reference(camera, picture.sha256, marks_of(luma))
    verdict = decide(
        score,
        match_above=camera.match_above if not (edited or other_model) else None,
        # A new scene can lower a genuine photo's score, so the file must bear the network out.
        mismatch_below=camera.mismatch_below if other_model and not (edited or alias) else None,
    )
    pattern = _pattern(camera, luma) if verdict == "match" else None
    if pattern in ("absent", "shared"):
        verdict = "inconclusive"
    basis: Basis
    if reference:
        verdict, basis = "inconclusive", "is_reference"
    elif pattern == "shared":
        basis = "shared_pattern"
    elif edited:
        basis = "not_an_original"
    elif verdict == "inconclusive":
        basis = "like_the_references" if score > 0 else "unlike_the_references"
    else:
        basis = "told_from_twins" if verdict == "match" else "unlike_and_other_model"
    measured = basis not in ("is_reference", "not_an_original")
    roc = camera.roc_for(same_model=not other_model) if measured else None
    return Finding(
        **dict(camera.card.provenance(picture.sha256)),
        verdict=verdict,
        basis=basis,
        reasons=wording.reasons(camera, basis, shot, score, roc, reference or edited),
        score=score,
        expected_score=round(float(np.median(camera.roc.genuine.scores)), 2) if camera.roc else 0,
        threshold=camera.match_above,
        roc=roc,
        scope="device" if verdict == "match" else None,
        size=picture.size,
        patches=tuple(
            Patch(
                **dict(box),
                score=each,
                reading="unclear" if abs(each) < _DECIDED else "present" if each > 0 else "absent",
            )
            for box, each in zip(patches.boxes(picture, count), scores, strict=True)
        ),
    )


def _pattern(camera: NetworkCamera, luma: Grey) -> str:
    """What the patches show of the sensor's pattern. One known to be shared needs a twin's."""
    found = grain.reading(luma, camera.grain, camera.twins)
    known = pipelines.known_sharing(
        camera.details.model, size_of(luma), resized=not camera.details.originals
    )
    tried = camera.twins and camera.twins.is_second_unit
    return "shared" if found == "own" and known and not tried else found


def _unlike_the_trials(details: Details, shot: Shot, size: tuple[int, int]) -> str | None:
    """Why the network was not tried on such a file, as the end of "the file ..."."""
    if shot.names_another_model_than(details.model) or (shot.edited and details.originals):
        return shot.edited
    if layout(size, shot) not in details.layouts:
        return "is not the size of the references, or was saved in another way"
    return None


def _reference(camera: NetworkCamera, sha256: str, marks: Noise) -> str | None:
    """The reference that the probe is, or copies."""
    copies = same_exposure(marks[None], camera.marks)[0]
    sources = zip(camera.card.sources, copies, strict=True)
    return next((each.name for each, same in sources if same or each.sha256 == sha256), None)

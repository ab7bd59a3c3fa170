"""Did this camera take this photo? What a network's score can and cannot say."""

import cv2
import numpy as np

from sourceprint.camera.decide import other_make
from sourceprint.camera.explain import wording as camera_wording
from sourceprint.camera.fingerprint import known_models
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.residual.denoising import Noise
from sourceprint.camera.residual.probe import Probe
from sourceprint.camera.vgg16 import patch_fingerprint, patches, wording
from sourceprint.camera.vgg16.details import Details
from sourceprint.camera.vgg16.model import NetworkCamera
from sourceprint.camera.vgg16.photos import layout, marks_of, same_exposure
from sourceprint.core.calibration import decide
from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import UNRATED, Basis, Box, Finding, Patch
from sourceprint.media.metadata import Metadata
from sourceprint.media.pictures import Grey, Picture
from sourceprint.media.sizes import size_of

_DECIDED = 1  # log odds beyond which a patch is coloured


def verify(
    camera: NetworkCamera, picture: Picture, *, region: Box | None = None, **_: object
) -> Finding:
    """The verdict, with its reasons, rates and heatmap. It is too quick to need a deadline.

    Raises:
        BadInputError: the picture cannot be decoded.
    """
    if region:
        raise BadInputError("Only the fingerprint method can check a region.")
    details, meta, pixels = camera.details, Metadata.of(picture), picture.stored_rgb()
    luma = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    if min(picture.size) < patches.SIDE or Probe(luma).is_blank:
        return Finding.blank(
            camera.card.stamp(picture.sha256), picture.size, camera_wording.blank(camera.card)
        )
    count = details.recipe.patches
    scores = [round(each, 2) for each in camera.scores(patches.cut(pixels, count))]
    score = min(scores)
    other_model = meta.names_another_model_than(details.model)
    edited = _unlike_the_trials(details, meta, picture.size)
    if other_model and not edited:  # a name alone is easily changed
        encoders = [meta.encoder] if any(e.endswith(meta.encoder) for e in details.layouts) else []
        edited = DecodedPhoto(picture, Probe(luma)).sign_of_editing(encoders)
    # Apps name one phone in several ways, so at its size only a name of the same style counts.
    same_size = any(
        each.startswith(layout(picture.size, meta).split()[0]) for each in details.layouts
    )
    alias = same_size and not other_make.other_of_family(meta.model, details.model)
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
    roc = camera.roc_for(same_model=not other_model) if basis not in UNRATED else None
    return Finding(
        **dict(camera.card.stamp(picture.sha256)),
        verdict=verdict,
        basis=basis,
        reasons=wording.reasons(camera, basis, meta, score, roc, reference or edited),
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
    found = patch_fingerprint.reading(luma, camera.patch_fingerprint, camera.twins)
    known = known_models.known_sharing(
        camera.details.model, size_of(luma), resized=not camera.details.originals
    )
    tried = camera.twins and camera.twins.is_second_unit
    return "shared" if found == "own" and known and not tried else found


def _unlike_the_trials(details: Details, meta: Metadata, size: tuple[int, int]) -> str | None:
    """Why the network was not tried on such a file, as the end of "the file ..."."""
    if meta.names_another_model_than(details.model) or (meta.edited and details.originals):
        return meta.edited
    if layout(size, meta) not in details.layouts:
        return "is not the size of the references, or was saved in another way"
    return None


def _reference(camera: NetworkCamera, sha256: str, marks: Noise) -> str | None:
    """The reference that the probe is, or copies."""
    copies = same_exposure(marks[None], camera.marks)[0]
    sources = zip(camera.card.sources, copies, strict=True)
    return next((each.name for each, same in sources if same or each.sha256 == sha256), None)

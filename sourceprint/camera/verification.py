"""Did this camera take this photo?"""

from sourceprint.camera.decide.examination import Examiner
from sourceprint.camera.explain import wording
from sourceprint.camera.explain.finding import finding
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.core.findings import Finding
from sourceprint.media.pictures import Picture


def verify(camera: Camera, picture: Picture, *, deadline: float | None = None) -> Finding:
    """The verdict, with its reasons, rates and heatmap.

    Args:
        deadline: a `time.monotonic()` value. A search that it cuts short is inconclusive.

    Raises:
        BadInputError: the picture cannot be decoded.
    """
    return verify_decoded(camera, DecodedPhoto(picture), deadline=deadline)


def verify_decoded(
    camera: Camera, photo: DecodedPhoto, *, deadline: float | None = None
) -> Finding:
    picture = photo.picture
    if photo.probe.is_blank:
        source = camera.card.stamp(picture.sha256)
        return Finding.blank(source, picture.size, wording.blank(camera.card))
    examiner = Examiner(deadline=deadline)
    return finding(examiner.further(examiner.first_look(camera, photo)))

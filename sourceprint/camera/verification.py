"""Did this camera take this photo, or film this clip?"""

from sourceprint.camera.decide.clips import examine as examine_clip
from sourceprint.camera.decide.examination import Examiner
from sourceprint.camera.explain import wording
from sourceprint.camera.explain.clips import finding as clip_finding
from sourceprint.camera.explain.finding import finding
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.residual.probe import SMALLEST
from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import Box, Finding
from sourceprint.core.progress import Progress, silent
from sourceprint.media.pictures import Picture
from sourceprint.media.video import Clip


def verify(
    camera: Camera,
    picture: Picture,
    *,
    region: Box | None = None,
    deadline: float | None = None,
    progress: Progress = silent,
) -> Finding:
    """The verdict, with its reasons, rates and heatmap.

    Args:
        region: the only part of the picture to look at.
        deadline: a `time.monotonic()` value. A search that it cuts short is inconclusive.

    Raises:
        BadInputError: the picture cannot be decoded, or the region misses it.
    """
    examiner = Examiner(deadline=deadline, progress=progress)
    if isinstance(picture, Clip):
        if region:
            raise BadInputError("A region can be chosen in a photo, and not in a video.")
        return _verify_clip(camera, picture, examiner)
    return verify_decoded(camera, DecodedPhoto(picture, region=region), examiner)


def _verify_clip(camera: Camera, clip: Clip, examiner: Examiner) -> Finding:
    if min(clip.working_size) < SMALLEST:
        return Finding.blank(camera.card.stamp(clip.sha256), clip.size, wording.blank(camera.card))
    return clip_finding(examine_clip(camera, clip, examiner), clip)


def verify_decoded(camera: Camera, photo: DecodedPhoto, examiner: Examiner) -> Finding:
    picture = photo.picture
    if photo.probe.is_blank:
        source = camera.card.stamp(picture.sha256)
        return Finding.blank(source, picture.size, wording.blank(camera.card))
    return finding(examiner.further(examiner.first_look(camera, photo)))

"""The photos that a network learns from, and their 64:16:20 split."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from sourceprint.camera.enroll.references import Reference, in_parallel
from sourceprint.camera.fingerprint import same_scene
from sourceprint.camera.residual.denoising import Noise
from sourceprint.camera.residual.probe import Probe
from sourceprint.core.errors import BadInputError
from sourceprint.core.progress import Progress
from sourceprint.media.metadata import Metadata
from sourceprint.media.orientation import MIRRORS, TURNS, orient
from sourceprint.media.pictures import Grey, Picture

Part = Literal["training", "validation", "test"]
SHARES: dict[Part, float] = {"training": 0.64, "validation": 0.16, "test": 0.2}

_SQUARE = 768  # pixels a side at which photos are compared, whatever their size and shape
_SAME_EXPOSURE = 0.45  # marks that agree less those that differ, as a share


@dataclass(eq=False)
class Photo:
    """One file of a training set.

    Attributes:
        camera: tells the photos of one camera from another's.
        exposure: shared with its duplicates, which are kept on one side of the split.
    """

    file: Reference
    camera: str
    marks: Noise
    exposure: str
    part: Part = "training"

    def pixels(self) -> NDArray[np.uint8]:
        return Picture.read(self.file.path).stored_rgb()


def read_all(
    files: Sequence[tuple[Reference, str]],
    leave_out: Callable[[str, str], None],
    progress: Progress,
) -> list[Photo]:
    """A photo for each file and its camera. `leave_out` gets the name and fault of any other."""

    def read(item: tuple[Reference, str]) -> Photo | str:
        file, camera = item
        try:
            luma = file.luma()
        except BadInputError as error:
            return str(error)
        return (
            "it is blank."
            if Probe(luma).is_blank
            else Photo(file, camera, marks_of(luma), file.sha256)
        )

    photos = []
    largest = max((file.size for file, _ in files), key=math.prod, default=(1, 1))
    for done, outcome in enumerate(in_parallel(read, files, largest)):
        if isinstance(outcome, str):
            leave_out(files[done][0].name, outcome)
        else:
            photos.append(outcome)
        progress("Reading photos", done + 1, len(files))
    return photos


def layout(size: tuple[int, int], meta: Metadata) -> str:
    """What a file shares with others that came straight from the same camera."""
    return f"{max(size)}x{min(size)} {meta.encoder}"


def marks_of(luma: Grey) -> Noise:
    """What recognises a copy of a picture. No picture can be made from it."""
    square = cv2.resize(luma, (_SQUARE, _SQUARE), interpolation=cv2.INTER_AREA)
    return same_scene.marks(same_scene.View.of(np.asarray(square, np.uint8)).details())


def same_exposure(first: Noise, second: Noise) -> NDArray[np.bool_]:
    """Which rows of marks come from copies of one photo, resized, turned or saved again."""
    side = round(first.shape[1] ** 0.5)
    grids, known = first.T.reshape(side, side, -1), second.astype(np.float32)
    agreements = (known @ orient(grids, way).reshape(side * side, -1) for way in TURNS + MIRRORS)
    return np.asarray(_SAME_EXPOSURE * side * side < np.maximum.reduce(list(agreements)).T)


def link_duplicates(photos: Sequence[Photo]) -> None:
    if not photos:
        return
    marks = np.array([each.marks for each in photos])
    _, groups = connected_components(same_exposure(marks, marks), directed=False)
    names: dict[int, str] = {}
    for group, photo in sorted(zip(groups, photos, strict=True), key=lambda x: x[1].exposure):
        photo.exposure = names.setdefault(int(group), photo.exposure)


def split(photos: Sequence[Photo], seed: int, shares: dict[Part, float] = SHARES) -> None:
    """Give each exposure to the part that is furthest behind its share.

    Cameras are dealt one after another, so each is spread over the parts. File names play no role.
    """
    cameras = {each.exposure: each.camera for each in photos}
    order = sorted(cameras)
    np.random.default_rng(seed).shuffle(order)
    dealt = dict.fromkeys(shares, 0)
    parts = {}
    for count, exposure in enumerate(sorted(order, key=cameras.__getitem__), start=1):
        due = count / sum(shares.values())
        parts[exposure] = max(shares, key=lambda part: shares[part] * due - dealt[part])
        dealt[parts[exposure]] += 1
    for photo in photos:
        photo.part = parts[photo.exposure]

"""Whether the small copy that a camera embeds still shows the picture as it is now."""

import io
import math
from contextlib import suppress

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from sourceprint.media.pictures import DAMAGE, Grey, Picture
from sourceprint.media.raw import RawFile
from sourceprint.media.sizes import Size, scaled, size_of

Plane = NDArray[np.float32]

DISAGREES = "does not line up with its own thumbnail"
_LONGEST = 160  # pixels at which the two are compared
_LARGEST = 4_000_000  # pixels; no camera embeds more
_SHIFT = 3  # pixels of the thumbnail
_MOST_TURN = math.radians(0.4)


def agrees(picture: Picture, luma: Grey | None = None) -> bool | None:
    """None when the file has no thumbnail that can be read. `luma` saves decoding it again."""
    # A camera develops a raw file's thumbnail in its own way, and bends it for its lens.
    if isinstance(picture.header, RawFile) or (image := embedded(picture)) is None:
        return None
    luma = picture.stored_luma(4 * _LONGEST) if luma is None else luma
    size = scaled(size_of(luma), _LONGEST)
    if min(size) < 32:
        return None
    step = max(min(luma.shape) // 600, 1)
    small = _resized(luma[::step, ::step], size)
    return any(_lines_up(small, each) for each in _framings(np.asarray(image.convert("L")), size))


def embedded(picture: Picture) -> Image.Image | None:
    """As stored, before the picture's orientation tag."""
    with suppress(*DAMAGE):
        image = Image.open(io.BytesIO(_bytes(picture)), formats=["JPEG"])
        image.draft("RGB", (4 * _LONGEST,) * 2)
        if min(image.size) >= 32 and math.prod(image.size) <= _LARGEST:
            return image.convert("RGB")
    return None


def _bytes(picture: Picture) -> bytes:
    if isinstance(picture.header, RawFile):
        return picture.header.embedded
    tags = picture.exif.get_ifd(ExifTags.IFD.IFD1)
    start, length = tags[ExifTags.Base.JpegIFOffset], tags[ExifTags.Base.JpegIFByteCount]
    return bytes(picture.header.info["exif"].removeprefix(b"Exif\0\0")[start : start + length])


def _framings(embedded: Grey, size: Size) -> list[Plane]:
    """Cameras stretch a picture to the thumbnail's shape, or put black bars beside it."""
    width, height = size_of(embedded)
    fit = min(width / size[0], height / size[1])
    left, top = round((width - size[0] * fit) / 2), round((height - size[1] * fit) / 2)
    inside = embedded[top : height - top, left : width - left]
    return [_resized(each, size) for each in (embedded, inside)]


def _resized(luma: Grey, size: Size) -> Plane:
    small = cv2.resize(luma.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(small, (0, 0), 2)[5:-5, 5:-5], np.float32)


def _lines_up(picture: Plane, thumbnail: Plane) -> bool:
    """Cameras frame a thumbnail a pixel or two off, so a slight shift or stretch is allowed."""
    thumbnail = thumbnail[_SHIFT:-_SHIFT, _SHIFT:-_SHIFT]
    *_, (left, top) = cv2.minMaxLoc(cv2.matchTemplate(picture, thumbnail, cv2.TM_CCOEFF_NORMED))
    picture = picture[top : top + len(thumbnail), left : left + thumbnail.shape[1]]
    down, across = np.gradient(picture)
    y, x = np.indices(picture.shape) - np.reshape(picture.shape, (2, 1, 1)) / 2
    causes = [x * down - y * across, x * across, y * down, across, down, picture, 1 + 0 * x]
    design, change = np.reshape(causes, (len(causes), -1)).T, (thumbnail - picture).ravel()
    fit = np.linalg.lstsq(design, change)[0]
    rest = np.std(change - design @ fit)
    doubt = rest / (np.linalg.norm(design[:, 0]) + 1e-6)
    return bool(rest < 0.25 * thumbnail.std() + 1 and abs(fit[0]) < _MOST_TURN + 15 * doubt)

"""Turning a file's bytes into pixels."""

import hashlib
import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.media import files, jpeg, raw
from sourceprint.media.orientation import compose, inverse, orient, swaps_axes

MAX_PIXELS = 300_000_000  # phones reach 200 MP, and A4 at 1200 dpi is 139 MP
MAX_SIDE = 65_535  # as in JPEG. Each row costs time and memory, however short
_STRIP = 500_000  # pixels

# Pillow knows more, but some of the rest run other programs to decode.
_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "BMP", "GIF", "PPM", "JPEG2000", "JXL")
_HEIF_BOXES = {("irot", 90): 8, ("irot", 180): 3, ("irot", 270): 6, ("imir", 0): 4, ("imir", 1): 2}

# What Pillow and its plug-ins raise for a damaged file.
DAMAGE = (
    ArithmeticError,
    OSError,
    EOFError,
    LookupError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    struct.error,
)

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = None  # `check_pixels` holds the limit
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")  # about sloppy EXIF

Grey = NDArray[np.uint8]


def check_pixels(width: int, height: int) -> None:
    """Refuse a picture past the limit, before it is decoded."""
    if width * height > MAX_PIXELS:
        raise TooLargeError(
            f"The picture is {width:,} × {height:,} pixels, over the limit of "
            f"{MAX_PIXELS // 10**6} megapixels."
        )
    if max(width, height) > MAX_SIDE:
        raise TooLargeError(
            f"The picture is {max(width, height):,} pixels long, over the limit of {MAX_SIDE:,}."
        )


def is_picture(data: bytes) -> bool:
    """Whether the file starts as a picture does."""
    with suppress(*DAMAGE):
        return Image.open(_Reader(data), formats=_FORMATS) is not None
    return False


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise BadInputError(
            "The file is damaged, or is not a picture in a format that Sourceprint reads "
            "(JPEG, HEIC, PNG, AVIF, WebP, JPEG XL, TIFF, BMP, GIF, raw)."
        ) from error
    except DAMAGE as error:
        raise BadInputError("The picture is cut off or damaged, and cannot be decoded.") from error


class Picture:
    """One picture of a file. The header is checked at once; pixels are decoded on demand.

    `opening` stands in for the file's first bytes, which in a TIFF choose the page.

    Attributes:
        data: the file as it was given, which may be a zip that holds the picture.
        encoded: the picture's own bytes.
        orientation: the tag that turns the stored pixels upright.
        stored_size: `(width, height)` before that tag.
        tags: the main and camera tags of `exif` that can be read, by number.
        header: Pillow's view of the file, for metadata. Its pixels are never loaded.
    """

    def __init__(self, data: bytes, *, opening: bytes = b"") -> None:
        files.check_size(len(data))
        self.data = data
        self.encoded = files.unwrapped(data)
        self._opening = opening
        if files.video_container(self.encoded):
            raise BadInputError(
                "The file is a video, which can only be inspected, or checked against one camera’s "
                "fingerprint."
            )
        with _decoding():
            self.header = self._open()
            check_pixels(*self.header.size)
            if (whole := jpeg.restored(self.encoded, self.header)) is not self.encoded:
                self.encoded = whole
                self.header = self._open()
                check_pixels(*self.header.size)
            self.exif = _exif(self.header)
        self.tags = _readable_tags(self.exif)
        tag = _stated_turn(self.header) or self.tags.get(ExifTags.Base.Orientation)
        self.orientation = next((each for each in range(1, 9) if each == tag), 1)
        # These decoders apply the tag themselves.
        self._comes_upright = self.header.format in ("HEIF", "JXL", "TIFF")
        width, height = self.header.size
        turned = self._comes_upright and swaps_axes(self.orientation)
        self.stored_size = (height, width) if turned else (width, height)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        return cls(files.read(path))

    @property
    def size(self) -> tuple[int, int]:
        """`(width, height)` as a viewer shows it."""
        width, height = self.stored_size
        return (height, width) if swaps_axes(self.orientation) else (width, height)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def stored_luma(self, longest: int | None = None) -> Grey:
        """Brightness, rows first, before the orientation tag: for a camera, the sensor's order."""
        return self._stored("L", longest)

    def stored_rgb(self) -> NDArray[np.uint8]:
        """Colour, as rows × columns × 3, before the orientation tag."""
        return self._stored("RGB")

    def luma(self) -> Grey:
        """Brightness, rows first, as a viewer shows it."""
        return np.ascontiguousarray(orient(self._stored("L"), self.orientation))

    def rgb(self) -> NDArray[np.uint8]:
        """Colour, as rows × columns × 3, as a viewer shows it."""
        return np.ascontiguousarray(orient(self._stored("RGB"), self.orientation))

    def preview(self, longest: int) -> Image.Image:
        """A small upright copy in colour, with no metadata, for pages and reports."""
        return self._upright(self._stored("RGB", longest))

    def _upright(self, stored: NDArray[np.uint8]) -> Image.Image:
        return Image.fromarray(orient(stored, self.orientation))

    def _open(self) -> Image.Image:
        if raw.is_raw(self.encoded):
            return raw.RawFile(_Reader(self.encoded))
        return Image.open(_Reader(self.encoded, self._opening), formats=_FORMATS)

    def _stored(self, mode: str, longest: int | None = None) -> NDArray[np.uint8]:
        with _decoding():
            image = self._open()
            if longest:
                image.draft(mode, (longest // 2, longest // 2))
            else:
                image.draft(mode, None)  # a JPEG then skips its colour planes for "L"
            image.load()
            if longest:
                step = max(max(image.size) // (2 * longest), 1)
                small = Image.fromarray(_pixels(image, mode, step))
                small.thumbnail((longest, longest))
                pixels = np.asarray(small)
            else:
                pixels = _pixels(image, mode)
        return orient(pixels, inverse(self.orientation)) if self._comes_upright else pixels


class _Reader(io.BufferedReader):
    """A file's bytes, with `opening` in place of the first few. Pillow would copy a `BytesIO`."""

    def __init__(self, data: bytes, opening: bytes = b"") -> None:
        super().__init__(io.BytesIO(data))
        self._data = data
        self._opening = opening

    def getvalue(self) -> bytes:
        """What Pillow hands to libtiff, with the page's offset."""
        return self._data

    def read(self, size: int | None = -1) -> bytes:
        opening = self._opening[self.tell() :]
        found = super().read(size)
        return opening[: len(found)] + found[len(opening) :] if opening else found


def _pixels(image: Image.Image, mode: str, step: int = 1) -> NDArray[np.uint8]:
    """The picture in `mode`, `step` times smaller. By strips, since each conversion is a copy."""
    width, height = image.size
    colours = () if mode == "L" else (3,)
    pixels = np.empty((-(-height // step), -(-width // step), *colours), np.uint8)
    rows = max(_STRIP // (width * step), 1)
    for row in range(0, len(pixels), rows):
        strip = image.crop((0, row * step, width, min((row + rows) * step, height)))
        pixels[row : row + rows] = np.asarray(_eight_bit(strip, mode).reduce(step))
    return pixels


def _stated_turn(image: Image.Image) -> int | None:
    """What a HEIC's boxes or a raw file say, which an EXIF tag need not repeat."""
    if not isinstance(image, pillow_heif.HeifImageFile):
        return image.orientation if isinstance(image, raw.RawFile) else None
    orientation, file = 1, cast(Any, image)._heif_file
    for box, *values in file[image.tell()]._c_image.transformations:
        orientation = compose(orientation, _HEIF_BOXES.get((box, values[0]), 1))
    return orientation


def _exif(image: Image.Image) -> Image.Exif:
    try:
        # The base class's reader, since PNG's own decodes every pixel in search of a late tag.
        return Image.Image.getexif(image)
    except DAMAGE:
        return Image.Exif()


def _readable_tags(exif: Image.Exif) -> dict[int, Any]:
    """Pillow parses a tag when it is asked for. A broken one leaves the rest usable."""
    tags = {}
    for tag in exif:
        with suppress(*DAMAGE):
            tags[tag] = exif[tag]
    with suppress(*DAMAGE):
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
    return tags


def _eight_bit(image: Image.Image, mode: str) -> Image.Image:
    """The picture in `mode`, with anything transparent laid on white."""
    if image.mode.startswith("I"):  # Pillow would clip these at 255
        levels = np.asarray(image, dtype=np.float32) / 257
        image = Image.fromarray(levels.round().clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)

"""Camera raw files for Pillow. rawpy is imported when a file needs it."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from PIL import ExifTags, Image, ImageFile

from sourceprint.core.errors import BadInputError

_TAG = ExifTags.Base
_TIFF = (b"II*\0", b"MM\0*")
# Canon's two, Fujifilm's, Olympus's and Panasonic's, each with its offset.
_SIGNATURES = ((b"CR\x02", 8), (b"ftypcrx ", 4), (b"FUJIFILMCCD", 0), (b"IIRO", 0), (b"IIU\0", 0))
_FLIPS = (1, 2, 4, 3, 5, 8, 6, 7)  # LibRaw's numbers, as orientation tags


def is_raw(data: bytes) -> bool:
    """Most are TIFFs, which would otherwise open as their thumbnail."""
    if any(data.startswith(*each) for each in _SIGNATURES):
        return True
    if not data.startswith(_TIFF):
        return False
    tags = Image.Exif()
    tags.load_from_fp(io.BytesIO(data))
    return _TAG.DNGVersion in tags or (tags.get(_TAG.NewSubfileType) == 1 and _TAG.SubIFDs in tags)


class RawFile(ImageFile.ImageFile):
    """All of the sensor, in its own order, with no denoising and no lens correction.

    Attributes:
        embedded: the camera's own JPEG of the picture, if there is one.
    """

    format = "RAW"

    def _open(self) -> None:
        import rawpy

        assert self.fp
        self._undeveloped = data = self.fp.read()
        self.embedded = b""
        with _opened(data) as file:
            self._size, self._mode = (file.sizes.width, file.sizes.height), "RGB"
            self.orientation = _FLIPS[file.sizes.flip % 8]
            with suppress(rawpy.LibRawError):
                preview = file.extract_thumb().data
                self.embedded = preview if isinstance(preview, bytes) else b""
        if data.startswith(_TIFF):
            self.info["exif"] = data
        elif self.embedded:
            preview_file = Image.open(io.BytesIO(self.embedded), formats=["JPEG"])
            self.info["exif"] = preview_file.info.get("exif", b"")

    def load(self) -> Any:
        import rawpy

        if data := self._undeveloped:
            self._undeveloped = b""
            with _opened(data) as file:
                pixels = file.postprocess(
                    demosaic_algorithm=rawpy.DemosaicAlgorithm.PPG,
                    use_camera_wb=True,
                    user_flip=0,
                    auto_bright_thr=0.001,
                )
            developed = Image.fromarray(pixels.squeeze()).convert("RGB")
            self.im = (developed if developed.size == self.size else developed.resize(self.size)).im
        return Image.Image.load(self)


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    import rawpy

    try:
        with rawpy.RawPy() as file:
            file.open_buffer(io.BytesIO(data))
            yield file
    except rawpy.LibRawError as error:
        raise BadInputError(
            "The raw file is damaged, or is of a kind that LibRaw cannot develop: use the JPEG or "
            "HEIC that the camera saved."
        ) from error

"""JPEG XL for Pillow, and the JPEG that a file holds when it is not quite one.

pylibjxl is imported when a file needs it, since most runs meet none that does.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from PIL import Image, ImageFile

_END = b"\xff\xd9"
_XL_BOXED = b"\0\0\0\x0cJXL \r\n\x87\n"
_XL_BARE = b"\xff\x0a"
_XL_METADATA = (b"Exif", b"brob")  # the second is any box, compressed
_MOST_BOXES = 10_000


def restored(data: bytes, header: Image.Image) -> bytes:
    """The whole JPEG, if `data` is one that was packed as JPEG XL or lost only its end marker.

    Anything else comes back as it is. `header` is `data`, freshly opened.
    """
    if isinstance(header, XlFile):
        import pylibjxl

        with suppress(RuntimeError):  # it was made from pixels
            return pylibjxl.jxl_to_jpeg(data)
    elif header.format == "JPEG" and _lacks_end(data, header):
        import pylibjxl

        # Given the marker, Pillow would fill in any missing rows. This decoder refuses to.
        with suppress(RuntimeError):
            pylibjxl.decode_jpeg(data + _END)
            return data + _END
    return data


def _lacks_end(data: bytes, header: Any) -> bool:
    """A thumbnail's marker lies before the point where Pillow stops reading a header."""
    return data.rfind(_END, header.fp.tell()) < 0


class XlFile(ImageFile.ImageFile):
    """Upright, as libjxl decodes it. pylibjxl's own plug-in has no EXIF until it has the pixels."""

    format = "JXL"

    def _open(self) -> None:
        import pylibjxl

        assert self.fp
        self._undecoded = self.fp.read()
        stated = pylibjxl.probe(self._undecoded)
        self._size = stated["width"], stated["height"]
        self._mode = ("L", "LA", "RGB", "RGBA")[stated["channels"] - 1]
        if boxes := b"".join(_metadata_boxes(self._undecoded)):
            dot = pylibjxl.encode(np.zeros((1, 1, 3), np.uint8), xmp=b"<x/>")
            with suppress(KeyError, RuntimeError):
                self.info["exif"] = pylibjxl.decode(dot + boxes, metadata=True)[1]["exif"]

    def load(self) -> Any:
        import pylibjxl

        if data := self._undecoded:
            self._undecoded = b""
            self.load_prepare()
            self.frombytes(pylibjxl.decode(data).data)
        return Image.Image.load(self)


def _metadata_boxes(data: bytes) -> Iterator[bytes]:
    start = 0 if data.startswith(_XL_BOXED) else len(data)
    for _ in range(_MOST_BOXES):
        if start + 16 > len(data):
            return
        size, kind, long_size = struct.unpack_from(">I4sQ", data, start)
        end = start + ({0: len(data), 1: long_size}.get(size, size) or len(data))
        if kind in _XL_METADATA:
            yield data[start:end]
        start = end


Image.register_open(XlFile.format, XlFile, lambda start: start.startswith((_XL_BOXED, _XL_BARE)))

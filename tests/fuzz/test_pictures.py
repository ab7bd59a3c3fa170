import struct
from contextlib import suppress

import numpy as np
import pylibjxl
import pytest
from fuzz.damage import EDGES, damaged, zipped
from hypothesis import given
from hypothesis import strategies as st
from photos import saved
from PIL import ExifTags, Image

from sourceprint.camera import filming
from sourceprint.core.errors import BadInputError
from sourceprint.media import video
from sourceprint.media.inspection import inspect
from sourceprint.media.metadata import Metadata
from sourceprint.media.pages import pages
from sourceprint.media.pictures import Picture
from sourceprint.media.private_tags import private_tags

TAG = ExifTags.Base
IMAGE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8))
EXIF = Image.Exif()
EXIF.update({TAG.Model: "Model", TAG.Orientation: 6, TAG.DateTime: "2026:01:01 00:00:00"})
EXIF.get_ifd(ExifTags.IFD.Exif).update({TAG.FocalLength: 4.2, TAG.ExifImageWidth: 16})
EXIF.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (1, 2, 3), 3: "E", 4: (4, 5, 6)})
BLOCK = EXIF.tobytes()
FILES = {
    "jpeg": saved(IMAGE, exif=BLOCK, dpi=(300, 300), xmp=b"<x/>"),
    "progressive": saved(IMAGE.convert("CMYK"), progressive=True),
    "mpo": saved(IMAGE, "MPO", save_all=True, append_images=[IMAGE]),
    "png": saved(IMAGE.convert("P"), "PNG", exif=BLOCK, transparency=3, dpi=(300, 300)),
    "webp": saved(IMAGE, "WEBP", exif=BLOCK),
    "avif": saved(IMAGE, "AVIF", exif=BLOCK),
    "tiff": saved(IMAGE, "TIFF", save_all=True, append_images=[IMAGE], dpi=(300, 300)),
    "big tiff": saved(IMAGE.convert("I;16"), "TIFF", big_tiff=True),
    "fax": saved(IMAGE.convert("1"), "TIFF", compression="group4"),
    "bmp": saved(IMAGE, "BMP"),
    "gif": saved(IMAGE, "GIF"),
    "ppm": saved(IMAGE, "PPM"),
    "jpeg xl": pylibjxl.encode(np.array(IMAGE), exif=BLOCK[6:]),
    "jpeg in jpeg xl": pylibjxl.jpeg_to_jxl(saved(IMAGE, exif=BLOCK)),
    "mp4": filming.encoded([np.asarray(IMAGE.convert("L"))] * 3),
    "mkv": filming.encoded([np.asarray(IMAGE.convert("L"))] * 3, container="matroska"),
    "livp": zipped({"a.jpg": saved(IMAGE), "a.mov": b"video"}),
    "jpeg 2000": saved(IMAGE, "JPEG2000"),
}


def read_as_a_photo(data):
    picture = Picture(data)
    Metadata.of(picture).model_dump_json()
    "".join(private_tags(picture).values()).encode()
    assert picture.stored_luma().shape[::-1] == picture.stored_size
    assert picture.rgb().shape == (*picture.size[::-1], 3)
    assert max(picture.preview(8).size) <= 8


def read_as_a_scan(data):
    for page in pages(data):
        page.info.model_dump_json()
        assert page.pixels.dtype == np.uint8 and page.pixels.ndim == 2 and page.pixels.size


def read_as_a_file(data):
    found = video.opened(data)
    inspect(found, private=True).model_dump_json()
    assert max(found.preview(8).size) <= 8


def read_both_ways(data):
    for read in (read_as_a_photo, read_as_a_scan, read_as_a_file):
        with suppress(BadInputError):
            read(data)


@pytest.mark.parametrize("kind", FILES)
@given(st.data())
def test_a_damaged_picture_is_read_or_refused(kind, chance):
    read_both_ways(chance.draw(damaged(FILES[kind])))


@given(st.data())
def test_a_damaged_heic_is_read_or_refused(data, chance):
    whole = (data / "formats/heic/arrow.heic").read_bytes()
    with suppress(BadInputError), pytest.MonkeyPatch.context() as patch:
        patch.setattr("sourceprint.media.pictures.MAX_PIXELS", 20_000_000)
        picture = Picture(chance.draw(damaged(whole[:5000])) + whole[5000:])
        Metadata.of(picture).model_dump_json()
        assert min(picture.size) > 0


# Each TIFF type's code, and the bytes that one value of it takes
WIDTHS = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8}
MAIN = [TAG.Make, TAG.Model, TAG.Software, TAG.DateTime, TAG.Orientation, TAG.XMLPacket]
MAIN += [TAG.XResolution, TAG.YResolution, TAG.ResolutionUnit, TAG.NewSubfileType]
CAMERA = [TAG.FocalLength, TAG.FocalLengthIn35mmFilm, TAG.DigitalZoomRatio, TAG.ISOSpeedRatings]
CAMERA += [TAG.DateTimeOriginal, TAG.CustomRendered, TAG.ExifImageWidth, TAG.ExifImageHeight]
CAMERA += [TAG.BodySerialNumber, TAG.UserComment, TAG.MakerNote, TAG.ExposureTime]
NUMBERS = st.lists(st.sampled_from([*EDGES, 0x7F800000, 0x7FF00000]), min_size=1, max_size=6)
VALUES = st.tuples(
    st.sampled_from(list(WIDTHS)),
    st.binary(max_size=24) | NUMBERS.map(lambda each: struct.pack(f"<{len(each)}I", *each)),
)


def any_values(tags):
    return st.dictionaries(st.sampled_from(tags), VALUES, min_size=4)


def long(number):
    return 4, struct.pack("<I", number)


def tiff_of(main, camera, gps):
    """Three directories that are well formed, whatever their values. 16 spare bytes come first."""
    data = bytearray(b"II*\0" + bytes(20))

    def add(tags):
        entries = b""
        for tag, (kind, value) in sorted(tags.items()):
            held = value.ljust(4, b"\0") if len(value) <= 4 else long(len(data))[1]
            entries += struct.pack("<HHI", tag, kind, len(value) // WIDTHS[kind]) + held
            data.extend(value)
        start = len(data)
        data.extend(struct.pack("<H", len(tags)) + entries + bytes(4))
        return long(start)

    data[4:8] = add(main | {TAG.ExifOffset: add(camera), TAG.GPSInfo: add(gps)})[1]
    return bytes(data)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@given(any_values(MAIN), any_values(CAMERA), any_values([1, 2, 3, 4]))
def test_tags_of_any_type_leave_the_picture_usable(kind, main, camera, gps):
    data = saved(IMAGE, kind, exif=b"Exif\0\0" + tiff_of(main, camera, gps))
    read_as_a_photo(data)
    read_as_a_scan(data)


@given(any_values(MAIN), any_values(CAMERA), any_values([1, 2, 3, 4]))
def test_a_tiff_with_tags_of_any_type_is_read_or_refused(main, camera, gps):
    grey = {256: 4, 257: 4, 258: 8, 262: 1, 273: 8, 278: 4, 279: 16}  # 4 × 4, in the spare bytes
    read_both_ways(tiff_of(main | {tag: long(n) for tag, n in grey.items()}, camera, gps))

import hashlib
import struct
import zlib
from functools import cache

import numpy as np
import pylibjxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from photos import picture, saved
from PIL import Image, ImageOps

from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.media import files
from sourceprint.media.metadata import Metadata
from sourceprint.media.orientation import compose, inverse, orient, orient_points
from sourceprint.media.pictures import Picture

GREY = np.random.default_rng(0).integers(0, 256, (24, 40), np.uint8)


@cache
def whole(kind):
    return saved(Image.fromarray(GREY), kind)


def tagged(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    return exif


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pixels_come_stored_and_upright(kind, orientation):
    image = Image.fromarray(GREY)
    found = picture(image, kind, exif=tagged(orientation), lossless=True)
    image.info["exif"] = tagged(orientation).tobytes()
    assert np.array_equal(found.stored_luma(), GREY)
    assert np.array_equal(found.luma(), ImageOps.exif_transpose(image))
    assert found.size == found.luma().shape[::-1]


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "LA", "I;16"])
def test_other_depths_give_the_same_brightness(mode):
    deep = Image.fromarray(GREY.astype(np.uint16) * 257)
    image = deep if mode == "I;16" else Image.fromarray(GREY).convert(mode)
    assert np.array_equal(picture(image, "PNG").luma(), GREY)


def test_a_motion_photo_is_its_still():
    still = saved(Image.fromarray(GREY))
    moving = still + b"\0\0\0\x18ftypmp42" + bytes(5000)
    assert np.array_equal(Picture(moving).luma(), Picture(still).luma())


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
@given(share=st.floats(0, 0.9))
def test_a_cut_off_file_is_an_error(kind, share):
    data = whole(kind)
    with pytest.raises(BadInputError):
        Picture(data[: int(len(data) * share)]).luma()


@given(changes=st.lists(st.tuples(st.integers(6, 150), st.integers(0, 255)), max_size=6))
def test_sloppy_exif_leaves_the_pixels_usable(changes):
    exif = tagged(1)
    exif.update({0x110: "Model", 0x132: "0000:00:00 00:00:00"})
    exif.get_ifd(0x8769).update({0x920A: 4.2, 0xA002: 40, 0xA003: 24, 0x8827: 100, 0x9003: " "})
    block = bytearray(exif.tobytes())
    for place, value in changes:
        block[place % len(block)] = value
    found = picture(Image.fromarray(GREY), exif=bytes(block))
    assert Metadata.of(found).quality == pytest.approx(90, abs=1)
    assert found.stored_luma().shape == GREY.shape


def test_too_many_pixels_are_refused_from_the_header():
    data = bytearray(saved(Image.new("L", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", 30_000, 30_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(TooLargeError, match="300 megapixels"):
        Picture(bytes(data))


def test_too_many_bytes_are_refused_unread(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(files.MAX_BYTES + 2**20)
    with pytest.raises(TooLargeError):
        Picture.read(tmp_path / "huge.jpg")


@given(st.integers(1, 8), st.integers(1, 8), st.integers(0, 39), st.integers(0, 23))
def test_points_follow_their_pixels(first, second, x, y):
    both = compose(first, second)
    across, down = orient_points(np.array([x + 0.5, y + 0.5]), (40, 24), both).astype(int)
    assert orient(orient(GREY, first), second)[down, across] == GREY[y, x]
    assert compose(both, inverse(both)) == 1


def test_a_thread_of_a_picture_is_refused():
    assert picture(Image.new("L", (1, 65_535)), "PNG").luma().shape == (65_535, 1)
    with pytest.raises(TooLargeError, match="limit of 65,535"):
        picture(Image.new("L", (1, 65_536)), "PNG")


def test_strips_join_up(monkeypatch):
    monkeypatch.setattr("sourceprint.media.pictures._STRIP", 200)
    assert np.array_equal(picture(Image.fromarray(GREY).convert("RGBA"), "PNG").luma(), GREY)
    blocks = picture(Image.fromarray(GREY.repeat(8, 0).repeat(8, 1)), "PNG")
    assert np.corrcoef(np.ravel(blocks.preview(40).convert("L")), GREY.ravel())[0, 1] > 0.95


def test_a_heic_comes_stored_and_upright():
    stored = np.full((64, 96), 40, np.uint8)
    stored[:16, :32] = 220
    found = picture(Image.fromarray(stored), "HEIF", exif=tagged(6).tobytes(), quality=-1)
    assert (found.header.format, found.orientation, found.size) == ("HEIF", 6, (64, 96))
    assert found.stored_luma() == pytest.approx(stored, abs=1)
    assert np.array_equal(found.luma(), np.rot90(found.stored_luma(), -1))


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_end_marker_and_no_more(options):
    data = saved(Image.fromarray(GREY), comment=b"a thumbnail ends with \xff\xd9", **options)
    for lost in (1, 2):
        found = Picture(data[:-lost])
        assert np.array_equal(found.luma(), Picture(data).luma())
        assert found.sha256 == hashlib.sha256(data[:-lost]).hexdigest()
    for lost in range(4, 60):
        with pytest.raises(BadInputError, match="cut off"):
            Picture(data[:-lost]).luma()


def test_a_jpeg_packed_as_jpeg_xl_is_that_jpeg():
    original = picture(Image.fromarray(GREY), exif=tagged(6))
    packed = Picture(pylibjxl.jpeg_to_jxl(original.data))
    assert np.array_equal(packed.luma(), original.luma())
    assert (packed.orientation, Metadata.of(packed)) == (6, Metadata.of(original))


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_a_jpeg_xl_gives_its_pixels_and_tags(mode, monkeypatch):
    exif = tagged(1)
    exif[0x110] = "Model 9"
    pixels = np.array(Image.fromarray(GREY).convert(mode))
    data = pylibjxl.encode(pixels, lossless=True, exif=exif.tobytes()[6:])
    found = Picture(data)
    assert np.array_equal(found.luma(), GREY)
    assert (found.header.format, Metadata.of(found).model) == ("JXL", "Model 9")
    with pytest.raises(BadInputError, match="cut off"):
        Picture(data[:-200]).luma()
    monkeypatch.setattr("sourceprint.media.pictures.MAX_PIXELS", GREY.size - 1)
    with pytest.raises(TooLargeError):
        Picture(data)

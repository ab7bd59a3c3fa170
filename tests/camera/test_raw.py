"""Raw files from a simulated sensor, whose JPEGs leave out a margin of it."""

import numpy as np
import pytest
from photos import as_camera_saves, opened, saved
from PIL import Image, TiffImagePlugin

from sourceprint.camera.comparison import compare
from sourceprint.camera.fingerprint.warp import Warp
from sourceprint.camera.verification import verify
from sourceprint.core.errors import BadInputError
from sourceprint.media.pictures import Picture

SENSOR, KEPT = (792, 528), (14, 6, 782, 518)


def developed(photo):
    """The camera's JPEG: cropped off centre, and corrected for its lens."""
    planes = np.asarray(opened(photo).crop(KEPT)).transpose(2, 0, 1) ^ np.uint8(0x80)
    bent = [Warp((0, 0, 0.012)).undone(each.view(np.int8)).view(np.uint8) ^ 0x80 for each in planes]
    exif = opened(photo).getexif()
    exif.get_ifd(0x8769).update({0xA002: 768, 0xA003: 512})
    return as_camera_saves(Image.fromarray(np.dstack(bent)), saved(opened(photo), exif=exif))


def dng(photo, orientation=1):
    """A colour mosaic in linear light."""
    linear = (np.asarray(opened(photo)) / 255) ** 2.2 * 65535
    down, across = np.indices(linear.shape[:2])
    mosaic = Image.fromarray(linear[down, across, down % 2 + across % 2].astype(np.uint16))
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    for tag, kind, value in (
        (262, 3, 32803),  # a mosaic
        (271, 2, "Sourceprint"),
        (272, 2, "Simulated One"),
        (274, 3, orientation),
        (33421, 3, (2, 2)),
        (33422, 1, bytes([0, 1, 1, 2])),
        (50706, 1, bytes([1, 4, 0, 0])),
    ):
        tags.tagtype[tag], tags[tag] = kind, value
    return saved(mosaic, "TIFF", tiffinfo=tags)


@pytest.fixture(scope="module")
def shots(unit):
    return [unit(1, SENSOR).photograph(shot=shot) for shot in range(7)]


def test_a_raw_file_matches_jpeg_references_and_is_never_accused(enrolled, unit, shots):
    camera = enrolled(map(developed, shots[:6]))
    found = verify(camera, Picture(dng(shots[6], orientation=6)))
    assert (found.verdict, found.size, found.placement.orientation) == ("match", SENSOR[::-1], 6)
    twin = verify(camera, Picture(dng(unit(2, SENSOR).photograph(shot=9))))
    assert twin.verdict == "inconclusive" and "raw file" in twin.reasons[0]


def test_raw_references_match_the_cameras_jpeg(enrolled, shots):
    camera = enrolled(map(dng, shots[:5]))
    assert verify(camera, Picture(developed(shots[6]))).verdict == "match"
    assert verify(camera, Picture(dng(shots[6]))).verdict == "match"


def test_a_raw_file_and_its_jpeg_are_one_exposure(shots):
    found = compare(Picture(dng(shots[0])), Picture(developed(shots[0])))
    assert found.verdict == "inconclusive" and found.score > found.threshold


def test_a_damaged_raw_file_says_so(shots):
    with pytest.raises(BadInputError, match="raw file is damaged"):
        Picture(dng(shots[0])[:400]).luma()

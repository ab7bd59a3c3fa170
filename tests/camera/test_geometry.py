import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from photos import as_camera_saves, opened, picture, resized
from PIL import ExifTags, Image

from sourceprint.camera.fingerprint.planes import oriented
from sourceprint.camera.verification import verify
from sourceprint.media.orientation import orient
from sourceprint.media.pictures import Picture


def edges(finding):
    box = finding.placement.box
    return box.x, box.y, box.x + box.width, box.y + box.height


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_matches_baked_in_or_tagged(camera, genuine, orientation):
    image = opened(genuine)
    baked = picture(Image.fromarray(orient(np.asarray(image), orientation)))
    tagged = Picture(as_camera_saves(image, genuine, {ExifTags.Base.Orientation: orientation}))
    for each in (baked, tagged):
        finding = verify(camera, each)
        assert (finding.verdict, finding.placement.orientation) == ("match", orientation)
        assert finding.size == each.size


@settings(max_examples=8)
@given(
    corner=st.tuples(st.integers(0, 200), st.integers(0, 120)),
    size=st.tuples(st.integers(450, 560), st.integers(330, 390)),
    scale=st.sampled_from([0.75, 0.9, 1, 1.4]),
    orientation=st.integers(1, 8),
)
def test_a_planted_crop_is_recovered(camera, genuine, corner, size, scale, orientation):
    box = (*corner, corner[0] + size[0], corner[1] + size[1])
    copy = resized(opened(genuine).crop(box), round(size[0] * scale))
    finding = verify(camera, picture(Image.fromarray(orient(np.asarray(copy), orientation))))
    assert (finding.verdict, finding.placement.orientation) == ("match", orientation)
    assert edges(finding) == pytest.approx(box, abs=2)
    assert finding.placement.scale == pytest.approx(scale, rel=0.01)


def test_the_edits_are_named_and_cost_a_higher_threshold(camera, genuine):
    copy = resized(opened(genuine).crop((40, 100, 555, 443)), 412)
    finding = verify(camera, picture(copy))
    assert finding.placement.description == "cropped to 45%, then shrunk to 80%"
    assert finding.threshold > verify(camera, Picture(genuine)).threshold + 2


def test_digital_zoom_is_found(camera, genuine):
    zoomed = resized(opened(genuine).crop((264, 176, 504, 336)), 768)
    assert edges(verify(camera, picture(zoomed))) == pytest.approx((264, 176, 504, 336), abs=2)


def test_a_wider_frame_is_found(camera, genuine):
    wide = resized(opened(genuine).crop((0, 40, 768, 472)), 640)
    assert edges(verify(camera, picture(wide))) == (0, 40, 768, 472)


def test_a_taller_frame_than_the_references_is_found(enrolled, own, genuine):
    wide = (picture(opened(each).crop((0, 40, 768, 472)), quality=95).data for each in own)
    assert verify(enrolled(wide), picture(resized(opened(genuine), 600))).verdict == "match"


def test_a_screenshot_is_found_and_mapped(camera, genuine):
    screen = Image.new("RGB", (900, 1200), (240, 240, 245))
    screen.paste(resized(opened(genuine), 600), (130, 410))
    finding = verify(camera, picture(screen, "PNG"))
    assert "screenshot" in finding.placement.description
    assert (finding.patches[0].x, finding.patches[0].y) == (130, 410)


@given(st.integers(1, 8), st.integers(2, 9), st.integers(2, 9))
def test_the_quick_turn_agrees_with_the_plain_one(orientation, rows, columns):
    plane = np.arange(rows * columns, dtype=np.int8).reshape(rows, columns)
    assert np.array_equal(oriented(plane, orientation), orient(plane, orientation))

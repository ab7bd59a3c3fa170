"""Pictures that were levelled, stretched or set inside others, and a user's region."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from photos import as_camera_saves, opened, picture, resized, saved
from PIL import ExifTags, Image, ImageDraw, ImageFilter

from sourceprint.camera import identification
from sourceprint.camera.decide.examination import Examiner
from sourceprint.camera.fingerprint.correlation import correlations, spectrum
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.residual.panels import panels
from sourceprint.camera.residual.traces import traces
from sourceprint.camera.verification import verify
from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import Box
from sourceprint.media.pictures import Picture

BICUBIC = Image.Resampling.BICUBIC


def edges(box):
    return box.x, box.y, box.x + box.width, box.y + box.height


def collage(*photos, gap=0):
    sheet = Image.new("RGB", (600, len(photos) * (400 + gap) - gap), "white")
    for row, each in enumerate(photos):
        sheet.paste(resized(opened(each), 600), (0, row * (400 + gap)))
    return sheet


@given(st.integers(0, 50), st.integers(0, 30))
def test_a_correlation_peaks_where_the_piece_was_cut(x, y):
    plane = np.random.default_rng(0).standard_normal((60, 90), np.float32)
    (surface,) = correlations([spectrum(plane, (96, 64))], plane[y : y + 30, x : x + 40], 32)
    assert np.unravel_index(surface.argmax(), surface.shape) == (y, x)


@pytest.mark.parametrize("degrees", [0.5, -3.4, 9.5])
def test_levelling_is_found_and_named(camera, genuine, degrees):
    level = opened(genuine).rotate(degrees, BICUBIC).crop((84, 56, 684, 456))
    placement = verify(camera, picture(resized(level, 540))).placement
    assert placement.turn == pytest.approx(degrees, abs=0.1)
    assert placement.description == (
        f"levelled by {abs(degrees)}°, then cropped to 61%, then shrunk to 90%"
    )


@pytest.mark.parametrize("degrees", [2.5, -6])
def test_traces_give_the_angle_of_a_free_crop(camera, genuine, degrees):
    turned = opened(saved(opened(genuine), quality=85)).rotate(degrees, BICUBIC)
    crop = picture(turned.crop((50, 40, 570, 420)), quality=95)
    best = next(each for each in traces(crop.luma()) if each.scale > 0.7)
    assert (np.degrees(best.turn), best.scale) == pytest.approx((degrees, 1), abs=0.15)
    finding = verify(camera, crop)
    assert finding.verdict == "match"
    assert finding.placement.turn == pytest.approx(degrees, abs=0.15)


@pytest.mark.parametrize("ends", [(0, 1), (1, 2)])
def test_a_keystone_is_undone(camera, genuine, ends):
    corners = np.float32([[0, 0], [768, 0], [768, 512], [0, 512]])
    moved, ends = corners.copy(), list(ends)
    moved[ends] += 0.018 * (corners[ends] - corners[ends[::-1]])
    matrix = cv2.getPerspectiveTransform(corners, moved)
    pixels = cv2.warpPerspective(np.asarray(opened(genuine)), matrix, (768, 512), flags=2)
    finding = verify(camera, picture(Image.fromarray(pixels)))
    assert (finding.verdict, finding.foreign_regions) == ("match", ())
    assert finding.coverage > 0.7
    assert "perspective" in finding.placement.description


def test_a_stretch_is_found_and_named(camera, genuine):
    finding = verify(camera, picture(opened(genuine).resize((720, 405))))
    assert finding.placement.description.startswith("stretched by 19%")


@settings(max_examples=10)
@given(st.integers(10, 200), st.integers(10, 500), st.booleans())
def test_a_panel_is_found_to_the_pixel_on_any_surround(genuine, x, y, blurred):
    photo = resized(opened(genuine), 600)
    story = opened(genuine).rotate(90).resize((820, 1000)).filter(ImageFilter.GaussianBlur(30))
    if not blurred:
        story.paste((20, 20, 30), (0, 0, *story.size))
    ImageDraw.Draw(story).text((20, 930), "A caption", "white", font_size=40)
    story.paste(photo, (x, y))
    assert panels(picture(story).luma())[0] == (x, y, x + 600, y + 400)
    assert panels(picture(photo).luma()) == []


@pytest.mark.parametrize("gap", [0, 10])
def test_each_panel_of_a_collage_gets_its_own_answer(camera, unit, genuine, borrowed, gap):
    sheet = collage(genuine, borrowed, unit(1).photograph(shot=101), gap=gap)
    finding = verify(camera, picture(sheet))
    found = sorted(finding.panels, key=lambda each: each.y)
    assert [each.verdict for each in found] == ["match", "inconclusive", "match"]
    assert edges(found[1]) == (0, 400 + gap, 600, 800 + gap)
    assert 0.4 < finding.coverage < 0.68
    assert "the rest of the picture is not vouched for" in finding.reasons[0]


def test_a_collage_of_other_cameras_matches_nowhere(camera, unit, borrowed):
    finding = verify(camera, picture(collage(borrowed, unit(3).photograph(shot=100))))
    assert (finding.verdict, finding.panels) == ("inconclusive", ())


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_region_limits_the_check_and_never_accuses(camera, genuine, borrowed, orientation):
    half = opened(genuine)
    half.paste(opened(borrowed).crop((384, 0, 768, 512)), (384, 0))
    photo = Picture(as_camera_saves(half, genuine, {ExifTags.Base.Orientation: orientation}))
    own, foreign = {1: ("0,0,380,999", "390,0,999,999"), 6: ("0,0,999,380", "0,390,999,999")}[
        orientation
    ]
    finding = verify(camera, photo, region=Box.parse(own))
    assert finding.reasons[0].startswith("The chosen region was taken with")
    assert 0.35 < finding.coverage < 0.55 and not finding.foreign_regions
    assert max(finding.region.width, finding.region.height) == 512
    assert verify(camera, photo, region=Box.parse(foreign)).verdict == "inconclusive"


def test_a_rough_box_finds_a_photo_that_has_no_seams(camera, genuine):
    page = Image.fromarray(np.random.default_rng(0).integers(0, 255, (1400, 1400, 3), np.uint8))
    page.paste(resized(opened(genuine), 640), (700, 900))
    finding = verify(camera, picture(page), region=Box.parse("730, 920, 580, 380"))
    assert finding.verdict == "match"


@pytest.mark.parametrize("region", ["1,2,3", "a,b,c,d", "-1,0,90,90", "0,0,10,10", "760,0,99,99"])
def test_a_region_that_cannot_be_used_is_refused(camera, genuine, region):
    with pytest.raises(BadInputError, match="region"):
        verify(camera, Picture(genuine), region=Box.parse(region))


def test_identify_finds_a_crop_among_many_cameras(camera, enrolled, unit, genuine, monkeypatch):
    monkeypatch.setattr(identification, "_MANY", 1)
    twin = enrolled((unit(2).photograph(shot=shot) for shot in range(5)), "Ben")
    crop = picture(resized(opened(genuine).crop((40, 100, 555, 443)), 450))
    assert identification.identify([twin, camera], crop).camera == "Ana"


def test_a_search_says_which_stage_it_is_at(camera, borrowed):
    steps = []
    verify(camera, picture(opened(borrowed)), progress=lambda *step: steps.append(step))
    assert [done for _, done, _ in steps] == sorted({done for _, done, _ in steps})
    assert steps[-1] == ("resized crops", steps[-1][2] - 1, steps[-1][2])


def test_the_best_of_many_places_is_not_called_a_hint(camera, unit):
    crops = (opened(unit(n).photograph(shot=n)).crop((0, 0, 400, 400)) for n in range(10, 40))
    looks = (Examiner().first_look(camera, DecodedPhoto(picture(each))) for each in crops)
    assert max(each.attempt.score for each in looks) < 4

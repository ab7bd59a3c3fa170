import time

import cv2
import numpy as np
import pytest
from photos import as_camera_saves, opened, picture, resized, saved
from PIL import ExifTags, Image

from sourceprint.camera.verification import verify
from sourceprint.core.findings import Finding
from sourceprint.media.pictures import Picture

TAG = ExifTags.Base


def test_a_genuine_original_matches_as_strongly_as_expected(camera, genuine):
    finding = verify(camera, Picture(genuine))
    assert (finding.verdict, finding.foreign_regions) == ("match", ())
    assert finding.score == pytest.approx(finding.expected_score, rel=0.3)
    assert (finding.roc.condition, finding.tpr) == ("originals", 1)
    assert {patch.reading for patch in finding.patches} <= {"present", "unclear"}
    assert sum(patch.width * patch.height for patch in finding.patches) == 768 * 512
    assert Finding.model_validate_json(finding.model_dump_json()) == finding


def test_a_twins_original_is_ruled_out(camera, borrowed):
    finding = verify(camera, Picture(borrowed))
    assert (finding.verdict, finding.basis, finding.fpr) == ("mismatch", "fingerprint_absent", 0)
    assert sum(patch.reading == "absent" for patch in finding.patches) > len(finding.patches) / 2


@pytest.mark.parametrize("size", [(640, 480), (768, 512)])
def test_another_makers_original_is_ruled_out_on_several_signs(camera, unit, size):
    other = unit(3, size, make="Rival", model="Other", focal_length=6)
    data = other.photograph(shot=0)
    finding = verify(
        camera, Picture(saved(opened(data), qtables="web_high", exif=opened(data).getexif()))
    )
    assert (finding.verdict, finding.basis) == ("mismatch", "other_model")
    assert (
        "shows no sign of editing" in finding.reasons[0]
        and "lens and encoding" in finding.reasons[1]
    )


def test_the_fingerprint_outranks_metadata(camera, genuine):
    forged = as_camera_saves(opened(genuine), genuine, {TAG.Model: "Other"})
    finding = verify(camera, Picture(forged))
    assert finding.verdict == "match"
    assert any("“Other”" in reason for reason in finding.reasons)


@pytest.mark.parametrize(
    "save",
    [
        lambda image, like: saved(image),
        lambda image, like: saved(image, exif=opened(like).info["exif"]),
        lambda image, like: saved(image, exif=opened(like).info["exif"], subsampling="4:2:2"),
        lambda image, like: as_camera_saves(image, like, {TAG.Software: "Adobe Lightroom"}),
        lambda image, like: as_camera_saves(image, like, {TAG.DateTime: "2026:05:05 10:00:00"}),
    ],
    ids=["stripped", "metadata kept", "layout kept", "editor named", "changed later"],
)
def test_a_straightened_genuine_photo_is_never_accused(camera, genuine, save):
    straightened = opened(genuine).rotate(20, Image.Resampling.BICUBIC)
    finding = verify(camera, Picture(save(straightened, genuine)))
    assert (finding.verdict, finding.basis) == ("inconclusive", "should_have_shown")
    assert any("original file" in reason for reason in finding.reasons)


def test_an_original_that_stabilisation_moved_still_matches(camera, genuine):
    moved = opened(genuine).resize((768, 512), Image.Resampling.LANCZOS, (12, 3, 762, 503))
    assert verify(camera, Picture(as_camera_saves(moved, genuine))).verdict == "match"


def test_an_original_that_the_camera_bent_is_matched_whole(enrolled, unit):
    camera = enrolled(unit(1, (1280, 896), focal_length=50).photograph(shot=n) for n in range(5))
    original = unit(1, (1280, 896), focal_length=16).photograph(shot=9)
    lens = np.array([[780, 0, 640], [0, 780, 448], [0, 0, 1.0]])
    bent = cv2.undistort(np.asarray(opened(original)), lens, np.array([-0.15, 0, 0, 0]))
    finding = verify(camera, Picture(as_camera_saves(Image.fromarray(bent), original)))
    assert (finding.verdict, finding.foreign_regions) == ("match", ())
    assert "lens correction" in finding.placement.description


def test_a_thumbnail_is_too_degraded_and_has_no_rate(camera, genuine):
    finding = verify(camera, picture(resized(opened(genuine), 160), quality=40))
    assert (finding.basis, finding.tpr, finding.fpr) == ("too_degraded", None, None)
    assert any("No measured rate" in reason for reason in finding.reasons)


def test_a_copy_is_looked_up_on_trials_at_least_as_degraded(camera, genuine):
    finding = verify(camera, picture(resized(opened(genuine), 700), quality=80))
    assert (finding.verdict, finding.roc.condition) == ("match", "shrunk to 640 px, JPEG 70")


def test_a_lens_never_enrolled_is_inconclusive(camera, unit):
    finding = verify(camera, Picture(unit(7, focal_length=1.6).photograph(shot=0)))
    assert (finding.verdict, finding.basis) == ("inconclusive", "other_mode")


@pytest.mark.parametrize(
    "copy",
    [
        lambda data: data,
        lambda data: saved(resized(opened(data), 500)),
        lambda data: saved(opened(data).crop((100, 50, 700, 450)).rotate(90, expand=True)),
    ],
    ids=["itself", "shrunk", "cropped and turned"],
)
def test_a_reference_proves_nothing(camera, own, copy):
    finding = verify(camera, Picture(copy(own[3])))
    assert (finding.verdict, finding.basis) == ("inconclusive", "is_reference")
    assert "03.jpg" in finding.reasons[1]


@pytest.mark.parametrize("size", [(768, 512), (1, 1), (5000, 20)])
def test_blank_and_tiny_pictures_are_inconclusive(camera, size):
    finding = verify(camera, picture(Image.new("L", size, 128)))
    assert (finding.verdict, finding.basis, finding.score) == ("inconclusive", "blank", 0)


@pytest.mark.parametrize(
    "shape", [(64, 64), (70, 3000), (900, 65), (20000, 100), (64, 12000), (512, 768)]
)
@pytest.mark.parametrize("levels", [(0, 256), (250, 256)], ids=["noise", "burnt out"])
def test_odd_pictures_get_a_finite_inconclusive_answer(camera, shape, levels):
    noise = np.random.default_rng(0).integers(*levels, shape, np.uint8)
    assert verify(camera, picture(Image.fromarray(noise), "PNG")).verdict == "inconclusive"


def test_a_search_cut_short_is_inconclusive(camera, borrowed):
    finding = verify(camera, Picture(borrowed), deadline=time.monotonic())
    assert (finding.verdict, finding.basis) == ("inconclusive", "cut_short")


@pytest.mark.parametrize("tag", [1, 6])
def test_a_pasted_region_is_located_and_named_first(enrolled, unit, tag):
    sensor = unit(1, (1280, 896))
    camera = enrolled(sensor.photograph(shot=shot) for shot in range(5))
    original = sensor.photograph(shot=50)
    host = opened(original)
    host.paste(opened(unit(2).photograph(shot=0)).crop((0, 0, 400, 400)), (760, 120))
    finding = verify(camera, Picture(as_camera_saves(host, original, {TAG.Orientation: tag})))
    assert finding.verdict == "match"
    assert "one region lacks" in finding.reasons[0]
    (box,) = finding.foreign_regions
    centre = box.x + box.width / 2, box.y + box.height / 2
    assert centre == pytest.approx((960, 320) if tag == 1 else (576, 960), abs=64)
    assert (box.width, box.height) == pytest.approx((400, 400), abs=130)
    assert any(patch.reading == "absent" for patch in finding.patches)


def test_a_burnt_out_region_is_unclear_and_not_foreign(camera, genuine):
    image = opened(genuine)
    image.paste("white", (0, 0, 384, 320))
    finding = verify(camera, picture(image, quality=95))
    assert (finding.verdict, finding.foreign_regions) == ("match", ())
    assert finding.patches[0].reading == "unclear"

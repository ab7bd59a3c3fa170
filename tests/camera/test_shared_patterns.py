"""What two cameras can have in common must never make a match."""

import cv2
import numpy as np
import pytest
from photos import as_camera_saves, opened
from PIL import Image, ImageDraw, ImageOps

from sourceprint.camera.comparison import compare
from sourceprint.camera.decide.examination import Examiner
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.verification import verify
from sourceprint.media.pictures import Picture


def watermark(opacity):
    def apply(image):
        marked = image.copy()
        ImageDraw.Draw(marked).text((330, 420), "NEWS AGENCY", "white", font_size=60)
        return Image.blend(image, marked, opacity)

    return apply


def scattered(image):
    marked = image.copy()
    for place in ((30, 60), (430, 110), (200, 280), (40, 420), (460, 450)):
        ImageDraw.Draw(marked).text(place, "Daily News", "white", font_size=44)
    return Image.blend(image, marked, 0.35)


def border(image):
    return ImageOps.expand(ImageOps.crop(image, 14), 14, (200, 30, 30))


def dither(period):
    def apply(image):
        tile = np.random.default_rng(0).integers(-1, 2, (period, period, 1))
        pixels = np.asarray(image) + np.tile(tile, (32, 32, 1))[:512, :768]
        return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))

    return apply


@pytest.mark.parametrize(
    "overlay",
    [watermark(1), watermark(0.3), watermark(0.06), scattered, border, dither(24), dither(128)],
    ids=[
        "opaque watermark",
        "translucent watermark",
        "faint watermark",
        "scattered watermark",
        "border",
        "grid",
        "dither",
    ],
)
def test_an_overlay_does_not_match(enrolled, own, genuine, borrowed, overlay):
    def marked(data):
        return as_camera_saves(overlay(opened(data)), data)

    camera = enrolled(map(marked, own))
    assert verify(camera, Picture(marked(genuine))).verdict == "match"
    assert verify(camera, Picture(marked(borrowed))).verdict != "match"
    assert compare(Picture(marked(genuine)), Picture(marked(borrowed))).verdict != "match"


def test_a_watermark_does_not_smuggle_a_twin_in(enrolled, own, unit):
    strays = [unit(2).photograph(shot=shot) for shot in range(3)]
    camera = enrolled(as_camera_saves(scattered(opened(each)), each) for each in own + strays)
    assert len(camera.card.sources) == len(own)


def scene(seed, contrast):
    random = np.random.default_rng(seed)
    layers = (cv2.GaussianBlur(random.normal(size=(512, 768)), (0, 0), s) * s for s in (1, 3, 9))
    return np.dstack([(128 + contrast * sum(layers)).clip(0, 255).astype(np.uint8)] * 3)


@pytest.mark.parametrize("contrast", [8, 40])
@pytest.mark.parametrize("burst", [1, 4, 8])
def test_the_same_scene_from_the_same_tripod_does_not_match(enrolled, unit, burst, contrast):
    view = scene(0, contrast)
    camera = enrolled(unit(1).photograph(view if n < burst else None, shot=n) for n in range(8))
    assert len(camera.card.sources) == 8
    assert any("burst" in remark for remark in camera.card.remarks) == (burst > 1)
    assert verify(camera, Picture(unit(2).photograph(view, shot=20))).verdict != "match"
    assert verify(camera, Picture(unit(1).photograph(shot=21))).verdict == "match"


def test_a_tripod_does_not_smuggle_a_twin_in(enrolled, unit):
    camera = enrolled(unit(1 + n // 8).photograph(scene(0, 20), shot=n) for n in range(11))
    assert [each.name for each in camera.card.sources] == [f"0{n}.jpg" for n in range(8)]


def test_one_scene_cannot_rule_a_photo_out(enrolled, unit, borrowed):
    camera = enrolled(unit(1).photograph(scene(0, 40), shot=shot) for shot in range(5))
    assert verify(camera, Picture(borrowed)).verdict == "inconclusive"


def test_two_cameras_on_one_tripod_do_not_compare_as_one(unit):
    first, second = (Picture(unit(n).photograph(scene(0, 40), shot=n)) for n in (1, 2))
    found = compare(first, second)
    assert (found.verdict, found.same_exposure) == ("inconclusive", False)


def test_other_sensors_score_as_noise(camera, unit):
    photos = (DecodedPhoto(Picture(unit(n).photograph(shot=n))) for n in range(10, 22))
    assert max(Examiner().first_look(camera, each).attempt.score for each in photos) < 4

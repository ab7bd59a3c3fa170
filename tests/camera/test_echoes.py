"""Phones merge frames, each moved to line up the scene, so the pattern lies in several places."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from photos import as_camera_saves, opened
from PIL import Image

from sourceprint.camera.comparison import compare
from sourceprint.camera.fingerprint import echoes
from sourceprint.camera.fingerprint.warp import Warp
from sourceprint.camera.residual.denoising import to_noise
from sourceprint.camera.verification import verify
from sourceprint.media.pictures import Picture

SIZE = (768, 512)


def warp(*pixels):
    return Warp.in_pixels(np.array(pixels, complex), SIZE)


def noise(seed, sigma=0.7):
    plane = np.random.default_rng(seed).standard_normal(SIZE[::-1], np.float32)
    blurred = cv2.GaussianBlur(plane, (0, 0), sigma)
    return blurred / blurred.std()


@settings(max_examples=12)
@given(*(st.floats(-limit, limit) for limit in (9, 9, 0.006, 0.006)))
def test_a_planted_shift_zoom_and_turn_are_recovered(across, down, zoom, turn):
    linear = np.array([[1 + zoom, -turn], [turn, 1 + zoom]])
    centre = (np.array(SIZE) - 1) / 2
    matrix = np.c_[linear, centre - linear @ centre + (across, down)]
    shown = cv2.warpAffine(noise(0), matrix, SIZE, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
    residual, pattern = to_noise(0.1 * shown + noise(1), 25), to_noise(noise(0), 25)
    found = echoes.find(residual, pattern)
    corner = complex(*SIZE) / 2
    planted = complex(across, down) + complex(zoom, turn) * corner
    assert abs(found[0].warp.at(np.array([corner]), SIZE)[0] - planted) < 0.6
    gathered = echoes.gathered(residual, found)
    assert np.corrcoef(gathered.ravel(), pattern.ravel())[0, 1] > 0.085


def test_noise_has_no_echoes():
    pattern = to_noise(noise(0), 25)
    assert not any(echoes.find(to_noise(noise(seed), 25), pattern) for seed in range(1, 25))


def test_a_wider_warp_has_less_of_the_budget(camera, unit):
    findings = [
        verify(camera, Picture(unit(1).photograph(shot=30, frames=frames)))
        for frames in ([], [warp(3)], [warp(9 - 7j, 4 + 3j)], [warp(3), warp(9 - 7j, 4 + 3j)])
    ]
    assert {each.verdict for each in findings} == {"match"}
    thresholds = [each.threshold for each in findings]
    assert thresholds == sorted(thresholds) and thresholds[1] > thresholds[0] + 1


@pytest.mark.parametrize(
    "frames",
    [
        [warp(-3 + 2j, 1.5)],
        [warp(11 - 9j, 3j), warp(-6 + 4j)],
        [warp(5j, 2, 0, 2 + 1j, 3, -2j), warp(-8), warp(7 + 7j, -2)],
    ],
    ids=["focused", "two frames", "three, one of them bent"],
)
def test_a_merged_original_matches_with_no_outline(camera, unit, own, frames):
    merged = Picture(unit(1).photograph(shot=31, frames=frames))
    finding = verify(camera, merged)
    assert (finding.verdict, finding.foreign_regions) == ("match", ())
    assert finding.score > 0.7 * finding.expected_score / len(frames) ** 0.5
    assert compare(Picture(own[0]), merged).verdict == "match"
    twin = Picture(unit(2).photograph(shot=31, frames=frames))
    assert verify(camera, twin).verdict == "mismatch"


def test_references_are_lined_up_before_they_are_summed(enrolled, unit, genuine):
    random = np.random.default_rng(0)
    shifts = random.uniform(-11, 11, (8, 2)) @ [1, 1j]
    frames = [[Warp(), warp(shift, random.uniform(-3, 3))] for shift in shifts]
    merged = enrolled(unit(1).photograph(shot=n, frames=each) for n, each in enumerate(frames))
    halved = enrolled(unit(1, unevenness=0.006).photograph(shot=n) for n in range(8))
    assert sum("had moved the pattern" in remark for remark in merged.card.remarks) >= 7
    with_echoes, without = (verify(each, Picture(genuine)).score for each in (merged, halved))
    assert with_echoes > 1.12 * without


def test_references_that_the_camera_moved_are_used(enrolled, own, unit):
    moved = [unit(1).photograph(shot=20 + n, frames=[warp(4 * n - 5j, n)]) for n in range(3)]
    assert len(enrolled(own[:5] + moved).card.sources) == 8


def test_a_region_that_moved_by_itself_is_not_foreign(enrolled, unit):
    sensor = unit(1, (1280, 896))
    camera = enrolled(sensor.photograph(shot=shot) for shot in range(5))
    original = sensor.photograph(shot=50)
    image = opened(original)
    image.paste(image.crop((767, 115, 1167, 515)), (760, 120))
    finding = verify(camera, Picture(as_camera_saves(image, original)))
    assert (finding.verdict, finding.foreign_regions) == ("match", ())


def test_a_hand_held_view_of_a_reference_proves_nothing(enrolled, unit):
    view = np.dstack([(128 + 25 * noise(5, 1.2) + 25 * noise(6, 8)).clip(0, 255)] * 3).astype("u1")
    camera = enrolled(unit(1).photograph(None if n else view, shot=n) for n in range(6))
    nearby = np.asarray(
        Image.fromarray(view).rotate(0.3, Image.Resampling.BICUBIC, translate=(9, 6))
    )
    assert verify(camera, Picture(unit(2).photograph(nearby, shot=9))).verdict != "match"

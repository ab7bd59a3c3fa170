"""Pooling a set's evidence, and sorting a folder by camera."""

import numpy as np
import pytest
from commands import results
from hypothesis import given, settings
from hypothesis import strategies as st
from photos import folder_of, opened, resized, saved, with_grain

from sourceprint.camera.enroll.pairs import Clusters
from sourceprint.camera.group.joining import join
from sourceprint.camera.group.linking import threshold
from sourceprint.camera.group.sorting import group
from sourceprint.camera.together import together
from sourceprint.media.files import Named
from sourceprint.store import Store


def named(photos):
    return [Named(f"{n:02}.jpg", lambda data=data: data) for n, data in enumerate(photos)]


def faint(data, turn=0):
    return saved(resized(opened(data), 300).rotate(turn, expand=True), quality=70)


@pytest.fixture(scope="module")
def copies(unit):
    return lambda seed, count: [
        faint(unit(seed).photograph(shot=50 + n), -90 * (n % 2)) for n in range(count)
    ]


def test_copies_too_faint_alone_match_together(camera, copies):
    found = together(camera, named([*copies(1, 12), b"junk"]))
    assert found.verdict == "match" and "does not prove it of each one" in found.reasons[0]
    assert {each.verdict for each in found.files[:12]} == {"inconclusive"}
    assert "12.jpg" in found.reasons[-1] and found.files[12].error


def test_a_set_outscores_its_files(camera, unit):
    copies = [
        saved(resized(opened(unit(1).photograph(shot=n)), 400), quality=70) for n in range(60, 65)
    ]
    found = together(camera, named(copies))
    assert found.score > max(each.score for each in found.files)


def test_no_one_file_carries_a_set(camera, copies, genuine, borrowed, own):
    again = [saved(opened(genuine)), saved(opened(genuine).crop((60, 40, 700, 480)))]
    found = together(camera, named([genuine, *again, own[0], borrowed, *copies(2, 4)]))
    assert found.verdict == "inconclusive" and abs(found.score) < 3.5
    assert [each.verdict for each in found.files[:3]] == ["match"] * 3
    assert sum(bool(each.not_counted) for each in found.files[:4]) == 3
    assert "04.jpg" in found.lacking


def groups_of(photos, cameras=()):
    return [each.group for each in group(named(photos), cameras).files]


def test_twins_turns_and_copies_are_sorted(unit, camera):
    first = [unit(1).photograph(shot=shot) for shot in range(20, 25)]
    turned = saved(opened(first[3]).rotate(180), quality=95)
    shrunk = saved(resized(opened(first[4]), 600).rotate(90, expand=True), quality=95)
    second = [unit(2).photograph(shot=shot) for shot in range(30, 33)]
    alone = unit(3).photograph(shot=40)
    found = group(named([*first[:3], turned, shrunk, *second, alone, alone]), [camera]).files
    assert [each.group for each in found] == [1] * 5 + [2] * 3 + [None] * 2
    assert [each.camera for each in found[4:6]] == ["Ana", None]
    assert "copy of 08.jpg" in found[-1].reasons[1]


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_a_faint_camera_is_found_among_strangers_and_no_stranger_joins(seed):
    count, own = 120, 24
    noise = np.random.default_rng(seed).normal(size=(2, count, count))
    scores = (noise + noise.swapaxes(1, 2)) / np.sqrt(2)
    scores[0, :own, :own] += 3  # no pair comes near the threshold
    apart = 1 - np.eye(count)
    clusters = Clusters(range(count), 100 * scores * apart, np.array([1e4 * apart] * 2), 0 * scores)
    [found] = (e for e in join(clusters, [""] * count, threshold(count)) if len(e) > 1)
    assert max(found) < own and len(found) > 0.7 * own


def test_a_repeating_pattern_does_not_link_twins(unit):
    shared = np.tile(np.random.default_rng(0).normal(0, 1, (512, 110)), 7)[:, :768]
    sensors = [unit(seed, software_noise=shared) for seed in (1, 2)]
    photos = [each.photograph(shot=shot) for each in sensors for shot in range(4)]
    found = groups_of(photos)
    assert len(set(found[:4])) == len(set(found[4:])) == 1 and set(found) == {1, 2}


@pytest.mark.parametrize("repeating", [False, True])
def test_a_grain_filter_links_nothing(unit, repeating):
    plain = (opened(unit(seed).photograph(shot=seed)) for seed in range(1, 5))
    filtered = [with_grain(each, 4, repeating=repeating) for each in plain]
    assert groups_of(map(saved, filtered)) == [None] * 4
    smaller = resized(filtered[1], 640).rotate(180)
    assert groups_of(map(saved, (filtered[0], smaller))) == [None] * 2


def test_the_commands(camera, copies, unit, tmp_path):
    Store().offer(camera)
    [pooled] = results(
        "camera", "verify", "Ana", folder_of(tmp_path / "a", copies(1, 3)), "--together"
    )
    assert [each["file"][-6:] for each in pooled["files"]] == ["00.jpg", "01.jpg", "02.jpg"]
    folder = folder_of(tmp_path / "b", [b"junk", *(unit(1).photograph(shot=n) for n in (70, 71))])
    bad, *good = results("camera", "group", folder, status=1)
    assert bad.keys() == {"file", "error"}
    assert [(each["group"], each["camera"]) for each in good] == [(1, "Ana")] * 2

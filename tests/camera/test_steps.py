"""The search's table, the sweep, the evidence and the grouping, each on a planted answer."""

from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from photos import folder_of, opened, saved

from sourceprint.camera.enroll.grouping import group
from sourceprint.camera.enroll.references import Reference, Spool
from sourceprint.camera.fingerprint.evidence import Evidence
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.residual.denoising import to_noise
from sourceprint.camera.residual.probe import Probe
from sourceprint.camera.search import stages
from sourceprint.camera.search.sweep import refine, sweep


def white(seed, shape=(384, 512)):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


PATTERN = white(0)
STORED = to_noise(PATTERN, 20)


def test_the_stages_spend_the_whole_budget_and_no_more():
    assert sum(each.share for each in stages.STAGES) == pytest.approx(1)


@settings(max_examples=10)
@given(st.integers(1, 150), st.integers(1, 100), st.sampled_from([1, 3]))
def test_a_sweep_recovers_the_place_scale_and_turn(x, y, orientation):
    planted = Geometry((512, 384), orientation, x, y, 340, 255)
    fingerprint = Fingerprint.of(STORED)
    shown = fingerprint.seen(planted, (272, 204)) / 20 + 3 * white(1, (204, 272))
    probe = Probe((128 + shown).round().astype(np.uint8))
    found = sweep(probe, fingerprint, [1, 3], scale=0.6, lengths=range(230, 180, -3))
    best = max((each for step in found for each in step), key=lambda each: each.score).geometry
    for _ in range(3):
        _, best = refine(probe, fingerprint, best)
    assert best.orientation == orientation
    assert (best.x, best.y, best.width) == pytest.approx((x, y, 340), abs=1)


@pytest.mark.parametrize("correlation", [0.02, 0.1])
def test_a_score_is_the_correlation_times_the_root_of_the_pixels(correlation):
    residual = to_noise(correlation * PATTERN + np.sqrt(1 - correlation**2) * white(1), 20)
    expected = correlation * np.sqrt(PATTERN.size)
    assert Evidence.of(residual, STORED).score == pytest.approx(expected, abs=3)


def test_other_cameras_score_as_a_standard_normal_however_uneven_the_picture():
    busy = np.linspace(1, 30, 512, dtype=np.float32)
    scores = [Evidence.of(to_noise(white(seed) * busy), STORED).score for seed in range(1, 201)]
    assert (np.mean(scores), np.std(scores)) == pytest.approx((0, 1), abs=0.15)


def test_agreement_in_one_spot_is_local():
    spot, large = white(1, (768, 1024)), white(0, (768, 1024))
    spot[128:192, 128:192] = large[128:192, 128:192]
    assert Evidence.of(to_noise(spot, 20), to_noise(large, 20)).is_local()
    assert not Evidence.of(to_noise(white(1) + 0.03 * PATTERN, 20), STORED).is_local()


def test_grouping_recovers_sensors_turns_and_copies(unit, own, tmp_path):
    upside_down = saved(opened(own[5]).rotate(180), quality=95)
    strays = [unit(2).photograph(shot=shot) for shot in range(2)]
    folder = folder_of(tmp_path, [*own[:5], upside_down, *strays, saved(opened(own[0]))])
    references = [Reference.read(str(path), path.name) for path in sorted(folder.glob("*.jpg"))]
    with closing(Spool(references[0].size)) as spool:
        assert not any(spool.add_all(references))
        found = group(spool)
    assert set(found.main) == set(references[:6])
    assert [each.turn for each in references[:6]] == [1, 1, 1, 1, 1, 3]
    assert [set(each.references) for each in found.outliers] == [set(references[6:8])]
    assert found.duplicates == {references[8]: references[0]}

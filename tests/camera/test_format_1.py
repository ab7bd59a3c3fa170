"""`format-1.zip` is a store that the first release wrote, from two simulated sensors."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from photos import opened, picture, resized

from sourceprint.camera.fingerprint.warp import Warp
from sourceprint.camera.simulation import Sensor
from sourceprint.camera.verification import verify
from sourceprint.media.pictures import Picture
from sourceprint.store import Store

SIZE = (512, 384)
REPEATING = np.tile(np.random.default_rng(7).normal(0, 1.2, (384, 100)), 6)[:, :512]


def photo(seed, shot=9, software_noise=0, **options):
    sensor = Sensor(seed, SIZE, unevenness=0.016, software_noise=software_noise)
    return sensor.photograph(shot=shot, **options)


@pytest.fixture
def stored(home):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), home)
    return lambda name: Store().load(Store().find("camera", name))


def test_it_opens_whole_and_asks_to_be_enrolled_again(stored):
    camera = stored("plain")
    assert (camera.card.format_version, camera.sensors[0].profile.residual) == (1, "one-scale")
    assert [change.action for change in Store().changes()] == ["published"] * 2
    for probe in (Picture(photo(1)), picture(resized(opened(photo(1)), 400))):
        finding = verify(camera, probe)
        assert finding.verdict == "match"
        assert "enrolling it again makes it stronger" in finding.reasons[-1]
    original = verify(camera, Picture(photo(1)))
    assert original.score == pytest.approx(original.expected_score, rel=0.3)
    twin = verify(camera, Picture(photo(2)))
    assert (twin.verdict, twin.roc.genuine.photos) == ("mismatch", 5)
    assert verify(camera, Picture(photo(1, 3))).basis == "is_reference"


def test_it_is_searched_for_echoes(stored):
    moved = photo(1, frames=[Warp.in_pixels(np.array([9 - 6j, 2j]), SIZE)])
    finding = verify(stored("plain"), Picture(moved))
    assert (finding.verdict, finding.foreign_regions) == ("match", ())


def test_its_repeating_pattern_is_discounted(stored):
    own, twin = (Picture(photo(seed, software_noise=REPEATING)) for seed in (3, 4))
    assert verify(stored("repeating"), own).verdict == "match"
    assert verify(stored("repeating"), twin).basis == "shared_pattern"


def test_enrolling_again_takes_over(stored, enrolled):
    stored("plain")
    again = enrolled([photo(1, shot) for shot in range(10, 16)], "plain")
    assert Store().offer(again).objection is None
    camera = stored("plain")
    assert (camera.card.format_version, camera.sensors[0].profile.residual) == (2, "three-scales")
    assert "enrolling it again" not in " ".join(verify(camera, Picture(photo(1))).reasons)

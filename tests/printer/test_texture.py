from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sourceprint.printer import profiles, simulation, texture

GAIN, RAGGEDNESS, BANDING = 1, 3, slice(-6, None)


def printed(printer, sheet=1):
    page = simulation.print_and_scan(printer, ["some artwork for a code of some size"], sheet=sheet)
    return page[205:450, 205:450]


@pytest.mark.parametrize(
    ("change", "feature"),
    [({"gain": 22}, GAIN), ({"raggedness": 12}, RAGGEDNESS), ({"banding": 0.03}, BANDING)],
)
def test_a_planted_flaw_raises_its_measurement(monkeypatch, change, feature):
    before = texture.measure(printed("press-a"))
    monkeypatch.setitem(
        simulation.PRINTERS, "press-a", replace(simulation.PRINTERS["press-a"], **change)
    )
    assert np.max((texture.measure(printed("press-a")) - before)[feature]) > 6


def test_turning_a_code_changes_no_measurement():
    code = printed("inkjet-b")
    assert np.allclose(texture.measure(code), texture.measure(np.rot90(code).copy()), atol=0.7)


@given(st.integers(0, 255), st.integers(0, 255), st.integers(1, 100), st.integers(0, 9))
def test_any_picture_measures_as_finite_numbers(first, second, cell, seed):
    cells = np.random.default_rng(seed).choice([first, second], (90 // cell + 1,) * 2)
    picture = cells.repeat(cell, 0).repeat(cell, 1)[:90, :90].astype(np.uint8)
    assert np.isfinite(texture.measure(picture)).all()


def test_a_misfiled_code_does_not_stretch_a_profile():
    labels, sheets = np.repeat([0, 1], 50), np.repeat(np.arange(10), 10)
    textures = np.random.default_rng(0).normal(size=(100, 27)) + 8 * labels[:, None]
    textures[0] = -20
    fitted, held_out = profiles.fit(textures, labels, sheets, np.zeros((1, 27)))
    assert np.median(held_out[np.arange(100), labels]) == pytest.approx(1, abs=0.05)
    assert fitted.distances(np.full((1, 27), -4.0)).min() > 3


def test_the_simulator_repeats_itself_and_brightness_varies_more_by_sheet_than_by_printer():
    assert (
        simulation.scan("copier") == simulation.scan("copier") != simulation.scan("copier", seed=1)
    )
    means = np.array([[printed(name, n).mean() for n in range(4)] for name in simulation.PRINTERS])
    assert means.mean(1).std() < means.std(1, ddof=1).mean()


def test_a_printer_whose_second_sheet_is_one_odd_code_still_gets_a_profile():
    labels, sheets = np.repeat([0, 1], 50), np.repeat([0, 1, 2, 3], [49, 1, 25, 25])
    textures = np.random.default_rng(0).normal(size=(100, 27)) + 8 * labels[:, None]
    textures[49] = -30
    fitted, _ = profiles.fit(textures, labels, sheets, np.zeros((1, 27)))
    assert fitted.distances(textures[:49]).argmin(1).tolist() == [0] * 49
    assert fitted.distances(np.full((1, 27), 30.0)).min() > 3

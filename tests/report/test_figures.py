from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report import made_up

from sourceprint.core import findings
from sourceprint.core.calibration import Rate
from sourceprint.core.models import METHODS
from sourceprint.printer import results
from sourceprint.report import figures, wording
from sourceprint.report.layout import RateAxis, ScoreAxis
from sourceprint.report.methods import LOOKS

ROC = made_up.CALIBRATION.roc("originals")


def test_every_method_and_basis_has_words_of_its_own():
    assert LOOKS.keys() == METHODS.keys()
    for outcomes, basis in ((wording.BASES, findings.Basis), (wording.CODE_BASES, results.Basis)):
        assert set(outcomes) == set(get_args(basis))
        assert len({heading.summary for heading in outcomes.values()}) == len(outcomes)


@pytest.mark.parametrize("basis", get_args(findings.Basis))
def test_the_heading_never_says_more_than_the_verdict(basis):
    [exhibit] = made_up.case(basis=basis).exhibits
    assert exhibit.heading.verdict.lower() == exhibit.stamp.verdict
    if exhibit.stamp.verdict == "inconclusive":
        assert exhibit.heading.tone in ("neutral", "caution")


def test_a_reference_shows_no_score_or_heatmap_that_could_pass_for_a_match():
    [exhibit] = made_up.case(basis="is_reference", score=900).exhibits
    assert (exhibit.claim, exhibit.patches) == (None, ())


def test_a_foreign_region_changes_the_heading_and_is_outlined():
    region = findings.Box(x=0, y=100, width=100, height=100)
    [exhibit] = made_up.case(foreign_regions=[region]).exhibits
    assert (exhibit.heading.verdict, exhibit.heading.tone) == ("Partial match", "caution")
    [outline] = figures.heatmap(exhibit, 0.5).select_traces({"name": "outline"})
    assert set(zip(outline.x[:4], outline.y[:4], strict=True)) == {
        (x, y) for x in (0, 100) for y in (100, 200)
    }


def test_the_heatmap_puts_each_reading_in_its_place():
    [exhibit] = made_up.case().exhibits
    cells, hatching = figures.heatmap(exhibit, 0.3).data
    assert (cells.x, cells.y, cells.opacity) == ((0, 100, 300), (0, 100, 200), 0.3)
    labels = [[exhibit.look.bands[band].label for band in row] for row in cells.z]
    present, absent, unclear = exhibit.look.readings
    assert labels == [[present, present], [absent, unclear]]
    assert cells.z[0][0] < cells.z[0][1]
    assert "Score: 25.0" in cells.text[0][1]
    assert set(hatching.x) == {100, 300, None}


def test_the_scale_does_not_depend_on_the_photo():
    whole, faint = (
        figures.heatmap(made_up.case(patches=patches).exhibits[0], 1).data[0]
        for patches in (made_up.PATCHES, made_up.PATCHES[:1])
    )
    for setting in ("zmin", "zmax", "colorscale"):
        assert whole[setting] == faint[setting]
    assert whole.z[0][0] == faint.z[0][0]


def test_every_point_of_the_curve_looks_up_its_own_rates():
    [curve] = figures.roc_curve(ROC, LOOKS["fingerprint"], RateAxis()).data
    assert (curve.x[0], curve.y[0], curve.x[-1], curve.y[-1]) == (0, 0, 1, 1)
    for x, y, [score] in zip(curve.x, curve.y, curve.customdata, strict=True):
        assert (x, y) == (ROC.lookup(score).fpr.value, ROC.lookup(score).tpr.value)


def test_the_log_axis_keeps_zero_apart_from_the_smallest_rate():
    axis = RateAxis.logarithmic(ROC)
    assert [tick.label for tick in axis.ticks] == ["0%", "1%", "10%", "100%"]
    assert 0 == axis.position(0) < axis.position(0.01) < axis.position(0.1) < axis.position(1) == 1


@given(st.floats(-1e6, 1e6))
def test_any_score_has_a_place_on_the_strip(score):
    axis = ScoreAxis([ROC], score, None)
    assert 0 < axis.position(score) < 100
    assert (axis.position(score) - axis.position(50)) * (score - 50) >= 0


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_a_rate_is_never_rounded_to_a_certainty(share):
    assert 0 < float(wording.percent(share).split()[-1].rstrip("%")) < 100


def test_a_rate_names_its_count_its_photos_and_its_interval():
    said = wording.evidence(Rate.of(0, 40, 10), "photo")
    assert said == "0 of 40 trials from 10 photos; 95% interval 0% to 31%"

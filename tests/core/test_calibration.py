import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from sourceprint.core.calibration import Calibration, Rate, Trial, decide

SCORES = st.lists(st.integers(-5, 20), min_size=1, max_size=12)


def trials(kind, scores):
    return [Trial(photo=f"{n}", kind=kind, condition="c", score=s) for n, s in enumerate(scores)]


@given(SCORES, SCORES, st.integers(-6, 21))
def test_a_lookup_counts_what_is_flagged(genuine, other, score):
    roc = Calibration.of(trials("genuine", genuine) + trials("other", other)).roc("c")
    found = roc.lookup(score)
    assert found.tpr.count == sum(each <= score for each in other)
    assert found.fpr.count == sum(each <= score for each in genuine)
    labels = [1] * len(genuine) + [0] * len(other)
    assert roc.auc == pytest.approx(roc_auc_score(labels, genuine + other))


@given(st.integers(0, 30), st.integers(1, 30))
def test_intervals_are_clopper_pearson(hits, misses):
    rate, exact = Rate.of(hits, hits + misses), binomtest(hits, hits + misses).proportion_ci()
    assert (rate.low, rate.high) == pytest.approx(tuple(exact), abs=1e-6)


def test_tiles_of_one_photo_do_not_narrow_an_interval():
    assert Rate.of(0, 40, photos=10).high == Rate.of(0, 10).high


@pytest.mark.parametrize(("real", "kind"), [(4, "surrogate"), (5, "other")])
def test_surrogates_stand_in_only_while_real_others_are_few(real, kind):
    every = trials("genuine", [9]) + trials("surrogate", [0] * 7) + trials("other", [1] * real)
    other = Calibration.of(every).roc("c").other
    assert (other.kind, len(set(other.scores))) == (kind, 1)


def test_the_verdict_has_three_ways():
    verdicts = [decide(score, match_above=5, mismatch_below=1) for score in (0, 3, 6)]
    assert verdicts == ["mismatch", "inconclusive", "match"]
    assert decide(0, match_above=None, mismatch_below=None) == "inconclusive"

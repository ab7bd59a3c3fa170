"""Noise that a model's software gives to every unit must never make a match."""

import cv2
import numpy as np
import pytest
from photos import folder_of, opened, picture, resized, saved

from sourceprint.camera.comparison import compare
from sourceprint.camera.verification import verify
from sourceprint.core.errors import BadInputError
from sourceprint.media.pictures import Picture
from sourceprint.screening.batch import Batch
from sourceprint.screening.packed_question import PackedQuestion
from sourceprint.screening.question import Question
from sourceprint.store import Store

PHONE = {"make": "Acme", "model": "Acme 12"}
_DOWN, _ACROSS = np.indices((512, 768))
_NOISE = np.random.default_rng(3).normal(0, 1.2, 512 * 768)
SOFTWARE = {
    "across": _NOISE[_DOWN * 150 + _ACROSS % 150],
    "slanted": _NOISE[(_DOWN * 768 + _ACROSS) % (768 * 70 + 131)],
    "unrepeated": cv2.GaussianBlur(_NOISE.reshape(512, 768), (0, 0), 0.5) * 1.5,
}


@pytest.fixture(scope="module")
def phone(unit):
    """`phone(seed, kind)` gives ten of that unit's photos."""

    def photos(seed, kind=None, **options):
        sensor = unit(seed, **(PHONE | options), software_noise=SOFTWARE.get(kind, 0))
        return [sensor.photograph(shot=shot) for shot in range(10)]

    return photos


def publish(*cameras):
    for each in cameras:
        Store().publish(each.card, each.arrays)
    return Store().load(Store().find("camera", cameras[0].card.name))


@pytest.mark.parametrize("kind", ["across", "slanted"])
def test_a_repeating_pattern_is_discounted(enrolled, phone, kind):
    own, twin = phone(1, kind), phone(2, kind)
    camera = enrolled(own[:8])
    assert any("repeating pattern" in remark for remark in camera.card.remarks)
    assert verify(camera, Picture(own[9])).verdict == "match"
    assert compare(Picture(own[0]), Picture(own[9])).verdict == "match"
    publish(camera)
    for probe in (Picture(twin[0]), picture(resized(opened(twin[1]), 600).rotate(90, expand=True))):
        finding = verify(camera, probe)
        assert (finding.verdict, finding.basis) == ("inconclusive", "shared_pattern")
        assert Question.identify(Store()).ask(probe.data).camera is None
        found = compare(Picture(own[0]), probe)
        assert (found.verdict, found.shared_pattern) == ("inconclusive", True)


def test_a_repeat_too_faint_to_see_in_the_references_is_found_in_the_probe(enrolled, unit):
    faint, strong = (unit(n, software_noise=SOFTWARE["across"] * k) for n, k in ((1, 0.1), (2, 2)))
    camera = enrolled(faint.photograph(shot=shot) for shot in range(6))
    assert not camera.sensors[0].repeats
    assert verify(camera, Picture(strong.photograph(shot=0))).basis == "shared_pattern"


def test_what_the_others_share_is_cancelled(enrolled, phone, tmp_path):
    own, second, third = (phone(seed, "unrepeated") for seed in (1, 2, 3))
    camera = enrolled(own[:8], others=[folder_of(tmp_path / "others", second[:6])])
    assert [verify(camera, Picture(each[9])).basis for each in (second, third)] == 2 * [
        "shared_pattern"
    ]
    finding = verify(camera, Picture(own[9]))
    assert (finding.verdict, finding.scope) == ("match", "device")


def test_what_a_unit_enrolled_later_shares_is_cancelled_everywhere(enrolled, phone):
    own, second, third = (phone(seed, "unrepeated") for seed in (1, 2, 3))
    camera = publish(enrolled(own[:8]), enrolled(second[:8], "Ben"))
    assert verify(camera, Picture(own[9])).scope == "device"
    assert Question.identify(Store()).ask(second[9]).camera == "Ben"
    assert Question.identify(Store()).ask(third[9]).camera is None
    Store().share(Store().find("camera", "Ana"))
    for question in (Question.verify(Store(), "Ana"), Question.verify(Store(guest=True), "Ana")):
        for answer in (question.answer(third[9]), PackedQuestion.of(question).answer(third[9])):
            assert answer.basis == "shared_pattern"
            assert "Ben" not in answer.model_dump_json()


def test_one_phone_under_two_names_does_not_cancel_itself(enrolled, phone, tmp_path):
    own = phone(1, "unrepeated")
    twice = publish(enrolled(own[:5]), enrolled(own[4:9], "Again"))
    mistaken = enrolled(own[:5], others=[folder_of(tmp_path / "others", own[5:9])])
    for camera in (twice, mistaken):
        finding = verify(camera, Picture(own[9]))
        assert (finding.verdict, finding.scope) == ("match", "model")


def test_a_match_claims_only_what_was_tested(enrolled, phone, camera, genuine, tmp_path):
    own, second = phone(1), phone(2)
    alone = enrolled(own[:6])
    finding = verify(alone, Picture(own[9]))
    assert finding.scope == compare(Picture(own[0]), Picture(own[1])).scope == "model"
    assert "this phone, or possibly another of its model" in finding.reasons[0]
    assert "second phone" in finding.reasons[1]
    given = enrolled(own[:6], others=[folder_of(tmp_path / "others", second[:3])])
    unrelated = publish(alone, enrolled(phone(3, model="Acme 13")[:6], "Cy"))
    assert verify(unrelated, Picture(own[9])).scope == "model"
    for tested in (given, publish(alone, enrolled(second[:6], "Ben"))):
        assert verify(tested, Picture(own[9])).scope == "device"
    assert verify(camera, Picture(genuine)).scope == "device"
    assert verify(camera, Picture(second[0])).scope is None


def test_a_pipeline_known_to_share_needs_a_second_unit(enrolled, phone):
    own, second, third = (phone(n, "unrepeated", model="SM-G998B") for n in (1, 2, 3))
    alone = enrolled(own[:8])
    for probe in (Picture(own[9]), Picture(third[9]), picture(resized(opened(third[9]), 600))):
        finding = verify(alone, probe)
        assert (finding.verdict, finding.basis) == ("inconclusive", "shared_pattern")
        assert any("second phone" in reason for reason in finding.reasons)
        assert compare(Picture(own[0]), probe).verdict == "inconclusive"
    settled = publish(alone, enrolled(second[:8], "Ben"))
    assert [verify(settled, Picture(each[9])).verdict for each in (own, third)] == [
        "match",
        "inconclusive",
    ]


def test_a_pattern_that_only_some_modes_add_does_not_split_the_references(enrolled, unit):
    plain, marked = (
        unit(1, **PHONE, unevenness=0.003, software_noise=each) for each in (0, SOFTWARE["across"])
    )
    photos = [(marked if shot < 3 else plain).photograph(shot=shot) for shot in range(7)]
    assert len(enrolled(photos).card.sources) == 7


def test_another_lens_of_the_model_is_no_second_unit(enrolled, phone, tmp_path):
    own, twin = (phone(seed, "unrepeated", model="SM-G998B") for seed in (1, 2))
    wide = phone(3, model="SM-G998B", focal_length=2.2)
    camera = enrolled(own[:6], others=[folder_of(tmp_path / "others", wide[:4])])
    assert verify(camera, Picture(twin[0])).basis == "shared_pattern"


def test_one_phone_that_apps_name_differently_does_not_cancel_itself(enrolled, phone):
    own, renamed = phone(1), phone(1, model="AC-12X")
    camera = publish(enrolled(own[:5]), enrolled(renamed[4:9], "Again"))
    assert verify(camera, Picture(own[9])).verdict == "match"


def test_a_batch_outlives_a_twins_removal_and_is_not_resumed_without_it(enrolled, phone, tmp_path):
    own, twin = (phone(seed, "unrepeated") for seed in (1, 2))
    publish(enrolled(own[:6]), enrolled(twin[:6], "Ben"))
    question, photos = Question.verify(Store(), "Ana"), [folder_of(tmp_path / "photos", twin[8:])]
    with Batch(question, photos, resume=tmp_path / "resume") as batch:
        assert {each.answer.basis for each in batch} == {"shared_pattern"}
    Store().remove(Store().find("camera", "Ben"))
    assert question.answer(saved(resized(opened(twin[9]), 400))).verdict == "inconclusive"
    with (
        pytest.raises(BadInputError),
        Batch(Question.verify(Store(), "Ana"), photos, resume=tmp_path / "resume"),
    ):
        pass

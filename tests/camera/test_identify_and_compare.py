import pytest
from photos import opened, picture, resized

from sourceprint.camera.comparison import compare
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.identification import identify
from sourceprint.camera.verification import verify
from sourceprint.media.pictures import Picture


@pytest.fixture(scope="module")
def twin(enrolled, unit):
    return enrolled((unit(2).photograph(shot=shot) for shot in range(5)), "Ben")


@pytest.mark.parametrize(
    "copy",
    [Picture, lambda data: picture(resized(opened(data).crop((90, 30, 700, 440)), 500))],
    ids=["original", "cropped and shrunk"],
)
def test_the_right_twin_is_named(camera, twin, genuine, borrowed, copy):
    for data, name in ((genuine, "Ana"), (borrowed, "Ben")):
        found = identify([camera, twin], copy(data))
        assert found.camera == found.finding.model == found.candidates[0].camera == name
        assert found.candidates[1].verdict != "match"


def test_an_unknown_camera_is_nobodys(camera, twin, unit):
    found = identify([camera, twin], Picture(unit(3).photograph(shot=0)))
    assert (found.camera, found.finding) == (None, None)
    assert [each.verdict for each in found.candidates] == ["mismatch"] * 2


def test_a_reference_identifies_nothing(camera, twin, own):
    found = identify([camera, twin], Picture(own[0]))
    assert (found.camera, found.finding.basis) == (None, "is_reference")


def test_many_cameras_share_the_budget(camera, twin, genuine):
    crowd = [Camera(twin.card.model_copy(update={"name": f"{n}"}), twin.arrays) for n in range(40)]
    found = identify([*crowd, camera], Picture(genuine))
    assert (found.camera, len(found.candidates)) == ("Ana", 41)
    assert found.finding.threshold > verify(camera, Picture(genuine)).threshold + 0.5


def test_two_photos_of_one_sensor_match_either_way_round(own, genuine):
    first, second = Picture(own[0]), picture(opened(genuine).rotate(90, expand=True), quality=95)
    assert compare(first, second).verdict == "match"
    assert compare(second, first).score == compare(first, second).score


def test_twins_are_inconclusive_and_never_a_mismatch(genuine, borrowed):
    found = compare(Picture(genuine), Picture(borrowed))
    assert (found.verdict, found.same_exposure) == ("inconclusive", False)


@pytest.mark.parametrize(
    "copy",
    [
        Picture,
        lambda data: picture(resized(opened(data), 500)),
        lambda data: picture(opened(data).crop((90, 30, 700, 440))),
    ],
    ids=["itself", "shrunk", "cropped"],
)
def test_copies_of_one_exposure_are_called_that(genuine, copy):
    found = compare(Picture(genuine), copy(genuine))
    assert (found.verdict, found.same_exposure) == ("inconclusive", True)

import numpy as np
import pytest
from networks import shot, shots
from photos import as_camera_saves, folder_of, opened, picture, resized, saved
from PIL import Image, ImageOps

from sourceprint.camera.enroll.enrollment import enroll as enroll_fingerprint
from sourceprint.camera.enroll.references import Reference
from sourceprint.camera.fingerprint.kinship import relate
from sourceprint.camera.simulation import Sensor
from sourceprint.camera.vgg16 import weights
from sourceprint.camera.vgg16.details import Recipe
from sourceprint.camera.vgg16.enrollment import enroll
from sourceprint.camera.vgg16.patch_fingerprint import PatchFingerprint, reading
from sourceprint.core.errors import BadInputError
from sourceprint.core.models import verify
from sourceprint.media.pictures import Picture
from sourceprint.screening.question import Question
from sourceprint.store import Store

OWN_MODEL = "Simulated plain"


@pytest.fixture(scope="module")
def learn(tmp_path_factory, vgg_weights):
    """`learn(count, *others)`, where each of the others is arguments for `shots`."""
    home = tmp_path_factory.mktemp("home")

    def camera(count, *others, strays=0, **recipe):
        folder = tmp_path_factory.mktemp("photos")
        for index, each in enumerate(others):
            shots(folder / "others" / str(index), *each)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SOURCEPRINT_HOME", str(home))
            return enroll(
                "desk",
                [shots(folder / "own", 1, count), shots(folder / "strays", 9, strays)],
                others=[folder / "others"],
                recipe=Recipe(**{"patches": 1, "epochs": 12} | recipe),
                weights_in=vgg_weights,
            )

    return camera


@pytest.fixture(scope="module")
def small(learn):
    return learn(8, (2, 8, "soft"), patches=9, epochs=50)


@pytest.fixture(scope="module")
def with_twin(learn):
    return learn(30, (2, 30), (3, 20, "soft"))


def test_the_fewest_photos_give_a_score_and_no_verdict(small):
    own, twin, other = (
        verify(small, Picture(data)) for data in (shot(1, 100), shot(9, 100), shot(2, 100, "soft"))
    )
    assert other.score < 0 < own.score
    assert [each.verdict for each in (own, twin, other)] == ["inconclusive"] * 3
    assert (twin.basis, other.basis) == ("like_the_references", "unlike_the_references")
    assert "no other unit of the same model" in " ".join(own.reasons)
    assert (own.roc.genuine.photos, own.roc.other.photos, own.tpr) == (2, 2, 1)
    assert "references 5:1:2, others 5:1:2" in " ".join(small.card.remarks)


def test_one_foreign_patch_sets_the_score_and_shows_where_a_viewer_sees_it(small):
    image = opened(shot(1, 100)).resize((1500, 1000))
    for left in range(0, 1500, 480):
        for top in range(0, 1000, 352):
            image.paste(opened(shot(1, 100 + left + top)), (left, top))
    image.paste(opened(shot(2, 100, "soft")), (0, 0))
    (exif := Image.Exif())[0x0112] = 6  # the stored top left shows at the top right
    found = verify(small, picture(image, "PNG", exif=exif))
    lowest = min(found.patches, key=lambda patch: patch.score)
    assert (len(found.patches), lowest.score, lowest.reading) == (9, found.score, "absent")
    assert lowest.x > 600 and lowest.y < 300
    assert sum(patch.reading == "present" for patch in found.patches) == 8


def test_a_twin_that_cannot_be_told_apart_never_matches(with_twin):
    assert with_twin.twin_roc.other.photos >= 5
    assert with_twin.match_above is None
    for seed in (1, 2, 9):
        assert verify(with_twin, Picture(shot(seed, 100))).verdict == "inconclusive"


def test_a_match_needs_a_twin_that_was_told_apart(learn):
    camera = learn(21, (2, 75, "soft", OWN_MODEL), strays=4)
    assert sum("may be another camera" in remark for remark in camera.card.remarks) == 4
    own = verify(camera, Picture(shot(1, 100)))
    assert own.verdict == "match" and "other units" in own.roc.condition
    assert verify(camera, Picture(shot(2, 100, "soft", OWN_MODEL))).verdict == "inconclusive"
    third_unit = verify(camera, Picture(shot(9, 100)))
    assert third_unit.score > third_unit.threshold and third_unit.verdict == "inconclusive"
    assert verify(camera, Picture(shot(1, 100, "plain", "Another"))).verdict == "inconclusive"
    original = shot(1, 100)
    for edited in (
        saved(opened(original), quality=95),
        saved(opened(original), quality=35, exif=opened(original).getexif()),
        as_camera_saves(opened(original), original, {0x0131: "GIMP"}),
    ):
        found = verify(camera, Picture(edited))
        assert (found.verdict, found.basis, found.roc) == ("inconclusive", "not_an_original", None)


def test_another_devices_network_does_not_take_a_cameras_name(small, tmp_path):
    for seed, objection in ((1, None), (9, "Its references come from a different sensor.")):
        store = Store(tmp_path / f"home-{seed}")
        store.offer(enroll_fingerprint("desk", [shots(tmp_path / str(seed), seed, 6)]))
        assert store.offer(small).objection == objection
        assert len(store.active("camera")) == (1 if objection else 2)


@pytest.mark.parametrize("period", [100, 352 * 480], ids=["repeating", "unrepeated"])
def test_a_models_pattern_is_not_the_sensors(tmp_path, period):
    software = np.random.default_rng(0).normal(0, 0.6, (352, 480))
    software = software[:, np.arange(480) % period]
    own, twin, third = (
        Sensor(n, (480, 352), unevenness=0.015, software_noise=software) for n in (1, 2, 3)
    )

    def grain_of(sensor):
        folder = folder_of(
            tmp_path / str(id(sensor)), (sensor.photograph(shot=n) for n in range(8))
        )
        return PatchFingerprint.of(
            [Reference.read(str(path), path.name) for path in folder.iterdir()], 9
        )

    grain = grain_of(own)
    kin = None if period == 100 else relate(grain.unit("one"), grain_of(twin).unit("one"))
    lumas = (Picture(each.photograph(shot=50)).stored_luma() for each in (own, third))
    assert [reading(luma, grain, kin) for luma in lumas] == ["own", "shared"]


def test_a_mismatch_needs_trials_and_an_original_of_another_model(learn):
    camera = learn(30, (3, 10, "soft"))
    assert verify(camera, Picture(shot(4, 100, "soft"))).verdict == "mismatch"
    assert verify(camera, Picture(shot(1, 100, "soft", OWN_MODEL))).verdict == "inconclusive"
    copy = verify(camera, picture(resized(opened(shot(4, 100, "soft")), 400)))
    assert (copy.verdict, copy.basis, copy.tpr) == ("inconclusive", "not_an_original", None)


def test_references_and_blank_pictures_prove_nothing(small):
    turned = ImageOps.mirror(opened(shot(1, 3))).rotate(90, expand=True)
    for data in (shot(1, 3), saved(turned)):
        found = verify(small, Picture(data))
        assert found.basis == "is_reference" and "03.jpg" in found.reasons[0]
    for image in (Image.new("RGB", (600, 400), "red"), resized(opened(shot(1, 100)), 200)):
        assert verify(small, picture(image)).basis == "blank"


def test_the_open_set_variant_learns_each_model(learn):
    camera = learn(8, (2, 5, "soft"), (3, 5, "crisp"), open_set=True)
    assert camera.details.outputs == 3
    own, other = (verify(camera, Picture(each)) for each in (shot(1, 100), shot(2, 100, "soft")))
    assert own.score > other.score


def test_the_papers_recipe_learns_a_look_that_reaches_the_last_layer(learn):
    camera = learn(8, (3, 8, "crisp"), paper=True, epochs=30)
    assert camera.details.outputs == 2 and not camera.details.logarithm
    own, other = (verify(camera, Picture(each)) for each in (shot(1, 100), shot(3, 100, "crisp")))
    assert own.score > 0 > other.score


def test_a_card_of_format_1_still_has_its_features_read_as_logarithms(small):
    details = {key: value for key, value in small.card.details.items() if key != "logarithm"}
    older = type(small)(small.card.model_copy(update={"details": details}), small.arrays)
    probe = Picture(shot(1, 100))
    assert older.details.logarithm and verify(older, probe).score == verify(small, probe).score


def test_a_fine_tuned_archive_stands_alone(learn, vgg_weights):
    made = learn(8, (2, 8, "soft"), fine_tune=True, epochs=1)
    store = Store()
    store.publish(made.card, made.arrays)
    camera = store.load(store.find("camera", "desk"))
    assert not camera.card.needs
    assert verify(camera, Picture(shot(1, 100))).score == verify(made, Picture(shot(1, 100))).score
    start = weights.load(weights.install(vgg_weights))["0.weight"].numpy().ravel()
    assert 0 < np.abs(camera.arrays["backbone"][: start.size] - start).max() < 0.01


def test_identify_names_a_camera_that_it_cannot_search(small):
    Store().publish(small.card, small.arrays)
    reasons = Question.identify(Store()).ask(shot(1, 100)).reasons
    assert "not every camera could be searched" in reasons[0] and "“desk”" in reasons[-1]


def test_too_few_others_are_refused_once_copies_are_set_aside(tmp_path, vgg_weights):
    own, others = shots(tmp_path / "own", 1, 8), shots(tmp_path / "others", 2, 7, "soft")
    (others / "stray.jpg").write_bytes(saved(opened(shot(1, 0))))
    with pytest.raises(BadInputError, match=r"has 8 and 7.*stray.jpg.*copies a reference"):
        enroll("desk", [own], others=[others], weights_in=vgg_weights)

import pytest
from photos import as_camera_saves, folder_of, opened, resized, saved
from PIL import ExifTags, Image

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.verification import verify
from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.media.pictures import Picture


def shots(sensor, count, first=200):
    return [sensor.photograph(shot=first + shot) for shot in range(count)]


def kept(camera):
    return [int(source.name[:2]) for source in camera.card.sources]


def remark_on(camera, name):
    (remark,) = (r for r in camera.card.remarks if f" {name}" in r.partition(":")[0])
    return remark


@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_few_references_match_and_never_accuse(enrolled, own, unit, genuine, borrowed, count):
    few = enrolled(own[:count])
    other_make = unit(3, (900, 600), make="Else", model="Another", focal_length=9)
    found = [verify(few, Picture(e)) for e in (genuine, borrowed, other_make.photograph(shot=9))]
    assert [each.verdict for each in found] == ["match", "inconclusive", "inconclusive"]
    assert all("rates were not measured" in each.reasons[-1] for each in found)
    assert verify(few, Picture(saved(opened(own[0])))).basis == "is_reference"


@pytest.mark.parametrize("count", [1, 3])
def test_a_twins_photos_are_left_out(enrolled, own, unit, borrowed, count):
    camera = enrolled(own + shots(unit(2), count))
    assert kept(camera) == list(range(8))
    assert remark_on(camera, "08.jpg").startswith("Left out")
    assert verify(camera, Picture(borrowed)).verdict == "mismatch"


@pytest.mark.parametrize("rival", [{}, {"size": (640, 480), "model": "Other"}])
def test_no_clear_majority_is_refused(enrolled, own, unit, rival):
    with pytest.raises(BadInputError, match="No clear majority"):
        enrolled(own[:6] + shots(unit(2, **rival), 5))


def test_the_models_other_sizes_are_left_out_and_are_no_rivals(enrolled, own, unit):
    assert kept(enrolled(own[:6] + shots(unit(1, (768, 432)), 5))) == list(range(6))


def test_photos_from_as_many_cameras_are_refused(enrolled, unit):
    with pytest.raises(BadInputError, match="No clear majority"):
        enrolled(unit(seed).photograph(shot=seed) for seed in range(8))


def test_an_untidy_folder_gives_the_clean_result_and_a_line_a_file(tmp_path, own, camera):
    folder = folder_of(tmp_path / "photos", own)
    image = opened(own[0])
    extras = {
        "same.jpg": (own[1], "duplicate of 01.jpg"),
        "again.JPG": (as_camera_saves(image, own[0]), "duplicate of 00.jpg"),
        "small.jpg": (saved(resized(image, 400)), "edited or resized"),
        "edit.jpg": (as_camera_saves(image, own[2], {ExifTags.Base.Software: "GIMP"}), "GIMP"),
        "cut.jpg": (own[4][:9000], "cut off"),
        "empty.jpg": (b"", "empty"),
        "clip.AVI": (b"x", "video"),
        ".DS_Store": (b"x", "system file"),
    }
    for name, (data, _) in extras.items():
        (folder / name).write_bytes(data)
    untidy = enroll("Ana", [folder])
    assert untidy.card.sources == camera.card.sources
    assert untidy.card.calibration == camera.card.calibration
    for name, (_, cause) in extras.items():
        assert cause in remark_on(untidy, name)


def test_rotation_baked_into_the_pixels_is_undone(enrolled, own, camera, genuine):
    turns = [0, 90, 180, 270, 0, 0, 90, 0]
    baked = enrolled(
        as_camera_saves(opened(data).rotate(turn, expand=True), data)
        for data, turn in zip(own, turns, strict=True)
    )
    assert [("baked" in remark_on(baked, f"0{n}.jpg")) for n in range(8)] == list(map(bool, turns))
    before, after = (verify(each, Picture(genuine)).score for each in (camera, baked))
    assert after == pytest.approx(before, rel=0.15)


@pytest.mark.parametrize("size", [(768, 512), (640, 480)])
def test_another_lens_of_the_model_becomes_a_further_sensor(enrolled, own, unit, genuine, size):
    wide = unit(5, size, focal_length=1.6)
    camera = enrolled(own + shots(wide, 4))
    assert len(camera.sensors) == 2
    assert verify(camera, Picture(genuine)).verdict == "match"
    finding = verify(camera, Picture(wide.photograph(shot=9)))
    assert (finding.verdict, finding.roc.condition) == ("match", "1.6 mm lens, originals")


def test_another_models_lens_is_left_out(enrolled, own, unit):
    camera = enrolled(own + shots(unit(5, model="Other", focal_length=1.6), 4))
    assert kept(camera) == list(range(8))
    assert "“Other”" in remark_on(camera, "09.jpg")


def test_a_blank_frame_is_left_out(enrolled, own):
    blank = as_camera_saves(Image.new("RGB", (768, 512), "white"), own[0])
    assert "blank" in remark_on(enrolled([*own, blank]), "08.jpg")


def test_real_other_cameras_replace_surrogates(enrolled, own, unit, camera, genuine, tmp_path):
    assert camera.card.calibration.roc("originals").other.kind == "surrogate"
    others = folder_of(tmp_path / "others", [*shots(unit(2, (600, 800)), 5), genuine])
    with_others = enrolled(own, others=[others])
    other = with_others.card.calibration.roc("originals").other
    assert (other.kind, other.photos) == ("other", 5)
    assert any("among the others" in remark for remark in with_others.card.remarks)


def test_enrolled_cameras_give_real_trials_unless_they_are_this_one(enrolled, own, unit, camera):
    twin = enrolled(shots(unit(2), 5), "Twin")
    other = enrolled(own, neighbours=[twin, camera]).card.calibration.roc("originals").other
    assert (other.kind, len(other.scores)) == ("other", 8)
    assert max(other.scores) < 4


def test_a_successor_must_be_the_same_sensor_and_no_weaker(enrolled, own, unit, camera):
    assert camera.objection_to(enrolled(shots(unit(1), 8))) is None
    assert "different sensor" in camera.objection_to(enrolled(shots(unit(2), 8)))
    rough = enrolled(saved(opened(each), quality=60) for each in own)
    assert "weaker" in camera.objection_to(rough)


def test_too_many_references_are_refused_unread(tmp_path):
    with pytest.raises(TooLargeError, match="500"):
        enroll("Ana", [folder_of(tmp_path / "many", [b"x"] * 501)])


def test_nothing_is_left_on_disk(home, own, tmp_path):
    enroll("Ana", [folder_of(tmp_path / "photos", own[:5])])
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_faint_references_enroll_as_weak(enrolled, unit):
    phone = unit(1, make="Acme", model="Acme 12", unevenness=0.0009)
    copies = [saved(resized(opened(each), 500), quality=50) for each in shots(unit(1), 8)]
    for references in (shots(phone, 8), copies):
        camera = enrolled(references)
        assert kept(camera) == list(range(8))
        assert (
            "is weak" in camera.card.remarks[-1] and "bright and smooth" in camera.card.remarks[-1]
        )


def test_a_phones_faint_photo_is_kept_and_counts_for_little(enrolled, unit):
    clear, faint = (unit(1, make="Acme", unevenness=each) for each in (0.004, 0))
    camera = enrolled(shots(clear, 7) + shots(faint, 1, first=300))
    assert "too faint to confirm" in remark_on(camera, "07.jpg")


def test_noise_that_two_dark_photos_share_is_no_shared_scene(enrolled, unit):
    dark = unit(1, unevenness=0.07)
    camera = enrolled(shots(unit(1), 6) + shots(dark, 1, first=300))
    assert verify(camera, Picture(dark.photograph(shot=9))).verdict == "match"

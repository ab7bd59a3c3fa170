"""The training forms catch what they can before the upload is spent."""

import io
import zipfile

from pages import press, words

from sourceprint.camera.vgg16.enrollment import FEWEST
from sourceprint.service.jobs import Jobs


def photos(amount):
    return [(f"{number}.jpg", b"photo", "image/jpeg") for number in range(amount)]


def zipped(name, *paths):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in paths:
            archive.writestr(path, b"scan")
    return name, packed.getvalue(), "application/zip"


def test_a_cameras_mistakes_leave_the_form_filled_in(visit):
    app = visit("train")
    assert "no slash" in words(app.text_input[0].set_value("a/b").run())
    app.text_input[0].set_value("desk")
    assert "needs at least 1 reference photo." in words(press(app, "Enroll the camera"))
    app.file_uploader[0].set_value(photos(FEWEST))
    app.selectbox[0].set_value("vgg16")
    said = words(press(app, "Enroll the camera"))
    assert f"at least {FEWEST} photos from other cameras" in said and "--" not in said
    assert not Jobs().all()
    app.file_uploader[1].set_value(photos(FEWEST))
    press(app, "Enroll the camera")
    assert [job.method for job in Jobs().all()] == ["vgg16"]
    assert (app.text_input[0].value, app.selectbox[0].value) == ("", "fingerprint")


def test_a_zip_within_a_zip_is_not_counted_as_one_photo(visit):
    app = visit("train")
    app.text_input[0].set_value("desk")
    app.file_uploader[0].set_value([zipped("card.zip", "photos.zip")])
    press(app, "Enroll the camera")
    assert [job.name for job in Jobs().all()] == ["desk"]


def test_the_printers_that_were_found_are_shown_before_training(visit):
    app = visit("train", subject="Printers")
    app.text_input[0].set_value("office")
    app.radio[0].set_value("A folder or zips").run()
    zips = [zipped(name, "laser/1.png", "ink/1.png") for name in ("monday.zip", "tuesday.zip")]
    app.file_uploader[0].set_value(zips).run()
    assert "Found 2 printers ink: 2 files laser: 2 files" in words(app)
    app.radio[1].set_value("The zips or folders themselves").run()
    assert "Found 2 printers monday: 2 files tuesday: 2 files" in words(app)
    app.text_area[0].set_value("monday / laser")
    assert "“laser” is not one of the uploaded printers" in words(press(app, "Train the set"))
    app.text_area[0].set_value("")
    press(app, "Train the set")
    scans = Jobs().folder_of(Jobs().all()[0]).uploads / "scans"
    assert sorted(path.name for path in scans.iterdir()) == ["monday", "tuesday"]

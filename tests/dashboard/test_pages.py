"""Pages with no server behind them: empty states, refusals, and changes to the store."""

import pytest
from pages import press, words
from report import made_up
from servers import publish

from sourceprint.core.errors import SourceprintError
from sourceprint.service.jobs import Jobs
from sourceprint.service.serving.client import Client
from sourceprint.store import Store


@pytest.mark.parametrize(
    ("view", "advice"),
    [
        ("verify", "No camera is enrolled yet"),
        ("identify", "No camera is enrolled yet"),
        ("compare", "Upload two photos"),
        ("group", "Upload the photos of a leak"),
        ("inspect", "Upload one file or many"),
        ("printer", "No printer set is trained yet"),
        ("models", "There are no models yet"),
        ("train", "Shooting tips"),
    ],
)
def test_an_empty_installation_says_what_to_do(visit, view, advice):
    assert advice in words(visit(view))


def test_a_link_to_an_unknown_camera_never_falls_back_on_another(visit, home, references):
    publish(home, "desk", references(1))
    app = visit("verify", camera=made_up.MARKUP)
    assert f"“{made_up.MARKUP}” is not available" in words(app)
    assert app.selectbox[0].value is None
    assert visit("verify").selectbox[0].value == "desk"


def test_a_stopped_server_gets_one_sentence(visit, home, references):
    publish(home, "desk", references(1))
    app = visit("verify")
    app.file_uploader[0].set_value([("photo.jpg", made_up.photo(), "image/jpeg")]).run()
    assert "The server is not running" in words(app)


def test_training_warns_of_a_name_in_use_and_refuses_no_files(visit, home, references):
    publish(home, "desk", references(1))
    app = visit("train")
    assert "Give it a name first" in words(press(app, "Enroll the camera"))
    assert "“desk” already exists" in words(app.text_input[0].set_value(" desk ").run())
    assert "There are no files" in words(press(app, "Enroll the camera"))


def test_a_damaged_version_is_named_and_the_rest_can_be_activated(visit, home, references):
    entry = publish(home, "desk", references(1), references(1), references(1))
    (Store(home).folder / entry.file_name(3)).write_bytes(b"damaged")
    app = visit("models")
    assert f"{entry.file_name(3)} is damaged" in words(app)
    assert "Version 2 is in use" in words(press(app, "Activate"))
    assert Store(home).named("desk").active == 2


def test_a_guest_sees_shared_models_alone_and_can_change_nothing(visit, home, references):
    publish(home, "a source’s phone", references(2))
    Store(home).share(publish(home, "desk", references(1), references(1)))
    app = visit("models", mode="read_only")
    assert [option.split()[0] for option in app.selectbox[0].options] == ["desk"]
    assert "source’s" not in words(app)
    assert not [*app.button, *app.get("download_button"), *app.file_uploader]


def test_twins_are_declared_on_the_training_page(visit):
    app = visit("train", subject="Printers")
    for box, name in zip(app.text_input, ("office", "front", "back"), strict=False):
        box.set_value(name)
    for uploader in app.file_uploader:
        uploader.set_value([("1.png", b"scan", "image/png")])
    app.text_area[0].set_value("front / back\n\n")
    press(app, "Train the set")
    assert "--twins=front/back" in Jobs().all()[0].command


def test_a_file_that_breaks_its_check_does_not_hold_up_the_batch(
    visit, home, references, monkeypatch
):
    def fail(*_, **__):
        raise SourceprintError("The server has too little memory for this file.")

    monkeypatch.setattr(Client, "ask", fail)
    publish(home, "desk", references(1))
    app = visit("verify")
    app.file_uploader[0].set_value([(name, made_up.photo(), "image/jpeg") for name in "ab"]).run()
    assert "2 results: 2 not checked" in words(app)

"""Pages say what happened, even when the store changes under them."""

import pytest
from pages import press, words
from report import made_up
from servers import publish

from sourceprint import inspect
from sourceprint.core.findings import Candidate, Identification
from sourceprint.screening.tasks import INSPECT
from sourceprint.service.jobs import Jobs, Upload
from sourceprint.service.serving.client import Client
from sourceprint.store import Publication, Store


def answer_with(monkeypatch, answer):
    def ask(_, task, data, **__):
        return inspect(data) if task is INSPECT else answer()

    monkeypatch.setattr(Client, "ask", ask)


def upload(app, *names):
    photos = [(name, made_up.photo(), "image/jpeg") for name in names]
    return app.file_uploader[0].set_value(photos if len(photos) > 1 else photos[0]).run()


def test_a_stale_button_does_what_it_names_or_nothing(visit, home, references):
    entry = publish(home, "desk", *[references(1)] * 3)
    first, second, third = (visit("models") for _ in range(3))
    for tab in (first, second):
        assert "version 2 is in use" in words(press(tab, "Roll back to version 2"))
        assert Store(home).named("desk").active == 2
    Store(home).roll_back(entry)
    assert "nothing was done" in words(press(third, "Roll back to version 2"))
    assert Store(home).named("desk").active == 1


def test_importing_twice_makes_no_second_version(visit, home, references):
    name, data = Store(home).export(publish(home, "desk", references(1)))
    app = visit("models")
    app.file_uploader[0].set_value((name, data, "application/zip")).run()
    assert "this is version 1 of “desk”, which is already here" in words(press(app, "Import"))
    assert Store(home).named("desk").versions == (1,)


def test_a_swap_during_a_batch_is_told_by_version(visit, home, references, monkeypatch):
    store = Store(home)
    entry = store.activate(publish(home, "desk", references(1), references(1)), 1)

    def verify():
        finding = made_up.case(version=store.named("desk").active).stamp
        store.activate(entry, 2)
        return finding

    answer_with(monkeypatch, verify)
    app = upload(visit("verify"), "a.jpg", "b.jpg", "c.jpg")
    assert "Version 2 is now in use, and version 1 checked 1 of these files." in words(app)
    assert list(app.dataframe[0].value["Version"]) == [1, 2, 2]
    assert list(press(app, "Check again").dataframe[0].value["Version"]) == [2, 2, 2]
    assert "now in use" not in words(app)


@pytest.fixture
def identified(visit, home, references, monkeypatch):
    """`identified(*changes)` is the page after a search, with a candidate for each."""
    publish(home, "desk", references(1))
    usual = Candidate(
        camera="desk", version=1, simulated=True, verdict="mismatch", score=1.25, threshold=6.5
    )

    def search(*changes):
        candidates = tuple(usual.model_copy(update=each) for each in changes)
        answer = Identification(
            camera=None, reasons=("The sentence.",), candidates=candidates, finding=None, sha256=""
        )
        answer_with(monkeypatch, lambda: answer)
        return upload(visit("identify"), "a.jpg")

    return search


def test_a_search_does_not_contradict_itself(identified):
    all_out, one_open = words(identified({})), words(identified({}, {"verdict": "inconclusive"}))
    assert "Every camera searched is ruled out" in all_out and "may still" not in all_out
    assert "may still have taken it" in one_open and "Every camera" not in one_open
    assert "No camera could be searched The sentence." in words(identified())
    assert "Inconclusive – – 1" in words(identified({"verdict": "inconclusive", "score": None}))


def test_a_search_says_when_the_cameras_have_changed(identified, home, references):
    app = identified({})
    assert "have changed" not in words(app)
    publish(home, "new", references(1))
    assert "have changed since this photo was checked: “new”." in words(app.run())
    assert "have changed" not in words(press(app, "Check again"))


def finished_job(*remarks, objection=None):
    store, jobs = Store(), Jobs()
    before = store.index().entry("desk", "fingerprint").active
    version = store.publish(made_up.card(remarks=remarks), {}, activate=not objection).version
    folder = jobs.folder_of(jobs.enroll_camera("desk", [Upload("1.jpg", b"x")]))
    where = {"name": "desk", "method": "fingerprint", "version": version}
    folder.add_outcome(Publication(**where, predecessor=before, objection=objection))
    folder.end("")


def test_every_job_shows_its_warnings_and_where_its_version_stands(visit, monkeypatch):
    links = []
    monkeypatch.setattr(
        "sourceprint.dashboard.page.link", lambda path, *_, **__: links.append(path)
    )
    finished_job("Left out 4.jpg: it is from another camera.")
    finished_job(objection="It is of another sensor.")
    said = words(visit("train"))
    assert "Left out 4.jpg: it is from another camera." in said
    assert "version 1, now active. Not all of the upload was used" in said
    assert said.count("Sensor fingerprint · started by") == 2
    assert links == ["models", "verify", "models"]  # the newest job, which was held back, first

    store = Store()
    entry = store.activate(store.named("desk"), 2)
    said = words(visit("train"))
    assert "has since been activated" in said and "version 1. Version 2 is now in use." in said
    assert "stays active" not in said
    store.remove(entry, 1)
    assert "version 1, which has since been removed" in words(visit("train"))


def test_a_guest_learns_nothing_of_a_models_files(visit, home):
    remarks = ("Used sky.jpg: it was turned.", "Left out home.jpg: blurred.", "It is strong.")
    store = Store(home)
    store.publish(made_up.card(remarks=remarks), {})
    store.share(store.named("desk"))
    operator, guest = words(visit("models")), words(visit("models", mode="read_only"))
    for private in ("From the desk", "sky.jpg", "home.jpg"):
        assert private in operator and private not in guest
    assert "It is strong." in guest

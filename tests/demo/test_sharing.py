import pytest
from report import made_up
from servers import publish

from sourceprint.core.errors import BadInputError
from sourceprint.demo import guard, tour
from sourceprint.store import Store


def test_only_the_demos_own_simulated_models_can_face_a_room(home):
    store = Store(home)
    for name, simulated in (
        (tour.REPORTER, True),
        (tour.COLLEAGUE, True),
        (tour.COLLEAGUE, False),  # retrained on real photos
        ("my own phone", False),
    ):
        store.publish(made_up.card(name=name, simulated=simulated), {})
    for name in (tour.COLLEAGUE, "my own phone"):
        store.share(store.named(name))
    guard.share_only_its_own(store)
    assert [entry.name for entry in Store(home, guest=True).entries()] == [tour.REPORTER]


def test_a_real_camera_under_a_demo_name_is_kept_under_another(home, references):
    store = Store(home)
    own = store.load(store.share(publish(home, tour.REPORTER, references(1))))
    for name in (tour.REPORTER, tour.COLLEAGUE):
        store.publish(own.card.model_copy(update={"name": name, "simulated": False}), own.arrays)
    assert f"is now “{tour.REPORTER} (yours)”" in guard.move_strangers(store)[-1]
    assert [(each.name, each.versions, each.active, each.shared) for each in store.entries()] == [
        (f"{tour.COLLEAGUE} (yours)", (1,), 1, False),
        (tour.REPORTER, (1,), 1, True),
        (f"{tour.REPORTER} (yours)", (1,), 1, False),
    ]
    assert guard.missing(store) == {tour.COLLEAGUE, tour.PRINTERS}


def test_the_demos_names_are_refused_in_the_demo_alone(home):
    guard.check_name(tour.REPORTER)
    (home / tour.EVIDENCE).mkdir(parents=True)
    with pytest.raises(BadInputError, match="choose another name"):
        guard.check_name(tour.REPORTER)

from report import made_up

from sourceprint.demo import tour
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
    tour.share_only_its_own(store)
    assert [entry.name for entry in Store(home, guest=True).entries()] == [tour.REPORTER]

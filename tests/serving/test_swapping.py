import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from servers import eventually, publish

from sourceprint.camera.verification import verify
from sourceprint.core.errors import UnknownModelError
from sourceprint.core.findings import Finding
from sourceprint.media.pictures import Picture
from sourceprint.screening.tasks import VERIFY
from sourceprint.store import Store


@pytest.fixture
def store(server):
    return Store(server.home)


@pytest.fixture
def entry(server, store, references):
    """A model "swap" whose older version took `photo`, and whose active one is its twin."""
    entry = publish(server.home, "swap", references(1), references(2))
    eventually(lambda: server.default_version("swap") == entry.active)
    eventually(lambda: len(manage(server, "GET", "/models/swap/all")) == 2)
    yield entry
    store.remove(entry)
    eventually(lambda: server.default_version("swap") is None)


def manage(server, verb, path, **query):
    reply = server.call("management", verb, path, params=query)
    assert reply.ok, reply.text
    return reply.json()


def test_swaps_under_load_lose_nothing_and_mix_nothing(server, store, entry, photo):
    old, new = entry.versions
    whole = {each: verify(store.load(entry, each), Picture(photo)) for each in entry.versions}
    assert whole[old].verdict == "match" != whole[new].verdict
    answers, stop = [], threading.Event()

    def keep_asking():
        while not stop.is_set():
            answers.append(server.client.ask(VERIFY, photo, model="swap"))

    def answered_by(version):
        eventually(lambda: store.named("swap").active == version)
        seen = len(answers)
        eventually(lambda: version in [each.version for each in answers[seen:]])

    with ThreadPoolExecutor(4) as pool:
        clients = [pool.submit(keep_asking) for _ in range(4)]
        try:
            for _ in range(2):
                store.roll_back(entry)
                answered_by(old)
                eventually(lambda: server.default_version("swap") == old)
                manage(server, "PUT", f"/models/swap/{new}/set-default")
                answered_by(new)
            store.roll_back(entry)
            store.remove(entry, new)
            answered_by(old)
        finally:
            stop.set()
    assert [each.exception() for each in clients] == [None] * 4
    assert all(each == whole[each.version] for each in answers)
    assert "management API" in {change.who for change in store.changes()}
    eventually(lambda: len(manage(server, "GET", "/models/swap/all")) == 1)


def test_an_api_delete_only_deactivates_and_registering_undoes_it(server, store, entry, photo):
    for version in entry.versions:
        manage(server, "DELETE", f"/models/swap/{version}")
    eventually(lambda: store.named("swap").active is None)
    assert store.named("swap").versions == entry.versions
    with pytest.raises(UnknownModelError):
        server.client.ask(VERIFY, photo, model="swap")
    old = entry.versions[0]
    manage(server, "POST", "/models", url=entry.file_name(old))
    eventually(lambda: store.named("swap").active == old)
    assert server.client.ask(VERIFY, photo, model="swap").verdict == "match"


@pytest.mark.parametrize("file_name", ["delivery.mar", "swap-v{}.mar"])
def test_an_archive_from_elsewhere_can_be_copied_in_and_made_the_default(
    server, store, entry, photo, home, file_name
):
    elsewhere = Store(home)
    camera = store.load(entry, entry.versions[0])
    elsewhere.import_archive(store.export(entry)[1], "a.mar")
    version = elsewhere.publish(camera.card, camera.arrays).version
    file_name = file_name.format(version)
    (store.folder / file_name).write_bytes(elsewhere.export(elsewhere.named("swap"))[1])
    manage(server, "POST", "/models", url=file_name)
    manage(server, "PUT", f"/models/swap/{version}/set-default")
    eventually(lambda: store.named("swap").active == version)
    finding = server.client.ask(VERIFY, photo, model="swap")
    assert (finding.version, finding.verdict) == (version, "match")
    assert not (store.folder / "delivery.mar").exists()
    for default in (entry.active, version):
        manage(server, "PUT", f"/models/swap/{default}/set-default")
        eventually(lambda: store.named("swap").active == default)  # noqa: B023
    store.roll_back(entry)
    eventually(lambda: server.default_version("swap") == entry.active)
    store.activate(entry, version)
    eventually(lambda: server.default_version("swap") == version)
    assert manage(server, "GET", "/models/swap")[0]["modelUrl"] == entry.file_name(version)


def test_a_model_with_its_own_workers_answers_directly_through_a_swap(server, store, entry, photo):
    def direct():
        return Finding.model_validate_json(
            server.call("inference", "POST", "/predictions/swap", data=photo).content
        )

    manage(server, "PUT", "/models/swap", min_worker=1, synchronous="true")
    assert direct() == server.client.ask(VERIFY, photo, model="swap")
    old = store.roll_back(entry).active
    eventually(lambda: direct().version == old)
    assert direct().verdict == "match"

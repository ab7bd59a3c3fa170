import shutil
from contextlib import suppress

from requests import ReadTimeout
from servers import eventually, publish

from sourceprint.screening.tasks import IDENTIFY, VERIFY
from sourceprint.store import Store


def test_after_a_restore_a_used_name_answers_for_its_new_camera(
    server, references, photo, tmp_path
):
    def direct():
        with suppress(ReadTimeout):  # TorchServe drops the queue of a model that it unregisters
            return server.call(
                "inference", "POST", "/predictions/cam", data=photo, timeout=10
            ).json()
        return {}

    def put_back(backup):
        shutil.copytree(backup, store.folder, dirs_exist_ok=True)
        for path in store.folder.glob("*.mar"):
            if not (backup / path.name).exists():
                path.unlink()

    store = Store(server.home)
    before = shutil.copytree(store.folder, tmp_path / "before")
    publish(server.home, "cam", references(1))
    first = shutil.copytree(store.folder, tmp_path / "first")
    assert server.client.ask(VERIFY, photo, model="cam").verdict == "match"

    put_back(before)
    entry = publish(server.home, "cam", references(2))
    finding = server.client.ask(VERIFY, photo, model="cam")
    assert (finding.version, finding.verdict) == (1, "mismatch")
    matched = [
        c.camera for c in server.client.ask(IDENTIFY, photo).candidates if c.verdict == "match"
    ]
    assert "desk" in matched and "cam" not in matched

    # Workers of its own run on a copy that TorchServe has unpacked.
    eventually(lambda: server.default_version("cam") == entry.active)
    workers = {"min_worker": 1, "synchronous": "true"}
    eventually(lambda: server.call("management", "PUT", "/models/cam", params=workers).ok)
    assert eventually(direct)["verdict"] == "mismatch"
    put_back(first)
    eventually(lambda: direct().get("verdict") == "match")

    put_back(before)
    eventually(lambda: server.default_version("cam") is None)

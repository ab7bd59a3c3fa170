import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from servers import eventually, publish, serving

from sourceprint.screening.tasks import VERIFY
from sourceprint.service.jobs import Jobs, Upload
from sourceprint.service.serving import dashboard
from sourceprint.service.serving.client import ServerStoppedError
from sourceprint.service.serving.protocol import ENGINE
from sourceprint.store import Store


def alive(processes):
    return [each for each in processes if each.is_running() and each.status() != "zombie"]


def test_a_request_outlives_its_worker(server, photo):
    def queued():
        [engine] = server.call("management", "GET", f"/models/{ENGINE}").json()
        return engine["jobQueueStatus"]["pendingRequests"]

    worker = server.program("model_service_worker")
    worker.suspend()
    with ThreadPoolExecutor(2) as pool:
        try:
            asked = [pool.submit(server.client.ask, VERIFY, photo, model="desk") for _ in range(2)]
            eventually(queued)  # so the worker holds the other
        finally:
            worker.kill()
    assert [each.result().verdict for each in asked] == ["match", "match"]


def test_torchserve_and_the_dashboard_come_back_by_themselves(server, photo):
    old = [server.program(word) for word in ("ModelServer", "model_service_worker", "app.py")]
    old[0].kill()
    old[2].kill()
    assert server.client.ask(VERIFY, photo, model="desk").verdict == "match"
    eventually(lambda: server.default_version("desk") == 1 and dashboard.answers(server.url))
    assert not alive(old)
    assert "TorchServe stopped answering, and is being restarted" in server.output()


def test_a_crash_is_cleared_up_and_a_stop_leaves_nothing(server, home, references, photo):
    """All beside the shared server, which is another installation and must not notice."""
    publish(home, "field", references(1), references(2))
    publish(home, "torn", references(2))
    (home / "model_store" / "torn-v1.mar").write_bytes(b"torn")
    neighbours = server.descendants()
    jobs = Jobs(home)
    with serving(home) as crashed:
        assert "torn-v1.mar is damaged" in crashed.output()
        crashed.call("management", "PUT", "/models/field/1/set-default")
        eventually(lambda: Store(home).named("field").active == 1)
        orphans = crashed.descendants()
        crashed.process.kill()
        crashed.process.wait()
        job = jobs.enroll_camera("late", [Upload("a.jpg", photo)])
        (crashed.runtime.uploads / "left").write_bytes(photo)
        with pytest.raises(ServerStoppedError):
            crashed.client.ask(VERIFY, photo, model="field")

        with serving(home, port=crashed.port) as restarted:
            assert not alive(orphans)
            assert "The server stopped" in jobs.get(job.id).error
            assert restarted.client.ask(VERIFY, photo, model="field").version == 1
            assert restarted.default_version("field") == 1
            assert photo not in [each.read_bytes() for each in home.rglob("*") if each.is_file()]
            children = restarted.descendants()
            restarted.call("management", "PUT", "/models/field/2/set-default")
            restarted.process.send_signal(signal.SIGINT)
            assert restarted.process.wait(60) == 0
            assert not alive(children)
    assert not list(home.glob("run/**/*.safetensors")) + list(home.glob("run/*.json"))
    assert Store(home).named("field").active == 2
    assert alive(neighbours) == neighbours

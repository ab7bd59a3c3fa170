import hashlib
import io
import ipaddress
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import segno
from commands import results, sourceprint
from servers import eventually, publish
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from sourceprint.camera.simulation import Sensor
from sourceprint.core.errors import BadInputError, DamagedArchiveError, UnknownModelError
from sourceprint.printer import simulation
from sourceprint.screening.tasks import COMPARE, EXTRACT, IDENTIFY, PRINTER, VERIFY
from sourceprint.service.jobs import Jobs, Upload
from sourceprint.service.serving.client import (
    Client,
    ServerBusyError,
    ServerStoppedError,
    direct_session,
)
from sourceprint.service.serving.protocol import ENGINE, QUEUE
from sourceprint.store import Store


def as_printed(result, path):
    return {"file": str(path), **result.model_dump(mode="json")}


def test_the_handler_and_the_command_line_agree(server, photo, tmp_path):
    client, home = server.client, server.home
    first, second, label = tmp_path / "a.jpg", tmp_path / "b.jpg", tmp_path / "label.png"
    first.write_bytes(photo)
    second.write_bytes(Sensor(1).photograph(shot=101))
    segno.make_qr("Zoë <b>").save(label, scale=8)

    finding = client.ask(VERIFY, photo, model="desk")
    assert (finding.verdict, finding.version) == ("match", 1)
    assert results("camera", "verify", "desk", first, home=home) == [as_printed(finding, first)]
    assert (
        client.ask(VERIFY, photo, model="Renée’s <phone>", method="fingerprint").verdict != "match"
    )

    found = client.ask(IDENTIFY, photo)
    assert found.camera == "desk"
    assert results("camera", "identify", first, home=home) == [as_printed(found, first)]

    comparison = client.ask(COMPARE, photo, second.read_bytes()).model_dump(mode="json")
    [printed] = results("camera", "compare", first, second, home=home)
    assert {key: printed[key] for key in comparison} == comparison

    extraction = client.ask(EXTRACT, label.read_bytes())
    assert [code.payload for code in extraction.codes] == ["Zoë <b>"]
    assert results("qr", "extract", label, home=home) == [as_printed(extraction, label)]


def test_they_agree_on_a_printer_too(server, tmp_path):
    from sourceprint.printer.training import train

    scans = simulation.write_training_set(tmp_path / "scans", simulation.SMALL_SET[:2], codes=4)
    model = train("office", scans, simulated=True, steps=10)
    Store(server.home).publish(model.card, model.arrays)
    claimed, label = simulation.SMALL_SET[0], tmp_path / "label.pdf"
    label.write_bytes(simulation.scan(claimed, format="pdf"))
    finding = server.client.ask(
        PRINTER, label.read_bytes(), model="office", claimed=claimed, page=1
    )
    assert finding.codes[0].blocks and finding.codes[0].claim.printer == claimed
    printed = results(
        "printer", "identify", "office", label, "--claimed", claimed, home=server.home
    )
    assert printed == [as_printed(finding, label)]


def test_the_server_runs_a_job_and_serves_what_it_publishes(server, references, photo):
    jobs, store = Jobs(server.home), Store(server.home)
    uploads = [Upload(path.name, path.read_bytes()) for path in references(1).iterdir()]
    job = jobs.enroll_camera("trained", uploads)
    eventually(lambda: jobs.get(job.id).ended, 240)
    assert server.client.ask(VERIFY, photo, model="trained").verdict == "match"
    eventually(lambda: server.default_version("trained") == 1)
    store.remove(store.named("trained"))
    assert uploads[0].data not in [path.read_bytes() for path in jobs.folder.rglob("*.*")]


@pytest.mark.parametrize("tail", [b"\r", b"\r\n", b"\r\n--", bytes(17 * 1024**2)], ids=len)
def test_a_file_arrives_byte_for_byte_and_is_not_kept(server, tail):
    picture = io.BytesIO()
    segno.make_qr("a").save(picture, kind="png", scale=4)
    data = picture.getvalue() + tail
    assert server.client.ask(EXTRACT, data).sha256 == hashlib.sha256(data).hexdigest()
    assert list(server.runtime.uploads.iterdir()) == []


def test_refusals_come_back_as_the_librarys_errors(server, photo, home):
    with pytest.raises(BadInputError, match="cut off or damaged"):
        server.client.ask(VERIFY, photo[: len(photo) // 2], model="desk")
    with pytest.raises(UnknownModelError, match="no camera model named “nobody”"):
        server.client.ask(VERIFY, photo, model="nobody")
    with pytest.raises(UnknownModelError, match="with the method other"):
        server.client.ask(VERIFY, photo, model="desk", method="other")
    with pytest.raises(ServerStoppedError, match="not running"):
        Client(home).ask(VERIFY, photo, model="desk")


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"model": "desk"}, "lacks the field “task”"),
        ({"task": "guess"}, "The task must be"),
        ({"task": "extract"}, "lacks the field “file”"),
        ({"task": "extract", "file": "x", "page": "one"}, "whole number"),
        ({"task": "printer", "claim": "laser"}, "no field named “claim”"),
        ({"task": "extract", "file_upload": "../server.json"}, "its file name in run/uploads"),
    ],
)
def test_a_faulty_request_is_told_why(server, form, cause):
    fields = {name: (None, value) for name, value in form.items()}
    reply = server.call("inference", "POST", f"/predictions/{ENGINE}", files=fields)
    assert reply.status_code == 422
    assert cause in reply.json()["error"]


def test_a_guest_is_answered_from_shared_models_alone(server, photo):
    store = Store(server.home)
    store.share(store.named("Renée’s <phone>"))
    guest = Client(server.home, guest=True)
    with pytest.raises(UnknownModelError, match=r"known: Renée’s <phone>\)"):
        guest.ask(VERIFY, photo, model="desk")
    assert "desk" not in guest.ask(IDENTIFY, photo).model_dump_json()


def test_a_damaged_archive_is_reported_and_the_rest_still_serve(
    server, references, photo, tmp_path
):
    store = Store(server.home)
    entry = publish(server.home, "torn", references(2))
    eventually(lambda: server.default_version("torn"))
    (store.folder / entry.file_name(1)).write_bytes(b"torn")
    (tmp_path / "a.jpg").write_bytes(photo)
    try:
        with pytest.raises(DamagedArchiveError, match=r"torn-v1\.mar is damaged"):
            server.client.ask(VERIFY, photo, model="torn")
        found = server.client.ask(IDENTIFY, photo)
        assert found.camera == "desk"
        assert "torn-v1.mar is damaged" in " ".join(found.reasons)
        printed = results("camera", "identify", tmp_path / "a.jpg", home=server.home)
        assert printed == [as_printed(found, tmp_path / "a.jpg")]
    finally:
        store.remove(entry)


def test_each_of_a_crowd_is_answered_or_told_to_wait(server, photo):
    def ask(_):
        try:
            return Client(server.home, patience=0).ask(VERIFY, photo, model="desk").verdict
        except ServerBusyError:
            return "wait"

    worker = server.program("model_service_worker")
    worker.suspend()  # so that the queue fills, however fast a check is
    with ThreadPoolExecutor(QUEUE + 4) as pool:
        try:
            asked = [pool.submit(ask, each) for each in range(QUEUE + 4)]
            eventually(lambda: sum(each.done() for each in asked) >= 3)
            patient = pool.submit(server.client.ask, VERIFY, photo, model="desk")
        finally:
            worker.resume()
    assert {each.result() for each in asked} == {"match", "wait"}
    assert patient.result().verdict == "match"


def test_keys_are_needed_and_their_expiry_goes_unnoticed(server, photo):
    first, expiry = server.runtime.key("inference"), server.runtime.expiry("inference")
    while time.time() < expiry + 0.2:
        assert server.client.ask(VERIFY, photo, model="desk").verdict == "match"
    addresses = server.runtime.server()
    with direct_session() as session:
        stale = {"Authorization": f"Bearer {first}"}
        assert session.get(f"{addresses.inference}/ping", headers=stale).status_code == 400
        assert session.get(f"{addresses.management}/models").status_code == 400


def test_nothing_listens_or_calls_beyond_loopback(server, proxy, photo, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
    server.client.ask(VERIFY, photo, model="desk")
    stream = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    with pytest.raises(InvalidStatus):
        connect(stream, origin="http://elsewhere.invalid", proxy=None)
    fetch = {"url": f"http://127.0.0.1:{proxy.getsockname()[1]}/a.mar"}
    assert not server.call("management", "POST", "/models", params=fetch).ok
    with pytest.raises(BlockingIOError):
        proxy.accept()
    links = [link for each in server.descendants() for link in each.net_connections()]
    ends = {
        end.ip.removeprefix("::ffff:") for link in links for end in (link.laddr, link.raddr) if end
    }
    assert ends and all(ipaddress.ip_address(end).is_loopback for end in ends)
    for folder in ("run", "jobs", "model_store"):
        assert stat.S_IMODE((server.home / folder).stat().st_mode) == 0o700


def test_one_home_has_one_server(server):
    said = sourceprint("serve", home=server.home, status=1).stderr
    assert "already running" in said and server.url in said
    assert sourceprint("status", home=server.home).stdout.count("is ready") == 2


def test_a_check_reports_its_stages_and_takes_a_region(server, photo, monkeypatch):
    monkeypatch.setattr("sourceprint.service.serving.client._BETWEEN_LOOKS", 0.01)
    stages = set()
    found = server.client.ask(
        VERIFY, photo, model="desk", region="0,0,700,999", progress=lambda s, *_: stages.add(s)
    )
    assert (found.verdict, found.region.width) == ("match", 700)
    assert "the photo as it was shot" in stages
    assert not list(server.runtime.uploads.iterdir())
    with pytest.raises(BadInputError, match="Only the task verify"):
        server.client.ask(IDENTIFY, photo, region="0,0,700,999")

import socket

import pytest
import signing
from commands import results
from photos import as_camera_saves, folder_of, opened
from PIL import ExifTags
from report import made_up

import sourceprint
from sourceprint.camera.simulation import Sensor

PHOTO = Sensor(1, (384, 256)).photograph(shot=0)


def credentials(data):
    return sourceprint.inspect(data).credentials


def test_it_gives_what_is_stated_and_every_sign_of_editing():
    plain = sourceprint.inspect(PHOTO)
    assert (plain.model, plain.lens, plain.taken) == (
        "Simulated One",
        "4.2 mm",
        "2026-01-01 00:00:00",
    )
    assert (plain.signs_of_editing, plain.credentials.state) == ((), "none")
    edited = as_camera_saves(
        opened(PHOTO).resize((99, 99)), PHOTO, {ExifTags.Base.Software: "GIMP"}
    )
    assert sourceprint.inspect(edited).signs_of_editing == (
        "is not the size that its metadata states",
        "was saved by “GIMP”",
    )


def test_positions_and_serial_numbers_stay_behind_their_option(tmp_path):
    folder = folder_of(tmp_path / "in", [made_up.photo()])
    assert "4815162342" not in str(results("inspect", folder))
    [full] = results("inspect", folder, "--gps-and-serial")
    assert full["private"]["GPS position"].startswith("48.50000° N")


def test_credentials_are_intact_until_a_byte_changes_and_trusted_only_by_the_list(home):
    data = signing.signed(PHOTO)
    found = credentials(data)
    assert (found.state, found.signer, found.signer_known) == (
        "intact",
        "Test newsroom, Desk",
        False,
    )
    assert found.edits == ("created", "cropped (Darkroom)") and not found.made_by_ai
    home.mkdir(exist_ok=True)
    (home / "trust-list.pem").write_bytes(signing.ROOT)
    assert credentials(data).signer_known
    changed = credentials(data[:-500] + bytes([data[-500] ^ 1]) + data[-499:])
    assert (changed.state, changed.signer_known) == ("broken", False)
    assert credentials(data.replace(b"Darkroom", b"Lightbox")).state == "broken"
    (home / "trust-list.pem").write_text("not a certificate")
    with pytest.raises(sourceprint.SourceprintError, match="not a list of PEM"):
        credentials(data)


def test_a_declaration_of_ai_is_reported():
    assert credentials(signing.signed(PHOTO, "trainedAlgorithmicMedia")).made_by_ai


def test_nothing_is_fetched():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        remote = credentials(signing.signed(PHOTO, stored_at=url))
        assert remote.state == "none" and "not fetched" in remote.reasons[0]
        assert credentials(signing.signed(PHOTO, revocations=url)).state == "intact"
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_published_files_get_their_publishers_labels(data):
    if not (paths := sorted(data.glob("credentials/*/*"))):
        pytest.skip("the data folder has no credentials")
    found = [credentials(path.read_bytes()) for path in paths]
    labels = ["intact" if path.parent.name == "signed" else "broken" for path in paths]
    assert [each.state for each in found] == labels
    assert sum(each.certificate_expired for each in found) == 2

import hashlib
import subprocess
import sys

import pytest
from commands import results, sourceprint
from photos import folder_of

KEYS = "verdict score expected_score reasons tpr fpr patches sha256 model method version"


@pytest.fixture(scope="module")
def newsroom(tmp_path_factory, own):
    """A home in which the command has enrolled Zoë."""
    folder = tmp_path_factory.mktemp("newsroom")
    photos = folder_of(folder / "photos", own[:5])
    done = sourceprint("camera", "enroll", "Zoë", photos, home=folder / "home")
    assert "Reading references: 5 of 5" in done.stderr
    assert "The fingerprint is" in done.stdout
    return folder / "home"


def test_a_folder_is_checked_file_by_file(newsroom, tmp_path, genuine, borrowed):
    folder = folder_of(tmp_path / "ünïcode", [genuine, genuine[:5000], borrowed, b""])
    (folder / "notes.xmp").write_text("sidecar")
    found = results("camera", "verify", "Zoë", folder, home=newsroom, status=1)
    assert [each["file"] for each in found] == [str(folder / f"0{n}.jpg") for n in range(4)]
    assert [each.get("verdict") for each in found] == ["match", None, "mismatch", None]
    assert set(found[1]) == set(found[3]) == {"file", "error"}
    assert set(KEYS.split()) <= set(found[0])
    assert found[0]["sha256"] == hashlib.sha256(genuine).hexdigest()
    plain = sourceprint("camera", "verify", "Zoë", folder, home=newsroom, status=1)
    assert "MATCH: This photo was taken with the camera “Zoë”" in plain.stdout
    assert "Left out" in plain.stderr


def test_identify_and_compare(newsroom, tmp_path, genuine, borrowed, own):
    first, second, third = sorted(folder_of(tmp_path, [genuine, borrowed, own[7]]).glob("*.jpg"))
    found = results("camera", "identify", first, second, home=newsroom)
    assert [each["camera"] for each in found] == ["Zoë", None]
    assert results("camera", "compare", first, third)[0]["verdict"] == "match"
    assert "error" in results("camera", "compare", first, tmp_path / "missing", status=1)[0]


def test_an_unknown_camera_gets_one_sentence(newsroom):
    done = sourceprint("camera", "verify", "Nobody", "photo.jpg", home=newsroom, status=1)
    assert done.stderr.count("\n") == 1
    assert "Nobody" in done.stderr


def test_a_failed_enrollment_publishes_nothing(home, tmp_path, own):
    done = sourceprint(
        "camera", "enroll", "Ana", folder_of(tmp_path / "cut", [own[0][:9000]]), status=1
    )
    assert "needs a usable reference" in done.stderr
    assert not list(home.rglob("*.mar"))


def test_the_fingerprint_path_does_not_import_torch():
    modules = "sourceprint.training.enroll_camera, sourceprint.camera.identification"
    script = f"import sys, {modules}; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-P", "-c", script], text=True) == "False\n"

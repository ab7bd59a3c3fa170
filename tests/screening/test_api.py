import json
import subprocess
import sys

import pytest
from commands import sourceprint as command
from photos import folder_of

import sourceprint
from sourceprint.camera.simulation import Sensor


def test_importing_loads_no_analysis_and_every_name_resolves():
    code = "import sourceprint, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "torch"} & set(loaded)
    assert all(getattr(sourceprint, name) for name in sourceprint.__all__)


def test_the_api_gives_what_the_command_prints(store, archive, shots):
    photo = archive / "00.jpg"
    printed = json.loads(command("camera", "verify", "Ana", photo, "--json").stdout)
    assert {
        "file": str(photo),
        **sourceprint.verify("Ana", photo).model_dump(mode="json"),
    } == printed
    assert sourceprint.identify(shots[1]).camera == "Ben"
    assert sourceprint.compare(str(photo), shots[2]).verdict == "match"
    with pytest.raises(sourceprint.UnknownModelError):
        sourceprint.verify("nobody", photo)


def test_a_new_enrollment_answers_at_once(references, tmp_path):
    photo = Sensor(1).photograph(shot=50)
    assert sourceprint.enroll("desk", references(1)).version == 1
    assert sourceprint.verify("desk", photo).verdict == "match"
    assert sourceprint.enroll("Desk", [references(2)], activate=True).name == "desk"
    assert sourceprint.verify("desk", photo).verdict == "mismatch"
    with pytest.raises(sourceprint.BadInputError, match="no camera method"):
        sourceprint.enroll("desk", folder_of(tmp_path, []), method="psinet")


def test_a_report_resumes(store, archive, tmp_path):
    arguments = "report", "camera", "Ana", archive, "--resume", tmp_path / "kept", "--force", "-o"
    command(*arguments, tmp_path / "first.html")
    assert "From the resume file: 6." in command(*arguments, tmp_path / "again.html").stderr
    assert (tmp_path / "again.html").read_text().count("archive/0") >= 6

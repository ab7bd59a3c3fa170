import csv
import hashlib

import pytest
from commands import disk_full_at, in_shell, sourceprint
from servers import publish

from sourceprint.camera.simulation import Sensor
from sourceprint.store import Store


@pytest.fixture
def folder(tmp_path, home, references):
    publish(home, "desk", references(1))
    folder = tmp_path / "a source’s name" / "photos"
    folder.mkdir(parents=True)
    (folder / "own.jpg").write_bytes(Sensor(1).photograph(shot=100))
    return folder


def test_a_batch_gives_a_report_and_a_table_that_list_every_file(folder, tmp_path):
    (folder / "twin.JPG").write_bytes(Sensor(2).photograph(shot=101))
    (folder / "empty.jpg").touch()
    (folder / "clip.avi").write_bytes(b"video")
    out, table = tmp_path / "report.html", tmp_path / "table.csv"
    custody = "--case", "27/14", "--examiner", "The picture desk", "--source", "A tip"
    (folder / "junk.jpg").write_bytes(b"junk")
    done = sourceprint(
        "report", "camera", "desk", folder, "--out", out, "--csv", table, *custody, status=1
    )
    assert "clip.avi: sound, or a video" in done.stderr
    rows = csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines())
    assert {row["File"]: row["Verdict"] for row in rows} == {
        "photos/empty.jpg": "Not checked",
        "photos/junk.jpg": "Not checked",
        "photos/own.jpg": "Match",
        "photos/twin.JPG": "Mismatch",
    }
    report = out.read_text(encoding="utf-8")
    archive = Store().export(Store().named("desk"))[1]
    for data in ((folder / "own.jpg").read_bytes(), b"junk", archive):
        assert hashlib.sha256(data).hexdigest() in report
    assert all(each in report for each in custody[1::2])
    assert "sourceprint camera verify --method=fingerprint desk photos<" in report
    assert "The file is empty." in report
    assert "a source’s name" not in report


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["compare", "own.jpg", "more.jpg"], "One camera took both photos"),
        (["identify", "twin.jpg"], "Every camera searched is ruled out"),
        (["group", "."], "1 group, and 1 file in none"),
        (["inspect", "own.jpg"], "The file has no Content Credentials"),
        (["camera", "desk", ".", "--together"], "Two or more of these photos"),
    ],
)
def test_every_question_has_a_report(folder, monkeypatch, arguments, said):
    (folder / "more.jpg").write_bytes(Sensor(1).photograph(shot=102))
    (folder / "twin.jpg").write_bytes(Sensor(2).photograph(shot=101))
    monkeypatch.chdir(folder)
    sourceprint("report", *arguments, "-o", "../out.html", "--csv", "../out.csv")
    assert said in (folder.parent / "out.html").read_text(encoding="utf-8")
    assert ".jpg" in (folder.parent / "out.csv").read_text(encoding="utf-8-sig")


def test_it_never_writes_over_an_input_nor_over_another_file_unasked(folder):
    photo, other = folder / "own.jpg", folder.parent / "other.html"
    before = photo.read_bytes()
    other.write_text("kept")
    done = sourceprint("report", "camera", "desk", photo, "--force", "--out", photo, status=1)
    assert "is one of the inputs" in done.stderr
    done = sourceprint("report", "camera", "desk", photo, "--out", other, status=1)
    assert "already exists" in done.stderr
    assert (photo.read_bytes(), other.read_text()) == (before, "kept")


def test_a_report_outlasts_its_reader_and_a_full_disk(folder):
    out = folder / "report.html"
    arguments = ("report", "camera", "desk", folder, "--force", "--out", out)
    sourceprint(*arguments, under=in_shell('set -o pipefail; "$@" 2>&1 | true'))
    good = out.read_bytes()
    assert b"Match" in good and good.rstrip().endswith(b"</html>")
    done = sourceprint(*arguments, under=disk_full_at(8), status=1)
    assert done.stderr.endswith("report.html could not be written: File too large.\n")
    assert out.read_bytes() == good
    assert sorted(path.name for path in folder.iterdir()) == ["own.jpg", "report.html"]

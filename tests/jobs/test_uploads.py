import io
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sourceprint.core.errors import BadInputError, SourceprintError, TooLargeError
from sourceprint.service.jobs import Jobs, Upload, uploads


def zipped(name, *paths):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            archive.writestr(path, path * 50)
    return Upload(name, packed.getvalue())


def loose(*paths):
    return [Upload(path, b"scan") for path in paths]


@pytest.mark.parametrize(
    "given_as",
    [
        loose("laser/1.png", "ink/1.png"),
        loose("office/laser/1.png", "office/ink/1.png", "office/.DS_Store"),
        [zipped("All.ZIP", "all/", "all/laser/1.png", "all/ink/1.png", "__MACOSX/all/._1.png")],
        [zipped("windows.zip", "laser\\1.png", "ink\\1.png")],
        [zipped("laser.zip", "1.png"), zipped("ink.zip", "ink/1.png")],
        [zipped("laser.zip", "scans/1.png"), zipped("ink.zip", "scans/1.png")],
        [
            zipped("monday.zip", "laser/1.png"),
            zipped("tuesday.zip", "x/laser/1.png", "x/ink/1.png"),
        ],
    ],
)
def test_scans_come_out_by_printer_however_they_are_packed(given_as):
    jobs = Jobs()
    job = jobs.train_printer("office", given_as)
    root = jobs.folder_of(job).uploads / job.command[-1]
    assert {path.relative_to(root).parts[0] for path in root.rglob("*.png")} == {"ink", "laser"}


@given(st.lists(st.text("a./\\\0é ", max_size=12) | st.text(max_size=300), min_size=1, max_size=5))
def test_every_upload_is_kept_inside_its_folder_whatever_its_name(names):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "a", "b")
        uploads.lay_out([Upload(name, bytes([n])) for n, name in enumerate(names * 2)], folder)
        written = [path for path in Path(scratch).rglob("*") if path.is_file()]
        assert all(path.is_relative_to(folder) for path in written)
        assert sorted(path.read_bytes()[0] for path in written) == list(range(2 * len(names)))


def test_a_refused_upload_leaves_nothing(monkeypatch):
    jobs = Jobs()
    whole = zipped("photos.zip", "1.jpg", "2.jpg")
    with pytest.raises(BadInputError, match=r"photos\.zip is cut off"):
        jobs.enroll_camera("desk", [*loose("0.jpg"), Upload(whole.name, whole.data[:-30])])
    with pytest.raises(BadInputError, match="no files"):
        jobs.enroll_camera("desk", [])
    with pytest.raises(BadInputError, match="no slash"):
        jobs.enroll_camera("a/b", [whole])
    monkeypatch.setattr(uploads, "MAX_BYTES", 400)
    with pytest.raises(TooLargeError, match="limit"):
        jobs.enroll_camera("desk", [whole])
    assert list(jobs.folder.iterdir()) == []


def test_a_guest_sees_no_job_and_starts_none():
    job = Jobs().enroll_camera("informant", loose("1.jpg"))
    guest = Jobs(guest=True)
    assert guest.all() == []
    for attempt in (lambda: guest.enroll_camera("x", loose("1.jpg")), lambda: guest.cancel(job)):
        with pytest.raises(SourceprintError, match="Only an operator"):
            attempt()


def test_twins_reach_the_script_as_one_option_each():
    jobs, scans = Jobs(), loose("laser/1.png", "--help/1.png")
    job = jobs.train_printer("office", scans, twins=[" --help / laser"])
    assert "--twins=--help/laser" in job.command[: job.command.index("--")]
    for group, cause in (("laser", "a slash"), ("laser/LASER", "a slash"), ("a/\0", "printable")):
        with pytest.raises(BadInputError, match=cause):
            jobs.train_printer("office", scans, twins=[group])


def test_a_zip_of_too_many_entries_is_refused_before_they_are_read(monkeypatch, tmp_path):
    monkeypatch.setattr(uploads, "MAX_FILES", 2)
    many = zipped("many.zip", *map(str, range(100)))
    with pytest.raises(TooLargeError, match="limit of 2 files"):
        uploads.lay_out([Upload(many.name, many.data[:-30])], tmp_path / "out")


def test_a_folder_may_have_the_name_of_a_file(tmp_path):
    uploads.lay_out([*loose("laser"), zipped("laser.zip", "1.png", "2.png")], tmp_path / "out")
    assert sorted(path.name for path in tmp_path.glob("out/laser (2)/*")) == ["1.png", "2.png"]

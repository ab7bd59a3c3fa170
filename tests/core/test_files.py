import hashlib
import os
import zipfile

import numpy as np
import pytest
from fuzz.damage import zipped
from qr.drawing import encoded, pdf, picture, show

from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.media import files
from sourceprint.media.pages import read_page
from sourceprint.media.pictures import Picture

GREY = np.random.default_rng(0).integers(0, 256, (24, 40), np.uint8)


def test_a_folder_that_links_to_itself_is_searched_once(tmp_path):
    (tmp_path / "a.JPG").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [bool(each.left_out) for each in files.find([tmp_path])] == [False, True]


def test_a_pipe_that_lies_in_a_folder_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.jpg")
    assert [each.left_out for each in files.find([tmp_path])] == ["a pipe, socket or device"]


def test_a_stream_without_end_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with pytest.raises(TooLargeError, match="limit of 1 MiB"):
        files.read("/dev/zero")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zip_is_searched_as_a_folder(tmp_path):
    members = [("b/1.jpg", "one"), ("b\\1.jpg", "two"), ("../up.jpg", "up"), ("a.mov", "video")]
    with zipfile.ZipFile(tmp_path / "tip.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in [*members, ("__MACOSX/b/._1.jpg", "attributes"), ("b/", "")]:
            archive.writestr(name, content)
    found = {
        os.path.relpath(each.path, tmp_path): each.left_out or files.read(each.path)
        for each in files.find([tmp_path])
    }
    assert found == {
        "tip.ZIP/a.mov": "a video",
        "tip.ZIP/b/1.jpg": b"one",
        "tip.ZIP/b/1 (2).jpg": b"two",
        "tip.ZIP/up.jpg": b"up",
    }
    assert files.size(tmp_path / "tip.ZIP/up.jpg") == 2


def test_a_bad_member_of_a_zip_costs_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    data = zipped({"a": b"spoilt", "b": bytes(2000), "c": b"good"}, zipfile.ZIP_STORED)
    (tmp_path / "tip.zip").write_bytes(data.replace(b"spoilt", b"SPOILT"))
    damaged, large, good = (each.path for each in files.find([tmp_path / "tip.zip"]))
    with pytest.raises(BadInputError, match="zip is cut off or damaged"):
        files.read(damaged)
    with pytest.raises(TooLargeError):
        files.read(large)
    assert files.read(good) == b"good"


def test_a_zip_of_one_picture_or_document_is_that_picture_or_document():
    live = zipped({"IMG_1.png": encoded(GREY), "IMG_1.mov": b"video"})
    assert np.array_equal(Picture(live).luma(), GREY)
    assert Picture(live).sha256 == hashlib.sha256(live).hexdigest()
    scan = zipped({"scan.pdf": pdf(show(0, 9.6, 5.76), [picture(GREY)], (9.6, 5.76))})
    assert np.array_equal(read_page(scan, 1).pixels, GREY)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"a.jpg": b"1", "b.jpg": b"2"}), "a zip of 2 files"),
        (zipped({"a.mov": b"1"}), "no picture in it"),
        (zipped({"a.jpg": b"1"})[:-30], "zip is cut off"),
    ],
    ids=["two", "none", "cut"],
)
def test_any_other_zip_is_no_picture_and_says_why(data, cause):
    with pytest.raises(BadInputError, match=cause):
        Picture(data)

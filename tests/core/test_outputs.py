import os
import stat

import pytest

from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.media import outputs


@pytest.mark.parametrize("target", ["in/a.jpg", "in/clip.mp4", "soft", "hard", "named.html"])
def test_an_input_is_no_target_under_any_name(tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name in ("in/a.jpg", "in/clip.mp4", "in/report.html", "named.html"):
        (tmp_path / name).touch()
    (tmp_path / "soft").symlink_to("in/a.jpg")
    (tmp_path / "hard").hardlink_to("in/a.jpg")
    with pytest.raises(BadInputError, match=f"{target} is one of the inputs"):
        outputs.check([tmp_path / "in/report.html", tmp_path / target], ["in", "named.html"])
    outputs.check([tmp_path / "in/report.html"], ["in", "named.html"])


def test_a_pipe_or_a_device_is_no_target(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(BadInputError, match="must name a file"):
        outputs.check([tmp_path / "pipe"], [])


def test_one_file_that_fails_leaves_the_others_as_they_were(tmp_path):
    (report := tmp_path / "report").write_bytes(b"old")
    with pytest.raises(SourceprintError, match="table could not be written"):
        outputs.write({report: b"new", tmp_path / "gone" / "table": b"new"}, replace=True)
    assert (list(tmp_path.iterdir()), report.read_bytes()) == ([report], b"old")


def test_a_replaced_file_keeps_its_link_and_stays_private(tmp_path):
    (report := tmp_path / "report").touch(0o600)
    (link := tmp_path / "latest").symlink_to(report)
    outputs.write({link: b"new"}, replace=True)
    assert (link.is_symlink(), report.read_bytes()) == (True, b"new")
    assert stat.S_IMODE(report.stat().st_mode) == 0o600

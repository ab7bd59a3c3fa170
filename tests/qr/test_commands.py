import subprocess
import sys

import numpy as np
import pytest
from commands import ORDINARY_USER, disk_full_at, in_shell, results, sourceprint
from PIL import Image
from qr.drawing import blank, encoded, modules, scan_of, tiff

from sourceprint.qr.extraction import extract
from sourceprint.qr.sheet import make_sheets


def test_json_has_a_line_for_each_file_and_a_bad_one_stops_nothing(tmp_path):
    (tmp_path / "a.png").write_bytes(b"not a picture")
    (tmp_path / "b.pdf").write_bytes(tiff(blank(), scan_of("second")))
    bad, good = results("qr", "extract", tmp_path, status=1)
    assert set(bad) == {"file", "error"}
    assert good["file"] == str(tmp_path / "b.pdf")
    (code,) = good["codes"]
    assert (code["page"], code["payload"], np.shape(code["corners"])) == (2, "second", (4, 2))


def test_out_never_overwrites_and_a_payload_stays_text(tmp_path):
    payload = "../../up\x1b[2J\nPage 9"
    (tmp_path / "label.png").write_bytes(encoded(scan_of(payload, degrees=100)))
    out = tmp_path / "out"
    out.mkdir()
    (out / "label-page1-code1.png").symlink_to(tmp_path / "elsewhere")
    shown = sourceprint("qr", "extract", tmp_path / "label.png", "--out", out).stdout
    assert r'"../../up\x1b[2J\nPage 9"' in shown
    (again,) = results("qr", "extract", tmp_path / "label.png", "--out", out)
    assert again["codes"][0]["payload"] == payload
    assert again["codes"][0]["saved"] == str(out / "label-page1-code1-3.png")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["label.png", "out"]
    with Image.open(out / "label-page1-code1-2.png") as saved:
        assert np.array_equal(np.array(saved.resize((29, 29), Image.BOX)) < 128, modules(payload))


def test_saved_codes_are_not_searched_in_the_same_run(tmp_path):
    (tmp_path / "label.png").write_bytes(encoded(scan_of("once")))
    (tmp_path / "out").mkdir()
    assert len(results("qr", "extract", tmp_path, "--out", tmp_path / "out")) == 1


def test_out_leaves_no_part_of_a_picture_and_goes_on_unread(tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.png").write_bytes(encoded(scan_of(name)))
    out = tmp_path / "out"
    done = sourceprint("qr", "extract", tmp_path, "--out", out, under=disk_full_at(0), status=1)
    assert "a-page1-code1.png could not be written" in done.stderr
    assert not list(out.iterdir())
    sourceprint("qr", "extract", tmp_path, "--out", out, under=in_shell('"$@" | true'))
    assert sorted(path.name for path in out.iterdir()) == ["a-page1-code1.png", "b-page1-code1.png"]


def test_bad_entries_cost_no_other_and_a_pipe_is_read(tmp_path):
    (tmp_path / "a-loop").symlink_to("a-loop")
    (tmp_path / "b-locked").mkdir(mode=0)
    (tmp_path / "c-long").symlink_to("n" * 300)
    (tmp_path / "d.png").write_bytes(encoded(scan_of("reached")))
    under = [*ORDINARY_USER, *in_shell(f'cat {tmp_path}/d.png | "$@"')]
    *bad, good, piped = results(
        "qr", "extract", "n" * 300, tmp_path, "/dev/stdin", under=under, status=1
    )
    assert [each["error"].rpartition(": ")[2] for each in bad] == [
        "File name too long.",
        "Too many levels of symbolic links.",
        "Permission denied.",
        "File name too long.",
    ]
    assert good["codes"][0]["payload"] == "reached"
    assert piped == good | {"file": "/dev/stdin"}


def test_a_sheet_holds_varied_codes_and_replaces_no_file(tmp_path):
    path = tmp_path / "sheets.pdf"
    assert "96 codes" in sourceprint("printer", "sheet", path, "--sheets", 2).stdout
    written = path.read_bytes()
    codes = extract(written).codes
    assert len({code.payload for code in codes} - {None}) == 96
    assert {code.modules for code in codes} == {25, 29, 33, 37}
    assert np.ptp(codes[0].corners, axis=0) == pytest.approx(22 / 25.4 * 300, abs=1)
    assert "already exists" in sourceprint("printer", "sheet", path, status=1).stderr
    assert path.read_bytes() == written


def test_the_largest_code_fits_the_smallest_paper():
    data, count = make_sheets(1, "letter", 100)
    assert count == len(extract(data).codes) == 1


def test_the_library_does_not_import_torch():
    program = "import sys, sourceprint.qr.saving; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", program], check=True)

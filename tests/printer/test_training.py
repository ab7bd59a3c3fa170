import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sourceprint.core.errors import BadInputError
from sourceprint.printer import confounds, scans, simulation, splitting
from sourceprint.printer.details import Architecture
from sourceprint.printer.identification import identify
from sourceprint.printer.scans import Sample, Scans
from sourceprint.printer.training import train
from sourceprint.qr.sheet import make_sheets


def made_up(**second):
    """Two printers' scans, alike but for `second`."""
    first = [Sample("a", f"a/{n}", f"text {n}", np.zeros((250, 250)), 300, "S") for n in range(4)]
    return Scans(["a", "b"], first + [replace(each, printer="b", **second) for each in first])


def test_the_card_holds_the_matrix_and_an_roc_for_each_printer(printer_set):
    details = printer_set.details
    assert details.names == sorted(simulation.SMALL_SET)
    assert np.sum(details.confusion, axis=1).tolist() == [8, 8, 8]
    assert details.accuracy.value > 0.9 and details.block_accuracy.value > 0.8
    assert not details.same_sheet and not details.confounds
    assert len(printer_set.card.sources) == 9
    for roc in printer_set.rocs:
        assert (roc.genuine.photos, roc.other.photos, roc.auc) == (8, 16, 1)


def test_two_sheets_give_same_sheet_rates_with_any_architecture(printer_folder, tmp_path):
    for printer in ("press-a", "inkjet-a"):
        shutil.copytree(printer_folder / printer, tmp_path / "set" / printer)
        (tmp_path / "set" / printer / "sheet-3.png").unlink()
    shape = Architecture(block=48, kernel=3, depth=2)
    model = train("few", tmp_path / "set", architecture=shape, steps=10)
    assert model.details.same_sheet
    (code,) = identify(model, simulation.scan("press-a")).codes
    assert len(code.blocks) == 25
    assert any("same-sheet" in reason for reason in code.reasons)


def test_too_little_is_refused_with_the_cause(tmp_path):
    with pytest.raises(BadInputError, match="is not a folder"):
        train("x", tmp_path / "missing")
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "1.png").write_bytes(simulation.scan("copier"))
    with pytest.raises(BadInputError, match="at least 10 printed codes"):
        train("x", tmp_path)
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "unprinted.pdf").write_bytes(make_sheets(1, "a4", 60)[0])
    with pytest.raises(BadInputError, match=r"“a” has 1, “b” has 0 \(left out .*never printed"):
        train("x", tmp_path)


def test_a_copy_is_left_out_and_one_file_under_two_printers_is_refused(tmp_path):
    for name, printer in (("a/1", "copier"), ("a/2", "copier"), ("b/1", "press-a")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(simulation.scan(printer))
    (tmp_path / "empty").mkdir()
    (tmp_path / "long").symlink_to("n" * 300)
    found = scans.read(tmp_path)
    assert (found.printers, len(found.samples)) == (["a", "b"], 2)
    assert found.remarks == [
        "Left out empty: the folder holds no scan.",
        "Left out long: it is not in a printer's folder.",
        "Left out a/2: a copy of a/1.",
    ]
    shutil.copy(tmp_path / "a/1", tmp_path / "b/2")
    with pytest.raises(BadInputError, match="a/1 and b/2 are the same file"):
        scans.read(tmp_path)


@pytest.mark.parametrize(
    ("second", "subject"),
    [
        ({"dpi": 600}, "resolution"),
        ({"scanner": "T"}, "scanner"),
        ({"pixels": np.zeros((500, 500))}, "size or resolution of the codes"),
        ({"payload": "only this"}, "artwork"),
    ],
)
def test_what_differs_by_printer_is_said(second, subject):
    assert not list(confounds.remarks(made_up(dpi=301)))
    (remark,) = confounds.remarks(made_up(**second))
    assert remark.startswith(f"The {subject} differs by printer")


def test_scans_are_brought_to_the_coarsest_printers_resolution():
    assert confounds.sampling(made_up(dpi=600)).dpi == 300


@given(st.lists(st.integers(3, 30), min_size=1, max_size=12), st.integers(0, 99))
def test_every_part_gets_codes_and_enough_sheets_stay_whole(sizes, seed):
    sheets = np.repeat(np.arange(len(sizes)), sizes)
    parts = splitting.split(np.zeros(len(sheets), int), sheets, seed=seed)
    assert set(parts) == {0, 1, 2}
    if len(sizes) >= 3:
        assert all(len(set(parts[sheets == sheet])) == 1 for sheet in sheets)


def test_repeated_pictures_of_one_print_count_as_one_sheet():
    def pictures(designs):
        return [Sample("a", f"{n}.jpg", str(n % designs), np.zeros(0)) for n in range(12)]

    assert splitting.sheets(pictures(6)).tolist() == [*range(6)] * 2
    assert splitting.sheets(pictures(1)).tolist() == [*range(12)]

import threading
import time

import pytest
from photos import folder_of, saved
from PIL import Image
from report import made_up

from sourceprint import Failure
from sourceprint.core import models, parallel
from sourceprint.media import files
from sourceprint.report import document, table
from sourceprint.report.cases import Case
from sourceprint.screening import meter
from sourceprint.screening.batch import Batch
from sourceprint.screening.question import Question


def finished(question, paths):
    with Batch(question, paths) as batch:
        return batch, [each.answer for each in batch]


def test_only_photos_that_were_compared_are_counted(store, tmp_path, shots):
    blank = saved(Image.new("L", (300, 200), 128))
    folder = folder_of(tmp_path / "mixed", [*shots[:3], blank, b"not a photo"])
    (folder / "notes.txt").write_text("left out")
    batch, _ = finished(Question.verify(store, "Ana"), [folder])
    assert batch.summary == "5 files: 2 match, 1 mismatch, 1 inconclusive, 1 not checked."
    assert batch.tally.statement.startswith(
        "3 comparisons made. False matches to expect: at most 0.00003,"
    )
    batch, answers = finished(Question.identify(store), [folder])
    assert [each.camera for each in answers[:4]] == ["Ana", "Ben", "Ana", None]
    assert batch.tally.comparisons == 6
    assert batch.tally.false_matches == pytest.approx(3e-5)  # the cameras share one budget


def test_tables_state_the_same_figures():
    cases = [made_up.case(), made_up.case(basis="other_mode"), made_up.case(basis="blank")]
    cases.append(Case("torn.jpg", error="The file is empty."))
    statement = table.comparisons(cases)
    assert statement.startswith("2 comparisons made. False matches to expect: at most 0.00002,")
    assert statement in document.render(cases, [made_up.card()]).decode()
    assert table.comparisons(cases[2:]) is None


def test_a_method_with_no_modelled_rate_borrows_none(store, archive):
    batch, answers = finished(Question.verify(store, "Ana"), [archive / "00.jpg"])
    batch.tally.add(made_up.card().stamp(answers[0].sha256))  # as a claimed printer is
    assert batch.tally.false_matches is None
    assert "2 comparisons made. False matches to expect: unknown" in batch.tally.statement


def test_a_fault_on_one_file_is_that_files_error(store, archive, shots, monkeypatch):
    def verify(camera, picture, real=models.verify, **_):
        if picture.data == shots[1]:
            raise MemoryError
        return real(camera, picture)

    monkeypatch.setattr(models, "verify", verify)
    _, answers = finished(Question.verify(store, "Ana"), sorted(archive.iterdir())[:3])
    assert answers[1] == Failure(error="Sourceprint failed on this file (MemoryError).")
    assert answers[2].verdict == "match"


def test_a_slow_file_holds_up_no_other_core(store, tmp_path, monkeypatch):
    folder = folder_of(tmp_path / "many", [b"slow", *[b"quick"] * 60, b"last"])
    last = threading.Event()

    def answer(self, data):
        if data == b"last":
            last.set()
        return "held up" if data == b"slow" and not last.wait(10) else data.decode()

    monkeypatch.setattr(Question, "answer", answer)
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    _, answers = finished(Question.verify(store, "Ana"), [folder])
    assert answers == ["slow", *["quick"] * 60, "last"]


def test_files_in_memory_stay_within_the_limit_of_one(store, tmp_path, monkeypatch):
    folder = folder_of(tmp_path / "large", [bytes(size) for size in (90, 30, 30, 100, 30) * 4])
    held, peaks = [], []

    def answer(self, data):
        held.append(len(data))
        time.sleep(0.005)
        peaks.append(sum(held))
        held.remove(len(data))
        return "done"

    monkeypatch.setattr(Question, "answer", answer)
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    monkeypatch.setattr(parallel, "cores", lambda: 8)
    finished(Question.verify(store, "Ana"), [folder])
    assert (len(peaks), max(peaks)) == (20, 100)


def test_a_log_gets_few_lines_in_ten_hours(monkeypatch, capsys):
    clock = iter(range(10**6))
    monkeypatch.setattr(meter, "time", type("Time", (), {"monotonic": clock.__next__}))
    shown = meter.Meter(36_000)
    for done in range(36_000):
        shown.show(done)
    lines = capsys.readouterr().err.splitlines()
    assert 20 < len(lines) < 80
    assert lines[1] == "Checked 10 of 36,000 files, about 11.0 h left"

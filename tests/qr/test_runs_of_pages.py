import pytest
from qr.drawing import blank, scan_of, tiff
from sourceprint.handlers.exchange import Request

from sourceprint.core.errors import BadInputError
from sourceprint.printer import wording
from sourceprint.printer.identification import by_page
from sourceprint.printer.results import PrinterFinding
from sourceprint.qr.extraction import extract

BOOK = tiff(scan_of("one"), blank(), scan_of("three"), scan_of("four"))


def asked(text):
    return extract(BOOK, page=Request({"page": bytearray(text.encode())}).page)


def test_a_request_may_name_a_run_of_pages():
    assert [code.payload for code in asked("3-4").codes] == ["three", "four"]
    for text, cause in (("3-5", "no page 5"), ("0-1", "no page 0"), ("4-3", "a run like")):
        with pytest.raises(BadInputError, match=cause):
            asked(text)


def test_runs_give_each_page_once_and_whole_though_time_runs_out():
    runs = []

    def ask(pages):
        """Time runs out in the third page of a run, before its code is found."""
        runs.append(list(pages))
        found, late = extract(BOOK, page=pages[:3]), len(pages) > 2
        return PrinterFinding.model_construct(
            codes=found.codes[:-1] if late else found.codes,
            pages=found.pages,
            reasons=(wording.CUT_SHORT,) if late else (),
        )

    findings = by_page(ask, 4, run=4)
    assert runs == [[1, 2, 3, 4], [3, 4]]
    assert [[code.payload for code in each.codes] for each in findings] == [
        ["one"],
        [],
        ["three"],
        ["four"],
    ]
    assert [each.reasons for each in findings] == [(), (wording.NO_CODE,), (), ()]

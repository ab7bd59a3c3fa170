import base64
import csv
import io
import re
import struct
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image
from report import made_up

from sourceprint import __version__
from sourceprint.core.findings import Box, Placement
from sourceprint.report import document, table
from sourceprint.report.cases import Case


class Report(HTMLParser):
    def __init__(self, cases, card=None, **options):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.source = document.render(cases, [card or made_up.card()], **options).decode()
        self.feed(self.source)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def read_csv(cases):
    return list(csv.DictReader(io.StringIO(table.as_csv(cases).decode("utf-8-sig"))))


def test_it_holds_all_that_a_lawyer_needs_and_fetches_nothing():
    box = Box(x=10, y=20, width=600, height=400)
    found = Placement(description="cropped", sensor=(900, 600), box=box, scale=0.5, orientation=1)
    case = made_up.case(placement=found)
    report = Report([case])
    for wanted in (
        "The quotable sentence.",
        case.stamp.sha256,
        "desk, version 3",
        f"Sourceprint {__version__}",
        "ab" * 32,
        "From the desk",
        "Cropped",
        "3 of 10 photos; 95% interval 6.7% to 65%",
        "Limits",
    ):
        assert wanted in report.text
    assert report.tags.count("svg") == 3
    assert "script" not in report.tags
    assert all(address.startswith(("data:", "#")) for address in report.addresses)


def test_its_first_part_is_plain_and_explains_a_surprising_score():
    plain, _, technical = Report([made_up.case(score=400.0)]).text.partition("Technical part")
    assert not re.search("TPR|FPR|ROC", plain)
    assert plain.index("How often the method has been wrong") < plain.index("Why")
    assert "far above the 50.0 that was expected" in plain
    assert "False positive rate (FPR)" in technical


def test_position_and_serial_number_appear_only_when_asked_for():
    plain, full = Report([made_up.case()]), Report([made_up.case()], private=True)
    for secret in ("SN-4815162342", "48.50000° N, 2.25000° W"):
        assert secret not in plain.source
        assert secret in full.text
    [embedded] = re.findall(r"base64,([^\"]+)", plain.source)
    assert not Image.open(io.BytesIO(base64.b64decode(embedded))).getexif()


@pytest.mark.parametrize("fault", [KeyError, struct.error])
def test_a_broken_position_is_called_damaged_and_leaves_the_serial_number(monkeypatch, fault):
    read = Image.Exif.get_ifd

    def broken(exif, tag):
        if tag == ExifTags.IFD.GPSInfo:
            raise fault
        return read(exif, tag)

    photo = made_up.photo()
    monkeypatch.setattr(made_up, "photo", lambda: photo)
    monkeypatch.setattr(Image.Exif, "get_ifd", broken)
    private = made_up.case().private
    assert private["GPS position"] == "The metadata is damaged"
    assert private["Camera serial number"].startswith("SN-4815162342")


def test_users_text_stays_text():
    text = made_up.MARKUP
    cases = [
        made_up.case(text, reasons=(text, text), model=text),
        Case("\u202egpj.exe", error=text),
    ]
    report = Report(cases, made_up.card(name=text, note=text, remarks=(text,)))
    assert not {"img", "a"} & set(report.tags)
    assert text in report.text
    assert "\u202e" not in report.source


def test_it_says_when_no_rate_applies_and_when_the_model_is_simulated():
    report = Report([made_up.case(roc=None, simulated=True)], made_up.card(simulated=True))
    assert "No measured rate applies" in report.text
    assert "TPR" not in report.text
    assert "no evidence about a real device" in report.text


def test_the_table_has_a_row_for_every_file_with_the_counts_behind_its_rates():
    cases = [
        Case("cut.jpg", error="It is cut off."),
        made_up.case("né.jpg"),
        made_up.case(roc=None),
    ]
    bad, good, unrated = read_csv(cases)
    assert (bad["File"], bad["Verdict"], bad["Score"]) == ("cut.jpg", "Not checked", "")
    assert (good["File"], good["Verdict"], good["Score"]) == ("né.jpg", "Match", "35.0")
    assert (good["FPR"], good["FPR count"], good["FPR trials"]) == ("0.3", "3", "10")
    assert (unrated["FPR"], unrated["Trials"]) == ("", "No measured rate applies")


@given(st.text(st.sampled_from('=+-@ \t\r\n";,a1'), min_size=1))
def test_no_name_becomes_a_formula_or_another_cell(name):
    [row] = read_csv([Case(name, error="Bad.")])
    assert not row["File"].lstrip().startswith(("=", "+", "-", "@"))
    assert row["Finding"] == "Bad."


@pytest.mark.parametrize(
    ("score", "threshold", "written"),
    [(5.27, 5.31, ("5.27", "5.31")), (35.04, 6.0, ("35.0", "6.0")), (0.34, 6.0, ("0.3", "6.0"))],
)
def test_a_score_is_written_one_way_and_never_passes_for_its_threshold(score, threshold, written):
    cases = [made_up.case(score=score, threshold=threshold)] * 2
    text = Report(cases).text
    assert f"{written[0]}Score {written[1]}Needed for a match" in text
    assert f"This photo: {written[0]} " in text
    assert f"scored {written[0]} or less" in text
    assert f"Fingerprint found {written[0]} {written[1]} 3 " in text  # the overview's row
    assert read_csv(cases)[0]["Score"] == str(score)

import io
import time

import numpy as np
import photos
import pytest
import segno
from PIL import ExifTags, Image, ImageFilter

from sourceprint.printer import simulation
from sourceprint.printer.identification import identify
from sourceprint.printer.model import PrinterSet
from sourceprint.printer.results import PrinterFinding


@pytest.fixture(scope="module")
def page():
    return Image.open(io.BytesIO(simulation.scan("inkjet-a", seed=3)))


def saved(picture, format="png", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def changed(model, **details):
    card = model.card.model_copy(update={"details": model.card.details | details})
    return PrinterSet(card, model.arrays)


@pytest.mark.parametrize("printer", simulation.SMALL_SET)
def test_a_new_sheet_is_named_and_only_its_printer_matches(printer_set, printer):
    sheet = simulation.scan(printer, codes=2, seed=1)
    for claimed in simulation.SMALL_SET:
        codes = identify(printer_set, sheet, claimed=claimed).codes
        assert [code.printer for code in codes] == [printer] * 2
        assert {code.verdict for code in codes} == {"match" if claimed == printer else "mismatch"}
        assert sum(codes[0].probabilities.values()) == pytest.approx(1)
        assert codes[0].claim.roc.condition == claimed


@pytest.mark.parametrize("stranger", [simulation.STRANGER, "copier", "press-b"])
def test_a_printer_left_out_is_unknown_and_neither_matches_nor_accuses(printer_set, stranger):
    codes = identify(printer_set, simulation.scan(stranger, codes=2), claimed="press-a").codes
    assert len(codes) == 2
    for code in codes:
        assert (code.printer, code.basis, code.verdict) == (None, "unfamiliar", "inconclusive")
        assert code.likeliest.verdict == "inconclusive"


@pytest.mark.parametrize(
    "resave",
    [
        lambda page: saved(page.rotate(90, expand=True)),
        lambda page: saved(page.rotate(25, Image.Resampling.BICUBIC, fillcolor=220)),
        lambda page: saved(page.convert("RGB"), "jpeg", quality=92, dpi=(72, 72)),
        lambda page: saved(page.point(lambda level: round(level * 0.85))),
    ],
)
def test_an_ordinary_copy_keeps_its_printer(printer_set, page, resave):
    (code,) = identify(printer_set, resave(page)).codes
    assert code.printer == "inkjet-a"


@pytest.mark.parametrize(
    "degrade",
    [
        lambda page: page.filter(ImageFilter.GaussianBlur(1.2)),
        lambda page: page.resize((page.width // 2, page.height // 2)),
        lambda page: page.point(lambda level: 255 * (level > 127)),
        lambda page: Image.open(io.BytesIO(saved(page, "jpeg", quality=25))),
    ],
)
def test_a_genuine_code_captured_otherwise_is_never_accused(printer_set, page, degrade):
    (code,) = identify(printer_set, saved(degrade(page)), claimed="inkjet-a").codes
    assert code.printer in (None, "inkjet-a") and code.verdict != "mismatch"


@pytest.mark.parametrize("sampling", [{"dpi": 300}, {"size": 256}])
def test_another_resolution_is_named_as_the_cause(printer_set, sampling):
    model = changed(printer_set, sampling=sampling)
    (code,) = identify(model, simulation.scan("press-a", dpi=600), claimed="press-a").codes
    assert (code.printer, code.basis, code.tpr) == (None, "other_capture", None)
    assert "600 dpi" in code.reasons[1] and "300 dpi" in code.reasons[1]


def test_another_scanner_is_named_as_the_cause_but_a_software_update_is_not(printer_set, page):
    printers = [each | {"scanners": ["Flatbed"]} for each in printer_set.card.details["printers"]]
    model = changed(printer_set, printers=printers)
    for scanner, basis in (("Flatbed v2.10", "identified"), ("Feeder", "other_capture")):
        tags = Image.Exif()
        tags[ExifTags.Base.Model] = scanner
        assert identify(model, saved(page, exif=tags)).codes[0].basis == basis


def test_codes_that_cannot_be_examined_say_why(printer_set, page):
    drawn = io.BytesIO()
    segno.make_qr("never printed").save(drawn, "png", scale=9)
    tiny = saved(page.resize((page.width // 3, page.height // 3)))
    for data, basis, words in (
        (drawn.getvalue(), "born_digital", "never printed"),
        (tiny, "too_small", "too small"),
    ):
        (code,) = identify(printer_set, data, claimed="press-a").codes
        assert (code.printer, code.basis, code.verdict) == (None, basis, "inconclusive")
        assert words in code.reasons[1]
        assert (code.blocks, code.tpr) == ((), None)


def test_no_code_and_no_time_are_both_said(printer_set, page):
    assert identify(printer_set, saved(Image.new("L", (300, 300), 230))).reasons == (
        "No QR code was found.",
    )
    late = identify(printer_set, saved(page), deadline=time.monotonic() - 1)
    assert "Time ran out" in late.reasons[0]
    assert all(code.basis == "cut_short" for code in late.codes)


def test_one_page_can_be_chosen_and_the_result_survives_json(printer_set, page):
    both = saved(
        Image.new("L", (300, 300), 230), "tiff", save_all=True, append_images=[page.copy()]
    )
    finding = identify(printer_set, both, page=2, claimed="press-a")
    assert (finding.page_count, [code.page for code in finding.codes]) == (2, [2])
    assert PrinterFinding.model_validate_json(finding.model_dump_json()) == finding


def test_the_heatmap_shows_a_patch_from_another_printer_where_it_is(printer_set):
    ours, theirs = (
        simulation.print_and_scan(name, ["the same artwork on both"], sheet=77)
        for name in ("inkjet-a", "press-a")
    )
    (code,) = identify(printer_set, saved(Image.fromarray(ours))).codes
    last = code.blocks[-1]
    assert np.allclose(last.corners[2], code.corners[2], atol=1)
    area = np.s_[last.y : last.y + last.height, last.x : last.x + last.width]
    low, high = np.percentile(ours[area], (15, 85))
    ours[area] = np.polyval(
        np.polyfit(np.percentile(theirs[area], (15, 85)), (low, high), 1), theirs[area]
    ).clip(0, 255)
    (code,) = identify(printer_set, saved(Image.fromarray(ours)), claimed="inkjet-a").codes
    assert min(code.blocks, key=lambda block: block.score) == code.blocks[-1]
    assert code.blocks[-1].reading == "absent"


def test_a_match_names_the_unit_only_when_twins_were_told_apart_on_new_sheets(printer_set):
    sheet = simulation.scan("press-a", seed=1)

    def verdict(model):
        return identify(model, sheet, claimed="press-a").codes[0].reasons[0]

    assert "told apart from “office-laser-a”" in verdict(printer_set)
    confused = [[8, 0, 0, 0], [0, 7, 1, 0], [0, 0, 8, 0]]
    for details in ({"twins": []}, {"same_sheet": True}, {"confusion": confused}):
        assert "this printer or another of its model" in verdict(changed(printer_set, **details))


def test_a_twin_that_was_not_told_apart_is_never_accused(printer_set):
    sheet = simulation.scan("press-a", seed=1)
    model = changed(printer_set, same_sheet=True)
    (twin,) = identify(model, sheet, claimed="office-laser-a").codes
    assert twin.verdict == "inconclusive"
    assert "“press-a”, a unit of the same model" in twin.reasons[0]
    (other,) = identify(model, sheet, claimed="inkjet-a").codes
    assert other.reasons[0] == "This code was not printed by “inkjet-a”: it fits “press-a”."


def test_a_successor_that_lost_a_printer_is_objected_to(printer_set):
    fewer = changed(printer_set, printers=printer_set.card.details["printers"][1:])
    assert "inkjet-a" in printer_set.objection_to(fewer)
    assert fewer.objection_to(printer_set) is None


@pytest.mark.parametrize("capture", ["JPEG 50", "turned 20°", "sharpened", "enlarged"])
def test_an_ordinary_rescan_keeps_its_name_and_a_stranger_gets_none(printer_set, capture):
    changes = {
        "JPEG 50": lambda page: photos.opened(photos.saved(page, quality=50)),
        "turned 20°": lambda page: page.rotate(20, Image.Resampling.BICUBIC, True, fillcolor=225),
        "sharpened": lambda page: page.filter(ImageFilter.UnsharpMask(1, 60, 0)),
        "enlarged": lambda page: photos.resized(page, max(page.size) * 1.3),
    }
    for printer, expected in (("inkjet-a", "inkjet-a"), (simulation.STRANGER, None)):
        page = changes[capture](photos.opened(simulation.scan(printer, seed=7)))
        [code] = identify(printer_set, photos.saved(page, "PNG"), claimed="press-a").codes
        assert code.printer == expected
        assert code.verdict == "inconclusive" or "looks as if" not in " ".join(code.reasons)


def test_an_altered_scan_gets_a_name_and_no_verdict(printer_set, page):
    sharpened = saved(page.filter(ImageFilter.UnsharpMask(1, 90, 0)))
    for claimed in ("press-a", "inkjet-a"):
        [code] = identify(printer_set, sharpened, claimed=claimed).codes
        assert (code.printer, code.verdict) == ("inkjet-a", "inconclusive")
    assert "seems to have been altered" in code.reasons[0]


@pytest.mark.parametrize("twin", ["office-laser-b", "press-b", "inkjet-b"])
def test_an_unknown_twin_does_not_pass_for_a_rescan(printer_set, twin):
    scan = simulation.scan(twin, payloads=list("abcd"))
    for code in identify(printer_set, scan).codes:
        assert "looks as if" not in " ".join(code.reasons)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image
from qr.drawing import (
    blank,
    drawn,
    encoded,
    modules,
    pdf,
    picture,
    scan_of,
    scanned,
    show,
    stream,
    tiff,
    vector,
)

from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.media import pages as reading
from sourceprint.media.pages import count_pages, pages, read_page
from sourceprint.qr.extraction import codes_on, extract, rectify

NOISE = np.random.default_rng(0).integers(0, 256, (400, 480), np.uint8)
FULL = show(0, 115.2, 96)
WORDS = "BT /F 9 Tf 10 10 Td (some words) Tj ET "


def test_a_tiff_gives_each_page_or_the_one_asked_for():
    data = tiff(NOISE, NOISE.T, 255 - NOISE, dpi=(600, 600), tiffinfo={271: "Acme", 272: "Flat 9"})
    assert count_pages(data) == 3
    assert [page.size for page in pages(data)] == [(480, 400), (400, 480), (480, 400)]
    third = read_page(data, 3)
    assert np.array_equal(third.pixels, 255 - NOISE)
    assert (third.number, third.dpi, third.scanner) == (3, 600, "Acme Flat 9")
    assert third.preview(120).size == (120, 100)
    for number in (0, 4):
        with pytest.raises(BadInputError, match=f"no page {number}"):
            read_page(data, number)


def test_a_camera_or_a_default_states_no_resolution():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ExposureTime] = 0.01
    assert read_page(encoded(NOISE, "JPEG", dpi=(300, 300), exif=exif), 1).dpi is None
    assert read_page(encoded(NOISE, dpi=(72, 72)), 1).dpi is None
    assert read_page(encoded(NOISE, dpi=(300, 300)), 1).dpi == 300


def test_a_tagged_screenshot_is_born_digital():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.UserComment] = b"ASCII\0\0\0Screenshot"
    assert read_page(encoded(NOISE, "JPEG", exif=exif), 1).born_digital


@given(
    dpi=st.floats(100, 1200),
    quarters=st.integers(0, 3),
    cuts=st.sets(st.integers(1, 399), max_size=5),
    margin=st.floats(0, 20),
)
def test_a_scan_keeps_its_pixels_in_strips_with_margins_and_turned(dpi, quarters, cuts, margin):
    point = 72 / dpi
    strips = np.split(NOISE, sorted(cuts))
    content = "".join(
        show(index, 480 * point, len(strip) * point, margin, margin + (400 - end) * point)
        for index, (strip, end) in enumerate(zip(strips, [*sorted(cuts), 400], strict=True))
    )
    size = (480 * point + 2 * margin, 400 * point + 2 * margin)
    page = read_page(pdf(content, list(map(picture, strips)), size, f"/Rotate {90 * quarters}"), 1)
    assert np.array_equal(page.pixels, np.rot90(NOISE, -quarters))
    assert page.dpi == pytest.approx(dpi, abs=0.6)
    assert not page.born_digital


FORM = stream("/Subtype/Form/BBox[0 0 300 300]/Matrix[.5 0 0 .5 0 0]", show(0, 57.6, 48).encode())


@pytest.mark.parametrize(
    ("content", "entries", "wanted"),
    [
        (FULL + "3 Tr " + WORDS, "", NOISE),
        (WORDS + FULL, "", NOISE),
        (FULL + WORDS, "", NOISE),
        ("1 g 0 0 200 200 re f " + show(0, 57.6, 48), "", NOISE),
        ("4 0 0 4 0 0 cm /X1 Do", "", NOISE),
        (FULL, "/CropBox[10 10 100 90]", NOISE),
        ("0 96 -115.2 0 115.2 0 cm /X0 Do", "", np.rot90(NOISE)),
        (show(0, 115.2, -96, 0, 96), "", NOISE[::-1]),
        ("0.9998 0.02 -0.02 0.9998 0 0 cm " + FULL, "", NOISE),
    ],
    ids=["ocr", "ocr below", "stamp", "backing", "form", "crop", "sideways", "flip", "deskewed"],
)
def test_a_scan_keeps_its_pixels_however_the_page_holds_it(content, entries, wanted):
    page = read_page(pdf(content, [picture(NOISE), FORM], page=entries), 1)
    assert np.array_equal(page.pixels, wanted)
    assert not page.born_digital


def test_one_bit_scans_and_masks_keep_their_pixels():
    paper = NOISE > 127
    assert np.array_equal(read_page(pdf(FULL, [picture(paper)]), 1).pixels, paper * 255)
    background = picture(np.full((100, 120), 230, np.uint8))
    stencil = picture(paper, "/ImageMask true")
    ink = picture(np.zeros((50, 60), np.uint8), "/ColorSpace/DeviceGray/Mask 7 0 R")
    for layers in ([background, stencil], [background, ink, stencil]):
        page = read_page(pdf(FULL + show(1, 115.2, 96), layers), 1)
        assert np.array_equal(page.pixels, paper * 230)
        assert page.dpi == 300


@pytest.mark.parametrize(
    "content", [vector(modules("ticket"), 60, 100, 100), WORDS + show(0, 115.2, 96, 90, 90)]
)
def test_a_code_drawn_or_pasted_in_a_document_was_never_printed(content):
    result = extract(pdf(content, [picture(scan_of("ticket"))], size=(300, 300)))
    (code,) = result.codes
    assert result.pages[0].born_digital and code.born_digital
    assert code.payload == "ticket"
    assert "never printed" in code.reasons[0]


def test_a_code_drawn_over_a_scan_is_told_from_the_scanned_one():
    content = FULL + vector(modules("forged"), 28, 82, 10)
    page = read_page(pdf(content, [picture(scan_of("real"))]), 1)
    real, forged = codes_on(page)
    assert (real.payload, real.born_digital) == ("real", False)
    assert (forged.payload, forged.born_digital) == ("forged", True)
    assert forged.corners[0] == pytest.approx((82 / 0.24, 58 / 0.24), abs=1)
    assert np.array_equal(rectify(page, forged, 29) < 128, modules("forged"))
    assert page.preview().getpixel((344, 244)) < 60


def test_a_drawn_code_hides_the_scanned_one_under_it():
    data = pdf(FULL + vector(modules("forged"), 44, 26, 31), [picture(scan_of("real"))])
    assert [(code.payload, code.born_digital) for code in extract(data).codes] == [("forged", True)]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
GREY = "/Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 8"


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"%PDF-1.4 and no more", "damaged"),
        (pdf(FULL, [picture(NOISE)], trailer=LOCK), "password"),
        (pdf(FULL, [stream(f"{GREY}/Width 480/Height 400/Filter/DCTDecode", b"no")]), "damaged"),
        (pdf(FULL, [stream(f"{GREY}/Width 60000/Height 60000", b"")]), "limit of 300"),
        (tiff(NOISE, NOISE, NOISE)[:-100_000], "Page 3: .*damaged"),
        (tiff(NOISE, NOISE, NOISE)[:-200_000], "damaged"),
    ],
    ids=["empty", "header", "locked", "broken scan", "huge", "cut pixels", "cut chain"],
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(BadInputError, match=message):
        list(pages(data))


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_PAGES", 2)
    assert count_pages(tiff(NOISE, NOISE)) == 2
    with pytest.raises(TooLargeError, match="limit of 2 pages"):
        count_pages(tiff(NOISE, NOISE, NOISE))


@pytest.mark.parametrize("options", [{"big_tiff": True}, {"compression": "tiff_lzw"}])
def test_each_page_of_a_tiff_has_its_own_pixels(options):
    wanted = [NOISE, NOISE.T, 255 - NOISE]
    for page, pixels in zip(pages(tiff(*wanted, **options)), wanted, strict=True):
        assert np.array_equal(page.pixels, pixels)


def test_a_picture_that_quotes_a_pdf_header_is_a_picture():
    assert read_page(encoded(NOISE, "JPEG", comment="from %PDF-1.4"), 1).size == (480, 400)
    assert read_page(b"From: desk\n" + pdf(FULL, [picture(NOISE)]), 1).dpi == 300


@pytest.mark.parametrize(
    "data", [pdf(FULL, page="/CropBox[200 0 300 9]"), pdf(show(0, 1e45, 9), [picture(NOISE)])]
)
def test_a_page_of_no_size_or_a_picture_of_endless_size_is_damage(data):
    with pytest.raises(BadInputError, match="damaged"):
        read_page(data, 1)


@pytest.mark.parametrize("unit", ["4", "4.0", "6 0 R"])
def test_a_pages_unit_sets_its_resolution(unit):
    objects, page = [picture(NOISE), b"4"], f"/UserUnit {unit}"
    scan = read_page(pdf(show(0, 28.8, 24), objects, (28.8, 24), page), 1)
    assert scan.dpi == 300 and np.array_equal(scan.pixels, NOISE)
    drawing = extract(pdf(vector(modules("small"), 12, 5, 5), objects, (28.8, 24), page))
    assert (drawing.pages[0].size, drawing.codes[0].payload) == ((480, 400), "small")


@pytest.mark.parametrize("on_a_scan", [False, True])
@pytest.mark.parametrize(
    ("look", "form"),
    [
        ("/AP<</N 7 0 R>>", ""),
        ("/AP<</N 7 0 R>>", "/AcroForm<</Fields[8 0 R]/NeedAppearances true>>"),
        ("/MK<</I 7 0 R/TP 1>>", "/AcroForm<</Fields[8 0 R]>>"),
    ],
)
def test_the_picture_of_a_form_field_is_searched(look, form, on_a_scan):
    icon = "/Subtype/Form/BBox[0 0 80 80]/Resources<</XObject<</X0 6 0 R>>>>"
    objects = [
        picture(scanned(blank())),
        picture(drawn(modules("field"), quiet=4)),
        stream(icon, show(0, 80, 80).encode()),
        f"<</Type/Annot/Subtype/Widget/FT/Btn/Ff 65536/T(q)/Rect[10 10 90 90]{look}>>".encode(),
    ]
    data = pdf(FULL if on_a_scan else "", objects, page="/Annots[8 0 R]", catalog=form)
    (code,) = extract(data).codes
    assert (code.payload, code.born_digital) == ("field", True)
    assert np.mean(code.corners, axis=0) == pytest.approx([208, 192], abs=2)

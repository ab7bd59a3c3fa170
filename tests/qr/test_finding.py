import time
import weakref

import cv2
import numpy as np
import pytest
import zxingcpp
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from qr.drawing import (
    blank,
    drawn,
    encoded,
    modules,
    placed,
    plant,
    scan_of,
    scanned,
    scrambled,
    tiff,
)

from sourceprint.core.errors import TooLargeError
from sourceprint.media.pages import Page
from sourceprint.qr import morphology, search
from sourceprint.qr.extraction import codes_on, crops, extract

CORNERS = placed((240, 200), 203, 20)


def found(pixels):
    return codes_on(Page(1, pixels))


def error(code, corners):
    return abs(np.array(code.corners) - corners).max()


@given(
    degrees=st.integers(0, 359),
    version=st.integers(1, 8),
    step=st.floats(2.5, 5),
    slant=st.floats(0, 0.1),
    inverted=st.booleans(),
    decodes=st.booleans(),
)
def test_a_code_is_found_to_the_pixel_however_it_lies(
    degrees, version, step, slant, inverted, decodes
):
    cells = modules("planted", version)
    corners = placed((240, 200), step * len(cells), degrees)
    corners[:2] += slant * (corners[1::-1] - corners[:2])
    page = scanned(plant(blank(), cells if decodes else scrambled(cells), corners))
    (code,) = found(255 - page if inverted else page)
    assert error(code, corners) < 1
    assert code.payload == ("planted" if decodes else None)
    assert (code.modules, code.inverted, code.born_digital) == (len(cells), inverted, False)
    assert len(code.reasons) == (not decodes)


@pytest.mark.parametrize("ink", [False, True])
@pytest.mark.parametrize("lost", [[0], [1], [2], [0, 1], [1, 2], [0, 1, 2]], ids=str)
def test_a_code_is_found_with_finder_patterns_rubbed_out_or_inked_over(lost, ink):
    cells = modules()
    for index in lost:
        (cells[:7, :7], cells[:7, -7:], cells[-7:, :7])[index][:] = ink
    (code,) = found(scanned(plant(blank(), cells, CORNERS)))
    assert error(code, CORNERS) < 2
    assert code.payload == "planted"


def test_a_mottled_code_is_found():
    page = plant(blank(), scrambled(modules()), CORNERS)
    page[np.random.default_rng(1).random(page.shape) < 0.45] = 255
    (code,) = found(scanned(page))
    assert error(code, CORNERS) < 2


def test_a_scribbled_code_is_found():
    page = plant(blank(), modules(), CORNERS)
    strokes = np.random.default_rng(2).integers(100, 340, (14, 2), np.int32)
    (code,) = found(scanned(cv2.polylines(page, [strokes], False, 0, 5)))
    assert error(code, CORNERS) < 4


@pytest.mark.parametrize("shade", [0, 255])
def test_a_code_struck_through_two_marks_or_under_a_sticker_is_found(shade):
    struck, covered = (plant(blank(), modules(), CORNERS) for _ in range(2))
    cv2.line(struck, *CORNERS[[1, 3]].astype(int).tolist(), shade, 36)
    cv2.circle(covered, (240, 200), 70, shade, -1)
    for page in (struck, covered):
        (code,) = found(scanned(page))
        assert error(code, CORNERS) < 3


def test_a_mirrored_code_decodes():
    (code,) = found(scan_of("mirror")[:, ::-1])
    assert code.payload == "mirror"


@pytest.mark.parametrize("decodes", [True, False])
def test_close_neighbours_keep_their_own_marks_and_come_in_reading_order(decodes):
    page = blank(900, 640)
    places = [placed((70 + 108 * x, 70 + 108 * y + x), 100) for y in range(5) for x in range(8)]
    for number, corners in enumerate(places):
        cells = modules(str(number), 2)
        plant(page, cells if decodes else scrambled(cells, number), corners)
    codes = found(scanned(page))
    assert max(error(code, corners) for code, corners in zip(codes, places, strict=True)) < 1


@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize("step", [3, 24])
def test_a_crop_with_no_quiet_zone_has_tight_corners(step, inverted):
    pixels = scanned(drawn(scrambled(modules()), step))
    (code,) = found(255 - pixels if inverted else pixels)
    assert error(code, placed(len(pixels) / 2, len(pixels))) < max(1, step / 8)


def other_symbol(kind, repeats=4):
    symbol = zxingcpp.create_barcode("not a QR code at all " * repeats, kind)
    return np.array(symbol.to_image(scale=6, add_quiet_zones=False))


def only_marks():
    cells = np.zeros((29, 29), bool)
    cells[:7, :7] = cells[:7, -7:] = cells[-7:, :7] = modules()[:7, :7]
    return drawn(cells)


def text():
    page = blank(300, 300)
    for line in range(15):
        cv2.putText(page, "o0 QDo 8Boo@ Oo0 #QDo 8B0o@o", (0, 16 + 20 * line), 0, 0.65, 0, 2)
    return page


@pytest.mark.parametrize("border", [0, 40])
@pytest.mark.parametrize(
    "pixels",
    [
        pytest.param(drawn(np.random.default_rng(3).random((29, 29)) < 0.5), id="random"),
        pytest.param(drawn(np.indices((29, 29)).sum(0) % 2 == 0), id="chequers"),
        pytest.param(drawn(np.ones((29, 29), bool)), id="black"),
        pytest.param(drawn(np.tile(np.pad(modules()[:7, :7], (0, 2)), (5, 5))), id="tiles"),
        pytest.param(other_symbol(zxingcpp.DataMatrix), id="data matrix"),
        pytest.param(other_symbol(zxingcpp.Aztec), id="aztec"),
        pytest.param(other_symbol(zxingcpp.Aztec, 10), id="ruled aztec"),
        pytest.param(only_marks(), id="only marks"),
        pytest.param(text(), id="text"),
        pytest.param(blank(1, 1), id="one pixel"),
    ],
)
def test_other_patterns_are_not_codes(pixels, border):
    assert found(scanned(np.pad(pixels, border, constant_values=255))) == []


@pytest.mark.parametrize("scale", [1, 0.71, 1.37, 1 / 6])
def test_a_screenshot_was_never_printed(scale):
    pixels = cv2.resize(drawn(modules(), quiet=6), None, fx=scale, fy=scale)
    (code,) = found(pixels)
    assert code.born_digital
    assert "never printed" in code.reasons[0]


def test_a_level_one_bit_scan_was_printed():
    page = scanned(plant(blank(), modules(), placed((240.3, 200.3), 203)), grain=20)
    (code,) = found(np.where(page > 127, 255, 0).astype(np.uint8))
    assert not code.born_digital


def test_corners_follow_the_orientation_tag_and_crops_come_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    stored = np.rot90(scanned(plant(blank(), modules(), CORNERS)))
    ((code, pixels),) = crops(encoded(stored, "JPEG", exif=exif, quality=90), 29)
    assert error(code, CORNERS) < 1
    assert np.array_equal(pixels < 128, modules())


def test_pages_are_let_go_and_a_deadline_is_reported():
    data = tiff(scan_of("one"), blank(), scan_of("three"))
    held = []

    def watch(page, _):
        assert not any(each() is not None for each in held)
        held.append(weakref.ref(page))

    whole = extract(data, on_page=watch)
    assert [(code.page, code.payload) for code in whole.codes] == [(1, "one"), (3, "three")]
    assert extract(data, page=3).codes == whole.codes[1:]
    late = extract(data, deadline=time.monotonic() - 1)
    assert (late.cut_short, whole.cut_short, len(late.pages), late.page_count) == (
        True,
        False,
        1,
        3,
    )


def test_a_page_too_long_is_refused():
    with pytest.raises(TooLargeError, match="limit of 32,000"):
        found(blank(40_000, 30))


def test_too_many_codes_are_refused(monkeypatch):
    monkeypatch.setattr(search, "MAX_CODES", 1)
    with pytest.raises(TooLargeError, match="limit of 1 QR"):
        found(np.hstack([scan_of("one"), scan_of("two")]))


@pytest.mark.parametrize("dpi", [150, 300, 600])
def test_the_papers_steps_find_a_clean_code_at_any_resolution(dpi):
    corners = placed((dpi, dpi), 0.85 * dpi)
    page = scanned(plant(blank(2 * dpi, 2 * dpi), modules(), corners))
    (region,) = morphology.regions(page, morphology.PAPER_KERNEL * dpi // 300)
    assert np.allclose(np.sort(region, axis=0), np.sort(corners, axis=0), atol=2)


@pytest.mark.parametrize("number", [101, 102])
def test_real_scans_give_each_pages_code(data, number):
    result = extract((data / f"qr/scans/midterm_scan_{number}.pdf").read_bytes())
    assert [code.page for code in result.codes] == [1, 2, 3, 4, 5, 6]
    assert {code.payload for code in result.codes} == {
        f"midterm1-v2-test-{number}-{page}" for page in range(1, 7)
    }
    assert {(page.size, page.dpi) for page in result.pages} == {((2550, 3300), 300)}
    assert not any(code.born_digital for code in result.codes)

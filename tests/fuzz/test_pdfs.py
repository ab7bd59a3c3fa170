from contextlib import suppress

import numpy as np
import pytest
from fuzz.damage import damaged
from hypothesis import given
from hypothesis import strategies as st
from qr.drawing import pdf, picture, show, stream

from sourceprint.core.errors import BadInputError
from sourceprint.qr.extraction import extract

GREY = np.random.default_rng(0).integers(0, 256, (20, 24), np.uint8)
FORM = stream("/Subtype/Form/BBox[0 0 30 30]/Matrix[.5 0 0 .5 0 0]", show(0, 6, 5).encode())
OBJECTS = [
    picture(GREY),
    picture(GREY[::4, ::4], "/ColorSpace/DeviceGray/Mask 7 0 R"),
    picture(GREY > 127, "/ImageMask true"),
    FORM,
]
DRAWING = "0 g 1 1 2 2 re f "
LAYERS = pdf(show(0, 6, 5) + show(1, 6, 5) + DRAWING, OBJECTS, (6, 5))

ODD = [
    "0",
    "-1",
    "0.00001",
    "0.0000000001",
    "32768",
    "2147483647",
    "9" * 38 + ".0",
    "9" * 45 + ".0",
]
NUMBER = st.sampled_from(["0", "0", "5", "6", "-6", "1", "0.5"]) | st.sampled_from(ODD)


def numbers(count):
    return st.lists(NUMBER, min_size=count, max_size=count).map(" ".join)


@pytest.fixture(scope="module", autouse=True)
def small_renderings():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sourceprint.media.pdf._MAX_RENDERED", 200)
        yield


def read(data):
    with suppress(BadInputError):
        found = extract(data, on_page=lambda page, _: page.preview(50))
        assert len(found.pages) == found.page_count > 0
        found.model_dump_json()


@given(damaged(LAYERS))
def test_a_damaged_pdf_is_read_or_refused(data):
    read(data)


@given(
    placed=st.lists(st.tuples(numbers(6), st.integers(0, len(OBJECTS) - 1)), max_size=3),
    drawing=st.sampled_from(["", DRAWING, show(0, 6, 5), show(0, 6, 5) + DRAWING]),
    size=st.just((6, 5)) | st.tuples(NUMBER, NUMBER),
    page=st.just("") | numbers(4).map("/CropBox[{}]".format) | NUMBER.map("/Rotate {}".format),
)
def test_pictures_placed_anyhow_on_any_page_are_read_or_refused(placed, drawing, size, page):
    content = "".join(f"q {matrix} cm /X{index} Do Q " for matrix, index in placed)
    read(pdf(content + drawing, OBJECTS, size, page))


@given(st.binary(max_size=12), st.sampled_from([b"", b"\xfe\xff", b"\xfe\xff\xd8\x00"]))
def test_any_name_of_a_scanner_leaves_the_scan_usable(name, start):
    about = f"<</Creator<{(start + name).hex()}>>>".encode()
    data = pdf(show(0, 6, 5), [picture(GREY), about], (6, 5), trailer="/Info 6 0 R")
    assert '"size":[24,20]' in extract(data).model_dump_json()

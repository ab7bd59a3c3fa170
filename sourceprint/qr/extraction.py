"""Every QR code in a file, and each code's pixels."""

import hashlib
import time
from collections.abc import Iterator

import cv2
import numpy as np
import zxingcpp

from sourceprint.images import Grey
from sourceprint.qr.pages import Page, count_pages, pages
from sourceprint.qr.results import Code, Extraction, PageInfo

__all__ = ["Code", "Extraction", "PageInfo", "codes_on", "crops", "extract", "rectify"]


def extract(data: bytes, *, page: int | None = None, deadline: float | None = None) -> Extraction:
    """The codes on every page, or on `page` alone. `deadline` is a `time.monotonic()` value."""
    codes: list[Code] = []
    searched = []
    cut_short = False
    for each in pages(data, page=page):
        codes += codes_on(each, deadline=deadline)
        searched.append(each.info)
        if cut_short := deadline is not None and time.monotonic() > deadline:
            break
    return Extraction(
        sha256=hashlib.sha256(data).hexdigest(),
        codes=tuple(codes),
        pages=tuple(searched),
        page_count=count_pages(data),
        cut_short=cut_short,
    )


def crops(
    data: bytes, size: int | None = None, *, page: int | None = None
) -> Iterator[tuple[Code, Grey]]:
    """Each code with its pixels, as `rectify` gives them."""
    for each in pages(data, page=page):
        for code in codes_on(each):
            yield code, rectify(each, code, size)


def codes_on(page: Page, *, deadline: float | None = None) -> list[Code]:
    """One page's codes in reading order. Past `deadline`, those found so far."""
    codes = []
    for read in zxingcpp.read_barcodes(
        np.pad(page.pixels, 16, constant_values=255), zxingcpp.QRCode
    ):
        at = read.position
        points = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
        a, b, c, d = ((point.x - 16.0, point.y - 16.0) for point in points)
        codes.append(
            Code(
                page=page.number,
                corners=(a, b, c, d),
                payload=read.text,
                modules=17 + 4 * int(read.extra["Version"]),
                born_digital=page.born_digital,
                reasons=("This code was never printed.",) if page.born_digital else (),
            )
        )
    return codes


def rectify(page: Page, code: Code, size: int | None = None) -> Grey:
    """The code upright and square, `size` pixels a side, by default as many as on the page."""
    corners = np.array(code.corners, np.float32)
    side = round(cv2.arcLength(corners, True) / 4)
    square = np.array([[0, 0], [side, 0], [side, side], [0, side]], np.float32)
    matrix = cv2.getPerspectiveTransform(corners - 0.5, square - 0.5)
    flat = cv2.warpPerspective(
        page.pixels, matrix, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(cv2.resize(flat, (size or side,) * 2, interpolation=cv2.INTER_AREA), np.uint8)

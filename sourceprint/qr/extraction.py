"""Every QR code in a file, and each code's pixels."""

import hashlib
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from sourceprint.core.errors import TooLargeError
from sourceprint.core.findings import PageInfo
from sourceprint.media import projection
from sourceprint.media.pages import Page, count_pages, pages
from sourceprint.media.pictures import Grey
from sourceprint.qr import digital, geometry
from sourceprint.qr.results import Code, Extraction
from sourceprint.qr.search import Sighting, search

__all__ = ["Code", "Extraction", "PageInfo", "codes_on", "crops", "extract", "rectify"]

MAX_CODES_IN_FILE = 100_000

_DOCUMENT = (
    "This code was never printed: it is part of a digital document or a screenshot, not of a "
    "scan. If it was pasted in from a scan, examine that scan instead."
)
_OVERLAID = "This code was never printed: the PDF draws it on top of the scan."
_FLAWLESS = (
    "This code was never printed: its modules are flawless, as in a screenshot or an exported "
    "picture."
)
_UNREADABLE = "This code does not decode: it may be damaged, covered, blurred or too small."
_CUT_OFF = "Part of this code lies outside the picture."


def extract(
    data: bytes,
    *,
    page: int | range | None = None,
    deadline: float | None = None,
    on_page: Callable[[Page, list[Code]], None] | None = None,
) -> Extraction:
    """The codes on every page, or on those of `page` alone.

    `deadline` is a `time.monotonic()` value. `on_page` sees each page while it is in memory.
    """
    codes: list[Code] = []
    searched = []
    cut_short = False
    for each in pages(data, page=page):
        found = codes_on(each, deadline=deadline)
        codes += found
        if len(codes) > MAX_CODES_IN_FILE:
            raise TooLargeError(f"The file has more than the limit of {MAX_CODES_IN_FILE:,} codes.")
        searched.append(each.info)
        cut_short = deadline is not None and time.monotonic() > deadline
        if on_page:
            on_page(each, found)
        del each  # before the next one is decoded
        if cut_short:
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
    drawn = []
    if page.overlay:
        for each in search(page.overlay.pixels, deadline):
            corners = projection.project(page.overlay.to_page, each.corners)
            drawn.append(replace(each, corners=corners))
    codes = [_code(page, each, _OVERLAID) for each in drawn]
    for each in search(page.pixels, deadline):
        half = projection.area(each.corners) / 2
        if all(geometry.shared_area(each.corners, over.corners) < half for over in drawn):
            codes.append(_code(page, each, _never_printed(page, each)))
    return _in_reading_order(codes)


def rectify(page: Page, code: Code, size: int | None = None) -> Grey:
    """The code upright and square, `size` pixels a side, by default as many as on the page."""
    pixels, corners = page.pixels, np.array(code.corners)
    if page.overlay and _OVERLAID in code.reasons:
        pixels = page.overlay.pixels
        corners = projection.project(np.linalg.inv(page.overlay.to_page), corners)
    side = round(geometry.sides(corners).mean())
    matrix = projection.homography(projection.square(0, side), corners)
    flat = projection.warp(pixels, matrix, (side, side), cv2.INTER_CUBIC, None)
    size = size or side
    quality = cv2.INTER_AREA if size < side else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(flat, (size, size), interpolation=quality), np.uint8)


def _never_printed(page: Page, seen: Sighting) -> str | None:
    if page.born_digital:
        return _DOCUMENT
    flawless = seen.modules and digital.is_flawless(page.pixels, seen.corners, seen.modules)
    return _FLAWLESS if flawless else None


def _code(page: Page, seen: Sighting, never_printed: str | None) -> Code:
    inside = seen.corners.clip(0, page.size)
    # A tight crop's corners may overshoot it by a fraction of a module
    whole = abs(inside - seen.corners).max() < geometry.sides(seen.corners).mean() / 40
    a, b, c, d = map(tuple, (inside if whole else seen.corners).round(2).tolist())
    reasons = [
        never_printed,
        _UNREADABLE if seen.payload is None else None,
        None if whole or never_printed else _CUT_OFF,
    ]
    return Code(
        page=page.number,
        corners=(a, b, c, d),
        payload=seen.payload,
        modules=seen.modules,
        inverted=seen.inverted,
        born_digital=never_printed is not None,
        reasons=tuple(filter(None, reasons)),
    )


def _in_reading_order(codes: list[Code]) -> list[Code]:
    """Rows from the top, each from the left. A row ends where centres drop by half a code."""
    placed = []
    row, previous = 0, 0.0
    for code in sorted(codes, key=lambda code: sum(y for _, y in code.corners)):
        corners = np.array(code.corners)
        x, y = corners.mean(0)
        row += y - previous > np.ptp(corners[:, 1]) / 2
        previous = y
        placed.append((row, x, code))
    return [code for *_, code in sorted(placed, key=lambda each: each[:2])]

"""Frozen results of extraction. Positions are pixels of the page, from its top left corner."""

from sourceprint.core.findings import Corners, PageInfo
from sourceprint.core.records import Record


class Code(Record):
    """One QR code.

    Attributes:
        corners: the code's own top left, top right, bottom right and bottom left, however it lies
            on the page, without the quiet zone. They run clockwise, and the third is the one with
            no finder pattern.
        payload: None when it does not decode. Anyone can write it: show it as plain text only.
        modules: cells along one side, where known.
        inverted: light on dark.
        born_digital: drawn by software, so that it carries no trace of a printer.
        reasons: plain sentences on anything unusual about it.
    """

    page: int
    corners: Corners
    payload: str | None
    modules: int | None = None
    inverted: bool = False
    born_digital: bool = False
    reasons: tuple[str, ...] = ()


class Extraction(Record):
    """The codes of one file, by page and then in reading order.

    Attributes:
        pages: the pages that were searched, out of the file's `page_count`.
        cut_short: the deadline passed, so there may be more codes.
    """

    sha256: str
    codes: tuple[Code, ...]
    pages: tuple[PageInfo, ...]
    page_count: int
    cut_short: bool = False

"""Entries of a PDF that PDFium has no call for.

They are read from a copy of the page, which it writes in a regular form.
"""

import io
import re

import pypdfium2 as pdfium

from sourceprint.media.sizes import Size

_UNITS = (0.01, 75_000)  # Acrobat allows 1 to 75,000


def may_state_unit(data: bytes) -> bool:
    """False if no page can have a `UserUnit`, in the open or in a compressed object."""
    return b"/UserUnit" in data or b"/ObjStm" in data


def user_unit(document: pdfium.PdfDocument, number: int) -> float:
    """How many points one unit of the page measures."""
    copy = _copy(document, number)
    stated = re.search(rb"/Type/Page(?:/[^\r]*)?/UserUnit (?:(\d+) 0 R|\+?(\d*\.?\d+))", copy)
    if stated and stated[1]:
        stated = re.search(rb"\n(%b) 0 obj\s+\+?(\d*\.?\d+)" % stated[1], copy)
    unit = float(stated[2]) if stated else 1
    return unit if _UNITS[0] <= unit <= _UNITS[1] else 1


def finer_masks(document: pdfium.PdfDocument, number: int) -> dict[Size, Size]:
    """The size of each mask that is finer than its picture, by the picture's size.

    Compact scans keep their sharp edges in such a mask.
    """
    sizes, masks = {}, {}
    streams = re.findall(rb"\n(\d+) 0 obj\r\n<<([^\r]*)>>stream", _copy(document, number))
    for name, entries in streams:
        if size := re.search(rb"/Height (\d+).*/Width (\d+)", entries):
            sizes[name] = int(size[2]), int(size[1])
            if mask := re.search(rb"/S?Mask (\d+) 0 R", entries):
                masks[name] = mask[1]
    pairs = [(sizes[name], sizes[mask]) for name, mask in masks.items() if mask in sizes]
    return {picture: mask for picture, mask in pairs if mask > picture}


def _copy(document: pdfium.PdfDocument, number: int) -> bytes:
    saved = io.BytesIO()
    with pdfium.PdfDocument.new() as copy:
        copy.import_pages(document, [number - 1])
        copy.save(saved)
    return saved.getvalue()

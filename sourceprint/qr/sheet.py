"""A PDF of varied codes, to print on each printer and scan as a training set."""

import ctypes
import hashlib
import io
import re
from itertools import product

import pypdfium2 as pdfium
import segno
from pypdfium2 import raw

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # mm

_MM = 72 / 25.4  # points
_EDGE = 12  # mm that printers and scanners may not reach
_HEADER = 14  # mm
_PITCH = 1.36  # code widths from one code to the next, which leaves each its quiet zone
_VERSIONS = ((2, 26), (3, 42), (4, 62), (5, 84))  # with the bytes that each holds at level M
_ADVICE = (
    "Print at actual size, the same file on every printer. Scan every sheet on one scanner, in "
    "grey, at 300 dpi or more."
)


def make_sheets(count: int, paper: str, size: float) -> tuple[bytes, int]:
    """A PDF of `count` sheets of codes `size` mm wide, and how many codes it holds.

    The same arguments give the same codes, so that artwork cannot give a printer away.
    """
    width, height = PAPERS[paper]
    pitch = size * _PITCH
    columns = int((width - 2 * _EDGE) / pitch)
    rows = int((height - 2 * _EDGE - _HEADER) / pitch)
    left = (width - (columns - 1) * pitch - size) / 2
    top = height - _EDGE - _HEADER - (pitch - size) / 2
    saved = io.BytesIO()
    with pdfium.PdfDocument.new() as document:
        for sheet in range(1, count + 1):
            page = document.new_page(width * _MM, height * _MM)
            title = f"Sourceprint training sheet {sheet} of {count}.   Printer: {'_' * 36}"
            _write(page, title, 11, _EDGE, height - _EDGE - 4)
            _write(page, _ADVICE, 8, _EDGE, height - _EDGE - 10)
            for row, column in product(range(rows), range(columns)):
                code = _code(sheet, row * columns + column + 1, sheet + row + column)
                _draw(page, code, size, left + column * pitch, top - row * pitch)
            page.gen_content()
            page.close()
        document.save(saved)
    return saved.getvalue(), count * rows * columns


def _code(sheet: int, number: int, variety: int) -> segno.QRCode:
    """A code filled nearly to capacity, since padding would look the same in all of them."""
    version, capacity = _VERSIONS[variety % len(_VERSIONS)]
    name = f"SP-{sheet}-{number}-"
    filler = hashlib.sha512(name.encode()).hexdigest()
    return segno.make_qr((name + filler)[:capacity], error="m", version=version, mode="byte")


def _draw(page: pdfium.PdfPage, code: segno.QRCode, size: float, left: float, top: float) -> None:
    """One path for the whole code, so that no seam shows between its modules."""
    path = raw.FPDFPageObj_CreateNewPath(0, 0)
    for y, row in enumerate(code.matrix):
        for run in re.finditer(b"\x01+", bytes(row)):
            start, end = run.span()
            raw.FPDFPath_MoveTo(path, start, y)
            for point in ((end, y), (end, y + 1), (start, y + 1)):
                raw.FPDFPath_LineTo(path, *point)
            raw.FPDFPath_Close(path)
    raw.FPDFPageObj_SetFillColor(path, 0, 0, 0, 255)
    raw.FPDFPath_SetDrawMode(path, raw.FPDF_FILLMODE_WINDING, False)
    module = size * _MM / len(code.matrix)
    raw.FPDFPageObj_Transform(path, module, 0, 0, -module, left * _MM, top * _MM)
    raw.FPDFPage_InsertObject(page, path)


def _write(page: pdfium.PdfPage, words: str, points: float, left: float, baseline: float) -> None:
    text = raw.FPDFPageObj_NewTextObj(page.pdf, b"Helvetica", points)
    encoded = ctypes.create_string_buffer(f"{words}\0".encode("utf-16-le"))
    raw.FPDFText_SetText(text, ctypes.cast(encoded, raw.FPDF_WIDESTRING))
    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, left * _MM, baseline * _MM)
    raw.FPDFPage_InsertObject(page, text)

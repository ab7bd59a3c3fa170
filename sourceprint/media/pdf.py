"""Pages of a PDF: a scan's own pixels where there is one, and otherwise a rendering.

PDFium paints the scan, since scanners store pages in strips, layers and masks. Each piece is first
snapped to whole pixels, so that painting it copies it.
"""

import ctypes
import logging
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from sourceprint.core.errors import BadInputError
from sourceprint.media import pdf_entries
from sourceprint.media.page import Overlay, Page
from sourceprint.media.pictures import Grey, check_pixels, is_picture
from sourceprint.media.projection import Matrix, Points, area, project, square
from sourceprint.media.sizes import Size

_RENDER_DPI = 300
_MAX_RENDERED = 10_000  # pixels a side: a poster is rendered more coarsely
_SCAN_DPI = (50, 10_000)
_DAMAGED = "The PDF is cut off or damaged, and cannot be read."
_FARTHEST = 1e12  # points. Arithmetic on much larger numbers overflows
_INSET = 0.05  # pixels. PDFium rounds a picture's bounds outwards, and would stretch it by one

_lock = threading.Lock()  # PDFium is not safe in threads
logging.getLogger("pypdfium2").setLevel(logging.ERROR)  # it advises another build for some forms


@dataclass(frozen=True)
class _Piece:
    """A picture on a page.

    Attributes:
        placement: takes the unit square to units of the page as shown.
        size: its width and height in pixels, or its mask's where that is finer.
        unit: the points in one unit of the page.
    """

    image: pdfium.PdfImage
    placement: Matrix
    size: Size
    unit: float

    @property
    def area(self) -> float:
        return abs(area(project(self.placement, square(0, 1))))

    @property
    def dpi(self) -> float:
        return float(72 / self.unit * np.sqrt(np.prod(self.size, dtype=float) / self.area))


def is_pdf(data: bytes) -> bool:
    """Readers allow other bytes before the header, but a picture's metadata may quote one."""
    return b"%PDF-" in data[:1024] and not is_picture(data)


def readers(data: bytes) -> Iterator[partial[Page]]:
    """A way to read each page."""
    with _opened(data) as document:
        count = len(document)
    with_units = pdf_entries.may_state_unit(data)
    return (partial(_read_page, data, n + 1, with_units=with_units) for n in range(count))


def _read_page(data: bytes, number: int, *, with_units: bool) -> Page:
    # Opened anew for each page, because PDFium keeps what it has read until the file is closed
    with _opened(data) as document:
        page = _page_with_fields(document, number)
        if not all(0 < side < np.inf for side in page.get_size()):
            raise BadInputError(_DAMAGED)
        unit = pdf_entries.user_unit(document, number) if with_units else 1
        pieces, others = _contents(page, unit)
        coverage = sum(piece.area for piece in pieces) / np.prod(page.get_size())
        if len(pieces) > 1 and coverage > 1.01:  # in layers
            masks = pdf_entries.finer_masks(document, number)
            pieces = [replace(piece, size=masks.get(piece.size, piece.size)) for piece in pieces]
        main = _main_piece(pieces)
        if not main:
            return Page(number, _render_page(page, unit)[0], born_digital=True)

        drawn = None
        if others or raw.FPDFPage_GetAnnotCount(page):
            with _hidden([piece.image for piece in pieces]):
                pixels, scale = _render_page(page, unit)
            drawn = (pixels, scale) if pixels.min() < 200 else None
        if drawn and coverage < 0.5:
            return Page(number, _render_page(page, unit)[0], born_digital=True)

        frame, size = _frame(main, pieces)
        with _hidden(others):
            scan = _copy_scan(page, pieces, frame, size)
        if scan.min() == 255:
            main.image.get_bitmap()  # raises if the page is blank because the scan is damaged
        overlay = Overlay(drawn[0], frame @ np.linalg.inv(drawn[1])) if drawn else None
        return Page(number, scan, round(main.dpi), _creator(document), overlay=overlay)


def _creator(document: pdfium.PdfDocument) -> str | None:
    with suppress(UnicodeError):
        return str(document.get_metadata_value("Creator")).strip() or None
    return None


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with _lock, pdfium.PdfDocument(data) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise BadInputError(
                "The PDF is locked with a password: save a copy without one and use that."
            ) from error
        raise BadInputError(_DAMAGED) from error


@contextmanager
def _hidden(objects: Sequence[pdfium.PdfObject]) -> Iterator[None]:
    for each in objects:
        raw.FPDFPageObj_SetIsActive(each, False)
    yield
    for each in objects:
        raw.FPDFPageObj_SetIsActive(each, True)


def _page_with_fields(document: pdfium.PdfDocument, number: int) -> pdfium.PdfPage:
    """A form's fields keep the look that the file gives them, and PDFium makes one for the rest."""
    page = _fields_as_stamps(document[number - 1])
    if document.get_formtype() == raw.FORMTYPE_NONE:
        return page
    page.close()
    document.init_forms()
    return _fields_as_stamps(document[number - 1])


def _fields_as_stamps(page: pdfium.PdfPage) -> pdfium.PdfPage:
    """PDFium paints every annotation with the page, except a field."""
    stamp = (ctypes.c_ushort * 6)(*b"Stamp")
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        is_field = raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET
        if is_field and raw.FPDFAnnot_HasKey(annotation, b"AP"):
            raw.FPDFAnnot_SetStringValue(annotation, b"Subtype", stamp)
        raw.FPDFPage_CloseAnnot(annotation)
    return page


def _contents(page: pdfium.PdfPage, unit: float) -> tuple[list[_Piece], list[pdfium.PdfObject]]:
    """The page's pictures, and its text and drawings."""
    left, bottom, right, top = page.get_bbox()
    shown = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }[page.get_rotation()]
    pieces, others = [], []
    for each in page.get_objects():
        if isinstance(each, pdfium.PdfImage):
            piece = _Piece(each, _matrix(shown) @ _placement(each), each.get_px_size(), unit)
            check_pixels(*piece.size)
            if piece.area > 0 and piece.dpi > 0:
                pieces.append(piece)
        elif each.type != raw.FPDF_PAGEOBJ_FORM:
            others.append(each)
    return pieces, others


def _placement(each: pdfium.PdfObject) -> Matrix:
    own = _matrix(each.get_matrix().get())
    return _bounded(_placement(each.container) @ own) if each.container else own


def _main_piece(pieces: list[_Piece]) -> _Piece | None:
    """The largest piece of the finest layer, leaving logos and stamps aside."""
    layers = defaultdict(list)
    for piece in pieces:
        layers[round(8 * np.log2(piece.dpi))].append(piece)
    least = sum(piece.area for piece in pieces) / 20
    for _, layer in sorted(layers.items(), reverse=True):
        main = max(layer, key=lambda piece: piece.area)
        if sum(piece.area for piece in layer) >= least and _SCAN_DPI[0] <= main.dpi <= _SCAN_DPI[1]:
            return main
    return None


def _frame(main: _Piece, pieces: list[_Piece]) -> tuple[Matrix, Size]:
    """The map from points as shown to the scan's pixels, and the scan's size."""
    steps = main.placement[:2, :2]
    straight = abs(steps[0, 0] * steps[1, 1]) >= abs(steps[0, 1] * steps[1, 0])
    turn = np.sign(steps) * (np.eye(2) if straight else 1 - np.eye(2))
    frame = np.eye(3)
    frame[:2, :2] = turn * main.size
    frame = frame @ np.linalg.inv(main.placement)
    corners = np.concatenate([_on_grid(piece, frame) for piece in pieces])
    frame[:2, 2] -= corners.min(0)
    width, height = map(int, np.ptp(corners, axis=0))
    check_pixels(width, height)
    return frame, (width, height)


def _on_grid(piece: _Piece, frame: Matrix) -> Points:
    return project(frame @ piece.placement, square(0, 1)).round()


def _copy_scan(page: pdfium.PdfPage, pieces: list[_Piece], frame: Matrix, size: Size) -> Grey:
    for piece in pieces:
        corners = _on_grid(piece, frame)
        corners += _INSET * np.sign(corners.mean(0) - corners)
        origin, right, _, down = corners
        wanted = _matrix((*(right - origin), *(down - origin), *origin))
        own = _matrix(piece.image.get_matrix().get())
        piece.image.set_matrix(_to_pdfium(own @ np.linalg.solve(frame @ piece.placement, wanted)))
    return _render(page, frame, size, raw.FPDF_RENDER_NO_SMOOTHIMAGE)


def _render_page(page: pdfium.PdfPage, unit: float) -> tuple[Grey, Matrix]:
    """The page as a viewer draws it, and the map from its points to those pixels."""
    width, height = page.get_size()
    scale = min(_RENDER_DPI / 72 * unit, _MAX_RENDERED / max(width, height))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    matrix = np.diag([scale, scale, 1])
    return _render(page, matrix, size, raw.FPDF_ANNOT | raw.FPDF_RENDER_NO_SMOOTHIMAGE), matrix


def _render(page: pdfium.PdfPage, matrix: Matrix, size: Size, flags: int) -> Grey:
    bitmap = pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_Gray)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
    clip = raw.FS_RECTF(0, 0, *size)
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, _to_pdfium(matrix).to_raw(), clip, flags)
    pixels: Grey = bitmap.to_numpy()  # Python owns this buffer
    bitmap.close()
    return pixels


def _matrix(six: Sequence[float]) -> Matrix:
    return _bounded(np.vstack([np.reshape(six, (3, 2)).T, [0.0, 0.0, 1.0]]))


def _bounded(matrix: Matrix) -> Matrix:
    if not (abs(matrix) < _FARTHEST).all():
        raise BadInputError(_DAMAGED)
    return matrix


def _to_pdfium(matrix: Matrix) -> pdfium.PdfMatrix:
    return pdfium.PdfMatrix(*matrix[:2].T.ravel().tolist())

"""The pages of a photo, a multi-page TIFF or a PDF, read one at a time."""

import math
from collections.abc import Iterator

from PIL import ExifTags

from sourceprint import files
from sourceprint.errors import BadInputError, TooLargeError
from sourceprint.images import Picture
from sourceprint.qr import pdf
from sourceprint.qr.page import Page

__all__ = ["MAX_PAGES", "Page", "count_pages", "pages", "read_page"]

MAX_PAGES = 1_000

_LEAST_DPI = 99.5  # programs write 72 or 96 when they do not know
_SCREENSHOT = b"ASCII\0\0\0Screenshot"  # the EXIF comment that Apple's devices write


def count_pages(data: bytes) -> int:
    """How many pages the file has. No pixels are decoded."""
    files.check_size(len(data))
    count = pdf.count_pages(data) if pdf.is_pdf(data) else _count_frames(Picture(data))
    if count > MAX_PAGES:
        raise TooLargeError(f"The file has more than the limit of {MAX_PAGES:,} pages.")
    return count


def pages(data: bytes, *, page: int | None = None) -> Iterator[Page]:
    """Every page in turn, or only `page`, counted from 1. None is kept once it is handed over."""
    count = count_pages(data)
    if page is not None and not 1 <= page <= count:
        raise BadInputError(f"There is no page {page}: the file has {count}.")
    for number in range(1, count + 1) if page is None else [page]:
        yield _read(data, number, count)


def read_page(data: bytes, number: int) -> Page:
    """One page, counted from 1."""
    return next(pages(data, page=number))


def _count_frames(picture: Picture) -> int:
    """A TIFF's pages, up to one past the limit. Other formats' extra frames are not pages."""
    if picture.header.format != "TIFF":
        return 1
    count = 1
    try:
        while count <= MAX_PAGES:
            picture.header.seek(count)
            count += 1
    except EOFError:
        pass
    except (OSError, SyntaxError, TypeError, ValueError, KeyError) as error:
        raise BadInputError(f"The TIFF is cut off or damaged at page {count + 1}.") from error
    return count


def _read(data: bytes, number: int, count: int) -> Page:
    try:
        return pdf.read_page(data, number) if pdf.is_pdf(data) else _picture(data, number)
    except BadInputError as error:
        if count == 1:
            raise
        raise type(error)(f"Page {number}: {error}") from error


def _picture(data: bytes, number: int) -> Page:
    picture = Picture(data, frame=number - 1)
    shot = picture.tags
    across, down = picture.header.info.get("dpi", (0, 0))
    dpi = math.sqrt(abs(float(across) * float(down)))
    stated = _LEAST_DPI <= dpi < math.inf and ExifTags.Base.ExposureTime not in shot
    names = (shot.get(tag) for tag in (ExifTags.Base.Make, ExifTags.Base.Model))
    scanner = " ".join(str(name).strip("\0 ") for name in names if name).strip()
    screenshot = shot.get(ExifTags.Base.UserComment) == _SCREENSHOT
    return Page(number, picture.luma(), round(dpi) if stated else None, scanner or None, screenshot)

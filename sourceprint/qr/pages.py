"""The pages of a photo, a multi-page TIFF or a PDF, read one at a time."""

from collections.abc import Iterator

from PIL import ExifTags

from sourceprint import files
from sourceprint.errors import BadInputError, TooLargeError
from sourceprint.images import Picture
from sourceprint.qr import pdf
from sourceprint.qr.page import Page

__all__ = ["MAX_PAGES", "Page", "count_pages", "pages", "read_page"]

MAX_PAGES = 2_000


def count_pages(data: bytes) -> int:
    """How many pages the file has. No pixels are decoded."""
    files.check_size(len(data))
    if pdf.is_pdf(data):
        count = pdf.count_pages(data)
    else:
        header = Picture(data).header
        count = getattr(header, "n_frames", 1) if header.format == "TIFF" else 1
    if count > MAX_PAGES:
        raise TooLargeError(f"The file has more than the limit of {MAX_PAGES:,} pages.")
    return count


def pages(data: bytes, *, page: int | None = None) -> Iterator[Page]:
    """Every page in turn, or only `page`, counted from 1. None is kept once it is handed over."""
    count = count_pages(data)
    if page is not None and not 1 <= page <= count:
        raise BadInputError(f"There is no page {page}: the file has {count}.")
    for number in range(1, count + 1) if page is None else [page]:
        yield pdf.read_page(data, number) if pdf.is_pdf(data) else _picture(data, number)


def read_page(data: bytes, number: int) -> Page:
    """One page, counted from 1."""
    return next(pages(data, page=number))


def _picture(data: bytes, number: int) -> Page:
    picture = Picture(data, frame=number - 1)
    dpi = float(picture.header.info.get("dpi", (0, 0))[0])
    names = (picture.exif.get(tag) for tag in (ExifTags.Base.Make, ExifTags.Base.Model))
    scanner = " ".join(str(name) for name in names if name)
    return Page(number, picture.luma(), round(dpi) if dpi >= 100 else None, scanner or None)

"""The pages of a photo, a multi-page TIFF or a PDF, read one at a time."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.media import files, pdf, tiff
from sourceprint.media.metadata import Metadata
from sourceprint.media.page import Page
from sourceprint.media.pictures import Picture

__all__ = ["MAX_PAGES", "Page", "count_pages", "pages", "read_page"]

MAX_PAGES = 1_000


def count_pages(data: bytes) -> int:
    """How many pages the file has. No pixels are decoded."""
    return len(_readers(data))


def pages(data: bytes, *, page: int | range | None = None) -> Iterator[Page]:
    """Every page in turn, or those of `page`, counted from 1. None is kept once handed over."""
    readers = _readers(data)
    count = len(readers)
    wanted = range(1, count + 1) if page is None else [page] if isinstance(page, int) else page
    for number in (*wanted[:1], *wanted[-1:]):
        if not 1 <= number <= count:
            raise BadInputError(f"There is no page {number}: the file has {count}.")
    for number in wanted:
        try:
            yield readers[number - 1]()
        except BadInputError as error:
            if count == 1:
                raise
            raise type(error)(f"Page {number}: {error}") from error


def read_page(data: bytes, number: int) -> Page:
    """One page, counted from 1."""
    return next(pages(data, page=number))


def _readers(data: bytes) -> list[partial[Page]]:
    """A way to read each page. Only a TIFF's further frames are pages."""
    files.check_size(len(data))
    data = files.unwrapped(data)
    if pdf.is_pdf(data):
        readers = pdf.readers(data)
    else:
        openings = tiff.openings(data) if Picture(data).header.format == "TIFF" else [b""]
        readers = (partial(_picture, data, *each) for each in enumerate(openings, 1))
    if len(first := list(islice(readers, MAX_PAGES + 1))) > MAX_PAGES:
        raise TooLargeError(f"The file has more than the limit of {MAX_PAGES:,} pages.")
    return first


def _picture(data: bytes, number: int, opening: bytes) -> Page:
    picture = Picture(data, opening=opening)
    meta = Metadata.of(picture)
    return Page(number, picture.luma(), meta.dpi, meta.scanner, meta.screenshot)

"""Pages of a PDF."""

import numpy as np
import pypdfium2 as pdfium

from sourceprint.qr.page import Page


def is_pdf(data: bytes) -> bool:
    return data.startswith(b"%PDF-")


def count_pages(data: bytes) -> int:
    with pdfium.PdfDocument(data) as document:
        return len(document)


def read_page(data: bytes, number: int) -> Page:
    with pdfium.PdfDocument(data) as document:
        page = document[number - 1]
        objects = list(page.get_objects())
        if len(objects) == 1 and isinstance(objects[0], pdfium.PdfImage):
            pixels = np.array(objects[0].get_bitmap().to_pil().convert("L"))
            return Page(number, pixels, round(pixels.shape[1] * 72 / page.get_width()))
        pixels = np.array(page.render(scale=300 / 72, grayscale=True).to_pil())
        return Page(number, pixels, born_digital=True)

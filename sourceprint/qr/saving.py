"""Saving each code of a file as a picture."""

import io
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from PIL import Image

from sourceprint import outputs
from sourceprint.images import Grey
from sourceprint.qr.extraction import extract, rectify
from sourceprint.qr.page import Page
from sourceprint.qr.results import Code, Extraction


class SavedCode(Code):
    saved: str


class SavedExtraction(Extraction):
    codes: tuple[SavedCode, ...]


def extract_to(folder: Path, name: str, data: bytes) -> SavedExtraction:
    """Extract the codes of the file `name` into `folder`. Payloads play no part in their names."""
    stem = re.sub(r"\W+", "-", Path(name).stem).strip("-")[:48] or "file"
    saved = []

    def save(page: Page, codes: list[Code]) -> None:
        for number, code in enumerate(codes, 1):
            path = _write(
                folder, f"{stem}-page{page.number}-code{number}", rectify(page, code), page
            )
            saved.append(SavedCode(**dict(code), saved=str(path)))

    folder.mkdir(parents=True, exist_ok=True)
    return SavedExtraction.model_validate(dict(extract(data, on_page=save)) | {"codes": saved})


def _write(folder: Path, stem: str, pixels: Grey, page: Page) -> Path:
    """Write under the first name that is free. An existing file or link is never opened."""
    dpi = (page.dpi, page.dpi) if page.dpi else None
    Image.fromarray(pixels).save(picture := io.BytesIO(), "PNG", dpi=dpi)
    copies = (f"{stem}-{copy}" if copy > 1 else stem for copy in count(1))
    while True:
        path = folder / f"{next(copies)}.png"
        with suppress(outputs.TakenError):
            outputs.write({path: picture.getvalue()})
            return path

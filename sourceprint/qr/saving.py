"""Saving each code of a file as a picture."""

import io
import re
from contextlib import suppress
from itertools import count, groupby
from pathlib import Path

from PIL import Image

from sourceprint.media import outputs
from sourceprint.media.page import Page
from sourceprint.media.pages import read_page
from sourceprint.media.pictures import Grey
from sourceprint.qr.extraction import rectify
from sourceprint.qr.results import Code, Extraction


class SavedCode(Code):
    saved: str


class SavedExtraction(Extraction):
    codes: tuple[SavedCode, ...]


def save_codes(folder: Path, name: str, data: bytes, found: Extraction) -> SavedExtraction:
    """Save the codes of the file `name` in `folder`. Payloads play no part in their names."""
    stem = re.sub(r"\W+", "-", Path(name).stem).strip("-")[:48] or "file"
    folder.mkdir(parents=True, exist_ok=True)
    saved = []
    for at, codes in groupby(found.codes, key=lambda code: code.page):
        page = read_page(data, at)
        for number, code in enumerate(codes, 1):
            path = _write(folder, f"{stem}-page{at}-code{number}", rectify(page, code), page)
            saved.append(SavedCode(**dict(code), saved=str(path)))
        del page  # before the next one is decoded
    return SavedExtraction.model_validate(dict(found) | {"codes": saved})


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

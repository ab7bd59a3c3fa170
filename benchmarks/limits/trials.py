"""What is tried. In a command, a word that names one of `FILES` stands for that file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.limits import inputs
from benchmarks.limits.capped import Caps
from sourceprint.printer import simulation

_MP12, _MP200, _MP300 = (4080, 3060), (16320, 12240), (20000, 14990)
_A4 = inputs.A4_1200_DPI
_MIB, _GIB = 1024**2, 1024**3

FILES: dict[str, Callable[[Path], object]] = {
    "12mp-references": partial(inputs.references, size=_MP12, count=5),
    "200mp-references": partial(inputs.references, size=_MP200, count=5),
    "500-references": partial(inputs.references, size=(640, 480), count=500),
    "200mp.jpg": partial(inputs.photo, size=_MP200),
    "200mp-stripped.jpg": partial(inputs.photo, size=_MP200, unit=2, shot=98, stripped=True),
    "300mp.jpg": partial(inputs.photo, size=_MP300),
    "300mp-alpha.png": partial(inputs.sheet, size=(15000, 19990), channels=4),
    "300mp-16-bit.png": partial(inputs.sheet, size=(15000, 19990), bits=16),
    "10000mp.png": partial(inputs.black_png, size=(100_000, 100_000)),
    "wide.png": partial(inputs.grainy, size=(65_500, 100)),
    "tall.png": partial(inputs.grainy, size=(100, 65_500)),
    "thread.png": partial(inputs.black_png, size=(1, 290_000_000)),
    "receipt.png": partial(inputs.sheet, size=(2000, 32_000)),
    "a4.pdf": partial(inputs.sheet, size=_A4, channels=3),
    "a4.png": partial(inputs.sheet, size=_A4, channels=3),
    "1020mib.tif": partial(inputs.sheet, size=(11_500, 15_500), channels=3, bits=16),
    "63mib.tif": partial(inputs.sheet, size=(7000, 9450)),
    "256mib.tif": partial(inputs.hollow, size=256 * _MIB),
    "100gib.mar": partial(inputs.hollow, size=100 * _GIB),
    "100gib.jpg": partial(inputs.hollow, size=100 * _GIB),
    **{
        f"{pages}-pages.{kind}": partial(inputs.ticket_book, pages=pages)
        for pages in (1, 100, 1000)
        for kind in ("pdf", "tif")
    },
    "100000-pages.pdf": partial(inputs.specks, pages=100_000),
    "100000-pages.tif": partial(inputs.specks, pages=100_000),
    "2000-codes.pdf": partial(inputs.labels, across=40, down=50),
    "10000-codes.pdf": partial(inputs.labels, across=100, down=100, step=2),
    "100000-codes.pdf": partial(inputs.labels, across=10, down=10, pages=1000),
    "400000-codes.pdf": partial(inputs.labels, across=20, down=20, pages=1000),
    "3-printers": simulation.write_training_set,
    "100-printers": partial(inputs.printers, count=100),
    "10000-folders": partial(inputs.folders, count=10_000),
    "2-gigapixels": partial(inputs.posters, pages=56),
    "35-gigapixels": partial(inputs.posters, pages=1000),
    "20gib.zip": partial(inputs.zeros_zip, count=20_000, size=_MIB),
    "200gib.zip": partial(inputs.zeros_zip, count=1600, size=128 * _MIB),
    "million.zip": partial(inputs.zeros_zip, count=1_000_000, size=0),
    "1020mib.mar": partial(inputs.heavy_archive, mebibytes=1020),
}

# A command that names one of these models needs it made first.
MODELS = {
    "phone": "camera enroll phone 12mp-references",
    "flagship": "camera enroll flagship 200mp-references",
    "office": f"printer train office 3-printers --steps {simulation.QUICK_STEPS}",
}


class Trial(NamedTuple):
    """`shows` must come up `times` times in the output, or in the sentence that refuses."""

    command: str
    shows: str
    times: int = 1
    refused: bool = False
    caps: Caps = Caps(mebibytes=4096, seconds=600)


def past(command: str, shows: str) -> Trial:
    return Trial(command, shows, refused=True, caps=Caps(mebibytes=1024, seconds=30))


def codes(command: str, count: int) -> Trial:
    return Trial(f"{command} --json", '"payload": "', count)


_SMALL = Caps(mebibytes=1024, seconds=60)
_LONG = Caps(mebibytes=4096, seconds=7200)

PARTS = {
    "bytes": [
        codes("qr extract 1020mib.tif", 48),
        past("camera verify phone 100gib.jpg", "limit of 1,024 MiB"),
    ],
    "pixels": [
        Trial("camera verify phone 300mp.jpg", "Score"),
        codes("qr extract 300mp-alpha.png", 48),
        codes("qr extract 300mp-16-bit.png", 48),
        past("camera verify phone 10000mp.png", "limit of 300 megapixels"),
    ],
    "phone": [
        Trial("camera verify phone 200mp.jpg", "Score"),
        Trial("camera verify phone 200mp-stripped.jpg", "INCONCLUSIVE"),
        Trial("camera compare 200mp.jpg 200mp-stripped.jpg", "INCONCLUSIVE", caps=Caps(8192, 600)),
    ],
    "flagship": [
        Trial(MODELS["flagship"], "Published", caps=Caps(8192, 1200)),
        Trial("camera verify flagship 200mp.jpg", " MATCH"),
        Trial("camera verify flagship 200mp-stripped.jpg", "INCONCLUSIVE"),
    ],
    "sides": [
        Trial("camera verify phone wide.png", "INCONCLUSIVE", caps=_SMALL),
        Trial("camera verify phone tall.png", "INCONCLUSIVE", caps=_SMALL),
        Trial("camera compare wide.png tall.png", "INCONCLUSIVE", caps=_SMALL),
        past("camera verify phone thread.png", "limit of 65,535"),
        codes("qr extract receipt.png", 48),
        past("qr extract tall.png", "limit of 32,000"),
    ],
    "a4": [codes("qr extract a4.pdf", 48), codes("printer identify office a4.pdf", 48)],
    "pages": [
        *(
            codes(f"{command} {pages}-pages.{kind}", pages)
            for command, kind in (
                ("qr extract", "pdf"),
                ("qr extract", "tif"),
                ("printer identify office", "pdf"),
            )
            for pages in (1, 100, 1000)
        ),
        past("qr extract 100000-pages.pdf", "limit of 1,000 pages"),
        past("qr extract 100000-pages.tif", "limit of 1,000 pages"),
    ],
    "codes": [
        codes("qr extract 2000-codes.pdf", 2000),
        Trial("qr extract 10000-codes.pdf", "limit of 2,000 QR", refused=True, caps=_SMALL),
    ],
    "all-codes": [
        codes("qr extract 100000-codes.pdf", 100_000)._replace(caps=_LONG),
        Trial("qr extract 400000-codes.pdf", "limit of 100,000", refused=True, caps=_LONG),
    ],
    "references": [
        Trial("camera enroll many 500-references", "Published"),
        past("camera enroll many 10000-folders", "over 500 photos"),
    ],
    "printers": [
        Trial("printer train hundred 100-printers --steps 10", "Published"),
        past("printer train hundred 10000-folders", "limit of 100"),
    ],
    "gigapixels": [
        Trial("printer train posters 2-gigapixels --steps 10", "Published"),
        Trial("printer train posters 35-gigapixels", "over 2 gigapixels", refused=True),
    ],
    "zips": [
        Trial("visitors train 20gib.zip", "20000 files"),
        past("visitors train 200gib.zip", "limit of 20,000 files or 20 GiB"),
        past("visitors train million.zip", "limit of 20,000 files or 20 GiB"),
    ],
    "archives": [
        Trial("models import 1020mib.mar", "Published"),
        past("models import 100gib.mar", "limit of 1,024 MiB"),
        past("models import 200gib.zip", "limit of 1,024 MiB"),
    ],
    "server": [
        Trial("visitors post 63mib.tif", '"payload":"', 48),
        past("visitors post 256mib.tif", "413"),
        *(
            Trial(f"visitors together {upload} {visitors}", f"{visitors} answered")
            for upload in ("compare a4.png", "printer a4.png", "verify 200mp.jpg")
            for visitors in (1, 6)
        ),
    ],
}

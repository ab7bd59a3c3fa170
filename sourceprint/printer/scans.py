"""Reading a training folder, `DIR/<printer>/<scans>`, or one printer's own, `DIR/<scans>`."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.core.models import Source
from sourceprint.core.progress import Progress, silent
from sourceprint.core.spelling import printable
from sourceprint.media import files
from sourceprint.media.pages import Page, pages
from sourceprint.media.pictures import Grey
from sourceprint.printer.preparation import MIN_SIDE
from sourceprint.qr.extraction import codes_on, rectify

MAX_DPI = 600  # finer scans are reduced to this
MAX_PRINTERS = 100
_MAX_PIXELS = 2 * 10**9  # of all codes together: 30,000 of 22 mm at 300 dpi, 7,500 at 600


@dataclass(frozen=True, eq=False)
class Sample:
    """One code of a known printer.

    Attributes:
        sheet: its file and page.
        pixels: upright, at `pixel_dpi`.
        dpi, scanner: as its file states them.
    """

    printer: str
    sheet: str
    payload: str | None
    pixels: Grey
    dpi: int | None = None
    scanner: str | None = None

    @property
    def pixel_dpi(self) -> int | None:
        return self.dpi and min(self.dpi, MAX_DPI)


@dataclass
class Scans:
    """What a folder holds. `remarks` lists all that was left out."""

    printers: list[str] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def of(self, printer: str) -> list[Sample]:
        return [sample for sample in self.samples if sample.printer == printer]


def read(folder: Path, progress: Progress = silent) -> Scans:
    """Every printed code under `folder`, labelled with the subfolder that it is in."""
    scans = Scans()
    listed = list(_listing(folder, scans.remarks))
    scans.printers = list(dict.fromkeys(printer for printer, _ in listed))
    _check_printers(scans.printers)
    seen: dict[str, tuple[str, str]] = {}
    room = _MAX_PIXELS
    for done, (printer, path) in enumerate(listed, 1):
        name = printable(path.relative_to(folder).as_posix())
        try:
            data = files.read(path)
            sha256 = hashlib.sha256(data).hexdigest()
            first_printer, first = seen.setdefault(sha256, (printer, name))
            samples = _samples(data, printer, name, scans.remarks) if first == name else ()
            found = list(_until_full(samples, room))
        except BadInputError as error:
            scans.remarks.append(f"Left out {name}: {error}")
        else:
            if first_printer != printer and Source(name=first, sha256=sha256) in scans.sources:
                raise BadInputError(f"{first} and {name} are the same file, under two printers.")
            if first != name:
                scans.remarks.append(f"Left out {name}: a copy of {first}.")
            if found:
                scans.sources.append(Source(name=name, sha256=sha256))
            scans.samples += found
            room -= sum(sample.pixels.size for sample in found)
        if room < 0:
            raise TooLargeError(
                f"The codes come to over {_MAX_PIXELS // 10**9} gigapixels: use fewer sheets."
            )
        progress("Finding codes", done, len(listed))
    return scans


def scanner_of(page: Page) -> str | None:
    """The scanner that a file names, less version numbers, which change with its software."""
    named = re.sub(r"\bv?\d+(\.\d+)+\b", "", page.scanner or "")
    return printable(" ".join(named.split())) or None


def _listing(folder: Path, remarks: list[str]) -> Iterator[tuple[str, Path]]:
    """Each file to try, with its printer."""
    if not files.is_folder(folder):
        raise BadInputError(f"{printable(str(folder))} is not a folder.")
    entries = sorted(folder.iterdir())
    if not any(files.is_folder(e) and not files.is_system_folder(e.name) for e in entries):
        yield from _scans_in(folder.resolve().name, folder, list(files.find([folder])), remarks)
        return
    for entry in entries:
        printer = _named(entry.name)
        if not files.is_folder(entry):
            remarks.append(f"Left out {printer}: it is not in a printer's folder.")
            continue
        if files.is_system_folder(entry.name):
            remarks.append(f"Left out {printer}: a system folder.")
            continue
        found = list(files.find([entry]))
        if found == [files.Found(str(entry))]:
            remarks.append(f"Left out {printer}: the folder cannot be read.")
            continue
        if all(each.left_out for each in found):
            remarks.append(f"Left out {printer}: the folder holds no scan.")
            continue
        yield from _scans_in(entry.name, folder, found, remarks)


def _scans_in(
    printer: str, folder: Path, found: list[files.Found], remarks: list[str]
) -> Iterator[tuple[str, Path]]:
    for each in found:
        if each.left_out:
            name = printable(Path(each.path).relative_to(folder).as_posix())
            remarks.append(f"Left out {name}: {each.left_out}.")
        else:
            yield _named(printer), Path(each.path)


def _named(folder: str) -> str:
    return printable(unicodedata.normalize("NFC", folder.strip()))


def _check_printers(printers: list[str]) -> None:
    if not printers:
        raise BadInputError("The folder holds no scan.")
    if len(printers) > MAX_PRINTERS:
        raise TooLargeError(
            f"The folder has {len(printers):,} printers, over the limit of {MAX_PRINTERS}."
        )


def _until_full(samples: Iterable[Sample], room: int) -> Iterator[Sample]:
    """Up to the first that does not fit, since one long file could fill memory."""
    for sample in samples:
        yield sample
        if (room := room - sample.pixels.size) < 0:
            return


def _samples(data: bytes, printer: str, name: str, remarks: list[str]) -> Iterator[Sample]:
    for page in pages(data):
        sheet = name if page.number == 1 else f"{name}, page {page.number}"
        dpi = round(page.dpi) if page.dpi else None
        codes = codes_on(page)
        if not codes:
            remarks.append(f"Left out {sheet}: no QR code was found.")
        drawn = small = 0
        for code in codes:
            if code.born_digital:
                drawn += 1
                continue
            pixels = rectify(page, code)
            if dpi and dpi > MAX_DPI:
                pixels = rectify(page, code, max(1, round(len(pixels) * MAX_DPI / dpi)))
            if len(pixels) < MIN_SIDE:
                small += 1
            else:
                yield Sample(printer, sheet, code.payload, pixels, dpi, scanner_of(page))
        for count, cause in ((drawn, "never printed"), (small, f"under {MIN_SIDE} pixels wide")):
            if count:
                remarks.append(f"Left out {count} of the {len(codes)} codes of {sheet}: {cause}.")

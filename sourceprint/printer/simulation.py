"""Simulated printers and one simulated scanner. Label whatever is made from them as simulated.

The small set, for the demo and for tests, trains in about 15 seconds on two cores:

    write_training_set(folder)   # the printers in `SMALL_SET`, three sheets of eight codes each
    sourceprint printer train NAME FOLDER --simulated --steps 150
    scan(SMALL_SET[0], format="pdf")   # a new sheet from a known printer
    scan(STRANGER)                     # one from a printer that the small set lacks

In Python that is `training.train(NAME, folder, simulated=True, steps=QUICK_STEPS)`.
"""

import io
import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
import segno
from numpy.typing import NDArray
from PIL import Image

from sourceprint.media.pictures import Grey
from sourceprint.printer import texture

Field = NDArray[np.float32]

_CODE_MM = 21.7  # 256 pixels at 300 dpi, the size that the paper feeds its network
_MARGIN_MM = 3.0
_INCH = 25_400  # lengths are in micrometres unless their name says otherwise
_SPOT = 70  # the blur whose half level is the edge of the ink
_OPTICS = 40
_FINEST = 700  # pixels, at least, along a code as it is printed
_FIRST_PROBE_SHEET = 1_000_000


@dataclass(frozen=True)
class Engine:
    """How a printer lays ink.

    Attributes:
        gain: how far ink spreads past each edge (dot gain).
        raggedness, grain: the standard deviation of an edge's position, and the size of its bumps.
        scatter: toner particles per square millimetre, just outside an edge.
        mottle: the standard deviation of solid ink's reflectance.
        banding, band_period: the swing in density down the page, and its wavelength.
        satellites: stray droplets per square millimetre, trailing the ink along the carriage.
    """

    gain: float
    raggedness: float
    grain: float
    scatter: float
    mottle: float
    banding: float
    band_period: float
    satellites: float = 0

    def on_sheet(self, random: np.random.Generator) -> Engine:
        """The engine as humidity, toner level and paper leave it for one sheet."""
        drifting = ("raggedness", "scatter", "mottle", "banding", "satellites")
        drift = {name: getattr(self, name) * random.lognormal(0, 0.06) for name in drifting}
        return replace(self, gain=self.gain + random.normal(0, 2), **drift)


# Names that differ only in their last letter are near twins, as two models of one maker are.
PRINTERS = {
    "office-laser-a": Engine(14, 10, 45, 10, 0.020, 0.012, 900),
    "office-laser-b": Engine(20, 13, 45, 14, 0.026, 0.012, 1200),
    "press-a": Engine(2, 5, 35, 2, 0.010, 0.004, 2000),
    "press-b": Engine(8, 6.5, 35, 3, 0.010, 0.010, 640),
    "desk-laser": Engine(-6, 15, 60, 24, 0.036, 0.022, 1500),
    "copier": Engine(26, 9, 90, 36, 0.016, 0.028, 480),
    "inkjet-a": Engine(30, 17, 55, 0, 0.026, 0.008, 2700, satellites=9),
    "inkjet-b": Engine(24, 21, 55, 0, 0.020, 0.014, 2700, satellites=14),
}
SMALL_SET = ("office-laser-a", "press-a", "inkjet-a")
STRANGER = "desk-laser"
QUICK_STEPS = 150


def write_training_set(
    folder: Path,
    printers: Iterable[str] = SMALL_SET,
    *,
    sheets: int = 3,
    codes: int = 8,
    dpi: int = 300,
) -> Path:
    """Write `folder/<printer>/sheet-N.png`. Every printer prints the same sheets of `codes`."""
    for printer in printers:
        (folder / printer).mkdir(parents=True, exist_ok=True)
        for number in range(1, sheets + 1):
            pixels = print_and_scan(printer, _payloads(number, codes), sheet=number, dpi=dpi)
            (folder / printer / f"sheet-{number}.png").write_bytes(_encode(pixels, "png", dpi))
    return folder


def scan(
    printer: str,
    *,
    codes: int = 1,
    payloads: Sequence[str] | None = None,
    seed: int = 0,
    dpi: int = 300,
    format: Literal["png", "pdf"] = "png",
) -> bytes:
    """A scan of a sheet that is in no training set, with `payloads` or else `codes` made up."""
    sheet = _FIRST_PROBE_SHEET + seed
    pixels = print_and_scan(printer, payloads or _payloads(sheet, codes), sheet=sheet, dpi=dpi)
    return _encode(pixels, format, dpi)


def print_and_scan(printer: str, payloads: Sequence[str], *, sheet: int, dpi: int = 300) -> Grey:
    """The scanner's pixels for one sheet of codes in a grid. `sheet` seeds all that varies."""
    random = np.random.default_rng([zlib.crc32(printer.encode()), sheet])
    engine = PRINTERS[printer].on_sheet(random)
    # Paper and ink darkness belong to the sheet, so that brightness does not name the printer.
    paper, black = random.uniform(0.80, 0.96), random.uniform(0.10, 0.19)
    skew = random.uniform(-1, 1)
    fine = math.ceil(900 / dpi)
    pitch = _INCH / dpi / fine
    cell = round((_CODE_MM + 2 * _MARGIN_MM) * 1000 / _INCH * dpi)
    columns = math.ceil(math.sqrt(len(payloads) * 2 / 3))
    page = np.ones(((math.ceil(len(payloads) / columns) + 1) * cell, (columns + 1) * cell), "f")
    for index, payload in enumerate(payloads):
        artwork = _artwork(payload, cell * fine, _CODE_MM * 1000 / pitch, skew, random)
        printed = _blur(_print(artwork, engine, black, pitch, random), _OPTICS / pitch)
        top, left = (cell * step + cell // 2 for step in divmod(index, columns))
        page[top : top + cell, left : left + cell] = cv2.resize(
            printed, (cell, cell), interpolation=cv2.INTER_AREA
        )
    fibres = _blur(random.standard_normal(page.shape, np.float32), 80 * dpi / _INCH)
    page *= 255 * paper * (1 + fibres * (0.008 / fibres.std()))
    page += random.standard_normal(page.shape, np.float32) * np.sqrt(1 + page.clip(0) / 80)
    return np.asarray(page.round().clip(0, 255), np.uint8)


def copied(scan: Grey, random: np.random.Generator, *, traced: bool) -> Grey:
    """A code's scan, printed by a made-up engine and scanned again with the same brightness.

    Args:
        traced: whether the ragged edges are kept, as a copier keeps them. If not, they are
            smoothed away, as if the artwork had gone to another printer.
    """
    side, (ink, paper) = len(scan), texture.levels(scan)
    fine = side * math.ceil(_FINEST / side)
    pitch = _CODE_MM * 1000 / fine
    large = np.asarray(
        cv2.resize(scan.astype(np.float32), (fine, fine), None, 0, 0, cv2.INTER_CUBIC), np.float32
    )
    smooth = _blur(large, (_OPTICS if traced else 2 * _SPOT) / pitch)
    artwork = (smooth < (ink + paper) / 2).astype(np.float32)
    like = astuple(list(PRINTERS.values())[random.integers(len(PRINTERS))])
    engine = Engine(*(np.array(like) * random.lognormal(0, 0.4, len(like))).tolist())
    printed = _blur(_print(artwork, engine, ink / paper, pitch, random), _OPTICS / pitch)
    page = paper * cv2.resize(printed, (side, side), interpolation=cv2.INTER_AREA)
    if traced:  # the same scanner adds the same grain and blur
        grain = scan - cv2.medianBlur(scan, 3).astype(np.float32)
        page = _blur(np.asarray(page), random.uniform(0.3, 0.8)) + grain
    else:
        page += random.standard_normal(page.shape, np.float32) * np.sqrt(1 + page.clip(0) / 80)
    return np.asarray(page.round().clip(0, 255), np.uint8)


def _payloads(sheet: int, count: int) -> list[str]:
    """Texts whose lengths give codes of 25 to 37 modules."""
    random = np.random.default_rng(sheet)
    return [f"simulated {random.bytes(int(random.integers(4, 34))).hex()}" for _ in range(count)]


def _artwork(payload: str, cell: int, side: float, skew: float, rng: np.random.Generator) -> Field:
    """The ideal ink coverage of a code `side` pixels wide, near the middle of a square `cell`."""
    code = segno.make_qr(payload, error="m", boost_error=False, mask=int(rng.integers(8)))
    modules = np.array(code.matrix, np.float32)
    zoom = math.ceil(side / len(modules))
    large = modules.repeat(zoom, 0).repeat(zoom, 1)
    middle = len(large) / 2
    placing = np.array(cv2.getRotationMatrix2D((middle, middle), skew, side / len(large)), float)
    placing[:, 2] += cell / 2 - middle + rng.uniform(-4, 4, 2)
    return np.asarray(cv2.warpAffine(large, placing, (cell, cell)), np.float32)


def _print(
    artwork: Field, engine: Engine, black: float, pitch: float, random: np.random.Generator
) -> Field:
    """The reflectance of the printed artwork, where paper is 1."""
    cell = len(artwork)
    phase = np.arange(cell, dtype=np.float32)[:, None] * pitch / engine.band_period
    bands = engine.banding * np.sin(2 * np.pi * (phase + random.random()))
    spot = _blur(artwork, _SPOT / pitch)
    depth = (spot - 0.5) * (_SPOT * math.sqrt(2 * math.pi))  # how far inside the edge
    wobble = engine.raggedness * _noise(cell, engine.grain / pitch, random)
    ink = (0.5 + (depth + engine.gain + wobble + 150 * bands) / pitch).clip(0, 1)
    halo = (2 * _blur(artwork, 120 / pitch)).clip(0, 1) + 0.02
    ink = np.maximum(ink, _specks(halo, engine.scatter, 28, pitch, random))
    if engine.satellites:
        wake = np.roll(spot, round(170 / pitch), axis=1)
        ink = np.maximum(ink, _specks(wake, engine.satellites, 42, pitch, random))
    solid = black - bands + engine.mottle * _noise(cell, 70 / pitch, random)
    return np.asarray(1 - ink * (1 - solid), np.float32)


def _specks(
    chance: Field, density: float, width: float, pitch: float, random: np.random.Generator
) -> Field:
    """Specks `width` across, `density` to the square millimetre where `chance` is 1."""
    count = random.poisson(density * chance.size * (pitch / 1000) ** 2)
    rows, columns = random.integers(len(chance), size=(2, count))
    lands = random.random(count) < chance[rows, columns]
    specks = np.zeros_like(chance)
    specks[rows[lands], columns[lands]] = (width / pitch) ** 2 * random.lognormal(
        0, 0.4, lands.sum()
    )
    return _blur(specks, width / pitch / 2).clip(0, 1)


def _noise(cell: int, grain: float, random: np.random.Generator) -> Field:
    """Smooth noise of unit variance, whose bumps are about `grain` pixels in radius."""
    coarse = random.standard_normal((round(cell / grain / 2),) * 2, np.float32)
    smooth = cv2.resize(coarse, (cell, cell), interpolation=cv2.INTER_CUBIC)
    return np.asarray(smooth / smooth.std(), np.float32)


def _blur(field: Field, sigma: float) -> Field:
    return np.asarray(cv2.GaussianBlur(field, (0, 0), sigma), np.float32)


def _encode(pixels: Grey, format: str, dpi: int) -> bytes:
    """A PNG, or a PDF that holds a JPEG of high quality, as office scanners write."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, format, dpi=(dpi, dpi), compress_level=1, quality=98)
    return file.getvalue()

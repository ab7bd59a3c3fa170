"""Made-up files. Each function writes one file or folder at `path`."""

import io
import json
import struct
import zipfile
import zlib
from pathlib import Path

import cv2
import numpy as np
import safetensors.numpy
import segno
from PIL import ExifTags, Image

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.simulation import Sensor
from sourceprint.media.pictures import Grey
from sourceprint.printer import simulation
from sourceprint.store import Store

Size = tuple[int, int]  # width and height

A4_1200_DPI = (9921, 14031)
_PRINTER = simulation.SMALL_SET[0]


def photo(path: Path, size: Size, unit: int = 1, shot: int = 99, stripped: bool = False) -> None:
    """A phone's original: patches of colour, with the unit's pattern and the shot's noise."""
    pixels = cv2.resize(np.random.default_rng(shot).integers(40, 220, (15, 20, 3), np.uint8), size)
    grain = np.random.default_rng([unit]).integers(0, 4, size[::-1], np.uint8)
    grain += np.random.default_rng([unit, 1, shot]).integers(0, 12, size[::-1], np.uint8)
    pixels += grain[..., None]
    exif = Image.open(io.BytesIO(Sensor(unit, (64, 48)).photograph(shot=shot))).getexif()
    stated = ExifTags.Base.ExifImageWidth, ExifTags.Base.ExifImageHeight
    exif.get_ifd(ExifTags.IFD.Exif).update(zip(stated, size, strict=True))
    Image.fromarray(pixels).save(path, "JPEG", quality=90, exif=b"" if stripped else exif)


def references(path: Path, size: Size, count: int) -> None:
    path.mkdir()
    for shot in range(count):
        photo(path / f"{shot}.jpg", size, shot=shot)


def grainy(path: Path, size: Size) -> None:
    noise = np.random.default_rng(0).integers(100, 116, size[::-1], np.uint8)
    Image.fromarray(noise).save(path, "PNG", compress_level=0)


def black_png(path: Path, size: Size) -> None:
    """One bit a pixel, packed some thousand times over."""
    packer = zlib.compressobj()
    rows = bytes(1000 * (1 + -(-size[0] // 8)))
    packed = b"".join(packer.compress(rows) for _ in range(size[1] // 1000)) + packer.flush()
    chunks = b"IHDR" + struct.pack(">IIB4x", *size, 1), b"IDAT" + packed, b"IEND"
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def hollow(path: Path, size: int) -> None:
    """Zeros that take no room on disk."""
    with path.open("wb") as file:
        file.truncate(size)


def sheet(path: Path, size: Size, channels: int = 1, bits: int = 8) -> None:
    """A scan of 48 printed codes, enlarged to `size`. The path's ending chooses the format."""
    scan = simulation.scan(_PRINTER, codes=48)
    pixels = cv2.resize(np.asarray(Image.open(io.BytesIO(scan))), (size[0], size[0] * 9 // 7))
    pixels = np.pad(pixels[: size[1]], ((0, max(size[1] - len(pixels), 0)), (0, 0)), "edge")
    deep = pixels.astype(np.uint16) * 257 if bits == 16 else pixels
    planes = [deep, deep, deep, np.full_like(deep, 2**bits - 1)][:channels]
    if path.suffix == ".pdf":
        Image.fromarray(cv2.merge(planes)).save(path, dpi=(1200, 1200), quality=90)
    else:
        uncompressed = [cv2.IMWRITE_TIFF_COMPRESSION, 1] if path.suffix == ".tif" else []
        cv2.imwrite(str(path), cv2.merge(planes), uncompressed)


def _code(step: int) -> Grey:
    cells = np.pad(np.array(segno.make_qr("limit").matrix, bool), 4)
    sharp = np.where(cells, 40, 220).astype(np.uint8).repeat(step, 0).repeat(step, 1)
    grain = np.random.default_rng(0).integers(0, 16, sharp.shape, np.uint8)
    return np.asarray(cv2.GaussianBlur(sharp, (3, 3), 0.7) + grain, np.uint8)


def labels(path: Path, across: int, down: int, pages: int = 1, step: int = 4) -> None:
    """A PDF whose pages each hold a grid of codes."""
    _pdf(path, np.tile(_code(step), (down, across)), pages)


def ticket_book(path: Path, pages: int) -> None:
    """A PDF or a TIFF with one printed code a page."""
    page = Image.open(io.BytesIO(simulation.scan(_PRINTER)))
    if path.suffix == ".pdf":
        _pdf(path, np.asarray(page), pages)
    else:
        _tiff(path, np.asarray(page), pages)


def specks(path: Path, pages: int) -> None:
    (_pdf if path.suffix == ".pdf" else _tiff)(path, np.zeros((4, 4), np.uint8), pages)


def _pdf(path: Path, pixels: Grey, pages: int) -> None:
    """Each page has its own copy of the picture, at 300 dpi. Pillow's writer is too slow."""
    (height, width), jpeg = pixels.shape, cv2.imencode(".jpg", pixels)[1].tobytes()
    across, down = width * 0.24, height * 0.24
    drawing = b"%f 0 0 %f 0 0 cm /X Do" % (across, down)
    kids = b" ".join(b"%d 0 R" % (4 + 2 * page) for page in range(pages))
    stream = b"<<%s/Length %d>>stream\n%s\nendstream"
    grey = b"/Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode"
    picture = stream % (b"%s/Width %d/Height %d" % (grey, width, height), len(jpeg), jpeg)
    page = b"<</Type/Page/Parent 2 0 R/Contents 3 0 R/Resources<</XObject<</X %d 0 R>>>>>>"
    parts = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 %f %f]>>" % (kids, pages, across, down),
        stream % (b"", len(drawing), drawing),
        *(part for number in range(pages) for part in (page % (5 + 2 * number), picture)),
    ]
    with path.open("wb") as file:
        file.write(b"%PDF-1.7\n")
        table = [b"0000000000 65535 f \n"]
        for number, part in enumerate(parts, 1):
            table.append(b"%010d 00000 n \n" % file.tell())
            file.write(b"%d 0 obj\n%s\nendobj\n" % (number, part))
        end = b"xref\n0 %d\n%strailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF"
        file.write(end % (len(table), b"".join(table), len(table), file.tell()))


def _tiff(path: Path, pixels: Grey, pages: int) -> None:
    (height, width), packed = pixels.shape, zlib.compress(pixels.tobytes())
    with path.open("wb") as file:
        file.write(b"II*\0")
        for _ in range(pages):
            start = file.tell() + 4
            tags = {256: width, 257: height, 258: 8, 259: 8, 262: 1, 273: start, 279: len(packed)}
            file.write(struct.pack("<I", start + len(packed)) + packed)
            file.write(struct.pack("<H", len(tags)))
            file.writelines(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
        file.write(bytes(4))


def printers(path: Path, count: int) -> None:
    """A training folder with one sheet of 12 codes for each printer."""
    for number in range(count):
        (path / str(number)).mkdir(parents=True)
        scan = simulation.scan(_PRINTER, codes=12, seed=number)
        (path / str(number) / "sheet.png").write_bytes(scan)


def posters(path: Path, pages: int) -> None:
    """Two printers' folders, each with a PDF that has four codes of 4.4 megapixels a page."""
    for step, name in ((100, "a"), (99, "b")):
        (path / name).mkdir(parents=True)
        labels(path / name / "scan.pdf", 2, 2, pages, step)


def folders(path: Path, count: int) -> None:
    for number in range(count):
        (path / str(number)).mkdir(parents=True)
        (path / str(number) / "1.jpg").touch()


def zeros_zip(path: Path, count: int, size: int) -> None:
    """`count` files of `size` zeros, compressed once for all, which `zipfile` cannot do."""
    packed = zlib.compress(bytes(size), wbits=-15)
    facts = struct.pack("<HHH4xIII", 20, 0, 8, zlib.crc32(bytes(size)), len(packed), size)
    listing = bytearray()
    with path.open("wb") as file:
        for number in range(count):
            name = b"%d.jpg" % number
            listing += (
                b"PK\1\2\x14\0" + facts + struct.pack("<H12xI", len(name), file.tell()) + name
            )
            file.write(b"PK\3\4" + facts + struct.pack("<H2x", len(name)) + name + packed)
        stated = min(count, 0xFFFF)
        end = struct.pack("<4xHHII2x", stated, stated, len(listing), file.tell())
        file.write(listing + b"PK\5\6" + end)


def heavy_archive(path: Path, mebibytes: int) -> None:
    """A small camera's archive, with one more array of that size."""
    references(path.with_suffix(".references"), (640, 480), 5)
    camera = enroll("heavy", [path.with_suffix(".references")])
    store = Store(path.with_suffix(".home"))
    store.publish(camera.card, camera.arrays)
    weight = np.zeros(mebibytes * 1024**2, np.int8)
    with (
        zipfile.ZipFile(io.BytesIO(store.export(store.named("heavy"))[1])) as light,
        zipfile.ZipFile(path, "w") as heavy,
    ):
        members = {name: light.read(name) for name in light.namelist()}
        inventory = json.loads(members["arrays.json"]) | {"weight": f"int8[{weight.size}]"}
        members["arrays.json"] = json.dumps(inventory).encode()
        members["weight.safetensors"] = safetensors.numpy.save({"weight": weight})
        for name, content in members.items():
            heavy.writestr(name, content)

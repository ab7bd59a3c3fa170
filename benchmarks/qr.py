"""QR extraction on real photos, scans and crops beside other finders, and on large made-up files.

Run as `python -m benchmarks.qr DATA [PART...]`. Times are CPU seconds on one thread.
"""

import argparse
import io
import json
import resource
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import zxingcpp
from PIL import Image

from sourceprint.media import files, projection
from sourceprint.media.orientation import orient_points
from sourceprint.media.pages import Page, pages, read_page
from sourceprint.media.pictures import Grey, Picture
from sourceprint.media.projection import Points
from sourceprint.qr import geometry, morphology
from sourceprint.qr.extraction import codes_on, extract
from sourceprint.qr.sheet import make_sheets

Finds = list[tuple[Points, bool]]  # corners, and whether the code decoded


def ours(pixels: Grey) -> Finds:
    return [(np.array(c.corners), c.payload is not None) for c in codes_on(Page(1, pixels))]


def zxing(pixels: Grey) -> Finds:
    """Undecodable candidates included."""
    finds = []
    formats = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    for read in zxingcpp.read_barcodes(pixels, formats, return_errors=True):
        at = read.position
        points = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
        finds.append((np.array([(each.x, each.y) for each in points], float), read.valid))
    return finds


def opencv(pixels: Grey) -> Finds:
    found, texts, corners, _ = cv2.QRCodeDetectorAruco().detectAndDecodeMulti(pixels)
    pairs = zip(corners, texts, strict=True) if found else ()
    return [(np.asarray(each, float), bool(text)) for each, text in pairs]


def paper(pixels: Grey) -> Finds:
    return [(corners, False) for corners in morphology.regions(pixels)]


FINDERS: dict[str, Callable[[Grey], Finds]] = {
    "Sourceprint": ours,
    "zxing-cpp": zxing,
    "OpenCV": opencv,
    "the paper's steps": paper,
}


def overlap(first: Points, second: Points) -> float:
    shared = geometry.shared_area(first, second)
    return shared / (abs(projection.area(first)) + abs(projection.area(second)) - shared)


def score(truth: Points, finds: Finds) -> Counter[str]:
    """Each true code takes one find that overlaps it by over half. Other finds are false."""
    counts = Counter(codes=len(truth))
    left = list(finds)
    for corners in truth:
        overlaps = [overlap(corners, each) for each, _ in left]
        if max(overlaps, default=0) > 0.5:
            counts.update(found=1, decoded=left.pop(int(np.argmax(overlaps)))[1])
    counts["false"] = len(left)
    return counts


def development(data: Path) -> None:
    """Every other BoofCV photo of each kind: those that the finder was developed on."""
    _photos(data / "qr/boofcv", half=0)


def held_out(data: Path) -> None:
    _photos(data / "qr/boofcv", half=1)


def _photos(folder: Path, half: int) -> None:
    marked = json.loads((folder / "corners.json").read_text())
    kinds = groupby(sorted(marked), key=lambda name: name.split("/")[0])
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for name in [name for _, names in kinds for name in list(names)[half::2]]:
        picture = Picture.read(folder / name)
        stored = np.array(marked[name], float).reshape(-1, 4, 2)
        truth = orient_points(stored, picture.stored_size, picture.orientation)
        pixels = picture.luma()
        for finder, find in FINDERS.items():
            start = time.process_time()
            counts = score(truth, find(pixels))
            totals[finder].update(counts, ms=round(1000 * (time.process_time() - start)))
            if find is ours and (counts["found"] < len(truth) or counts["false"]):
                print(f"{name}: {dict(counts)}")
    for finder, counts in totals.items():
        print(
            f"{finder:18}found {counts['found']} of {counts['codes']} "
            f"({counts['found'] / counts['codes']:.1%}), false {counts['false']}, "
            f"decoded {counts['decoded']}, {counts['ms'] / 1000:.0f} s"
        )


def scans(data: Path) -> None:
    """Every page holds one code."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for path in sorted((data / "qr/scans").glob("*.pdf")):
        for page in pages(files.read(path)):
            for finder, find in FINDERS.items():
                finds = find(page.pixels)
                decoded = any(decoded for _, decoded in finds)
                totals[finder].update(pages=1, with_one_find=len(finds) == 1, decoded=decoded)
    for finder, counts in totals.items():
        print(f"{finder:18}{dict(counts)}")


def prints(data: Path) -> None:
    """Every file is one code, cropped to its edges."""
    paths = sorted((data / "prints").glob("*/*.png"))
    errors = []
    for path in paths:
        result = extract(files.read(path))
        if len(result.codes) == 1 and not result.codes[0].born_digital:
            corners = np.array(result.codes[0].corners) / result.pages[0].size
            errors.append(abs(corners - projection.square(0, 1)).max())
    print(
        f"{len(errors)} of {len(paths)} found; the worst corner of each is off by "
        f"{np.median(errors):.1%} of the side at the median, and {max(errors):.1%} at most"
    )


def no_codes(data: Path) -> None:
    """The camera sets' probes show no code."""
    paths = sorted(data.glob("cameras/*/probe/*"))
    finds = {str(path): len(extract(files.read(path)).codes) for path in paths}
    print(f"{sum(finds.values())} finds in {len(paths)} photos", *filter(finds.get, finds))


def large(_: Path) -> None:
    """Each file is searched in a new process, whose peak memory includes the file's bytes."""
    for name, data in _large_files():
        with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
            print(f"{name}: {pool.submit(_measure, data).result()}", flush=True)


def _large_files() -> Iterator[tuple[str, bytes]]:
    def page(code_mm: int, scale: float) -> Image.Image:
        drawn = read_page(make_sheets(1, "a4", code_mm)[0], 1).pixels
        return Image.fromarray(cv2.resize(drawn, None, fx=scale, fy=scale))

    def saved(kind: str, image: Image.Image, count: int = 1) -> bytes:
        file = io.BytesIO()
        options = {"compression": "tiff_adobe_deflate"} if kind == "TIFF" else {}
        image.save(file, kind, save_all=True, append_images=[image] * (count - 1), **options)
        return file.getvalue()

    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        pool.submit(int).result()  # starts the server while this process is small
    yield "A4, 300 dpi", saved("PDF", page(22, 1))
    yield "A4, 300 dpi, 1 cm codes", saved("PDF", page(10, 1))
    yield "A4, 1200 dpi", saved("PDF", page(22, 4))
    for kind in ("PDF", "TIFF"):
        for count in (10, 100):
            yield f"{kind}, {count} pages of 150 dpi", saved(kind, page(100, 0.5), count)


def _measure(data: bytes) -> str:
    cv2.setNumThreads(1)
    start = time.process_time()
    codes = len(extract(data).codes)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    seconds = time.process_time() - start
    return f"{codes} codes, {seconds:.1f} s, {peak:.0f} MiB (the file has {len(data) >> 20})"


def main() -> None:
    parts = {
        part.__name__: part for part in (development, held_out, scans, prints, no_codes, large)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    for name in arguments.parts or parts:
        print(f"== {name}", flush=True)
        parts[name](arguments.data)


if __name__ == "__main__":
    main()

"""The default recipe on files that it never saw, through `train` and `identify`.

python -m benchmarks.printer prints DATA/prints
python -m benchmarks.printer simulate FOLDER
python -m benchmarks.printer unknown FOLDER
python -m benchmarks.printer captures FOLDER
python -m benchmarks.printer alone FOLDER
python -m benchmarks.printer genuine DATA/prints
"""

import io
import random
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from PIL import Image, ImageFilter

from benchmarks.printer_trials import (
    Folder,
    Jobs,
    Labelled,
    Steps,
    count,
    in_parallel,
    labelled,
    shares,
    train_on,
)
from sourceprint.media.pages import pages
from sourceprint.media.pictures import Picture
from sourceprint.printer import simulation
from sourceprint.printer.model import PrinterSet
from sourceprint.printer.texture import levels
from sourceprint.terminal.console import new_app

app = new_app(__doc__)
_KNOWN = ("right", "wrong", "unnamed", "match", "mismatch", "false match")


@app.command()
def simulate(folder: Path, sheets: int = 10, codes: int = 24, jobs: Jobs = 1) -> None:
    """Write the eight simulated printers, by default with the paper's 240 codes each."""
    write = partial(simulation.write_training_set, folder, sheets=sheets, codes=codes)
    list(in_parallel(write, [[printer] for printer in simulation.PRINTERS], jobs))


@app.command()
def prints(folder: Folder, seeds: int = 5, jobs: Jobs = 1) -> None:
    """Hold out a quarter of the artworks, which the word before a file name's dash names."""
    total: Counter[str] = Counter()
    for seed, counts in enumerate(in_parallel(partial(_by_artwork, folder), range(seeds), jobs)):
        print(f"seed {seed}: {shares(counts, *_KNOWN)}", flush=True)
        total += counts
    print(f"all: {shares(total, *_KNOWN)}")


def _by_artwork(folder: Path, seed: int) -> Counter[str]:
    scans = labelled(folder)
    artworks = sorted({path.name.partition("-")[0] for _, path in scans})
    held = random.Random(seed).sample(artworks, -(-len(artworks) // 4))
    probes = [each for each in scans if each[1].name.partition("-")[0] in held]
    model = train_on([each for each in scans if each not in probes], seed)
    return count(model, ((printer, path.read_bytes()) for printer, path in probes))


@app.command()
def unknown(
    folder: Folder,
    only: Annotated[list[str] | None, typer.Option(help="Leave out only these.")] = None,
    sheets: int = 5,
    steps: Steps = None,
    jobs: Jobs = 1,
) -> None:
    """Leave out each printer in turn. The others train on `sheets` files, and the rest probe."""
    printers = only or list(dict(labelled(folder)))
    known: Counter[str] = Counter()
    strangers: Counter[str] = Counter()
    outcomes = in_parallel(partial(_without, folder, sheets, steps), printers, jobs)
    for printer, (kept, left_out) in zip(printers, outcomes, strict=True):
        print(f"{printer}: {shares(left_out, 'unnamed', 'false match')}", flush=True)
        print(f"  the others: {shares(kept, *_KNOWN)}")
        known += kept
        strangers += left_out
    print(f"left out: {shares(strangers, 'unnamed', 'false match')}")
    print(f"known: {shares(known, *_KNOWN)}")


def _without(
    folder: Path, sheets: int, steps: int | None, stranger: str
) -> tuple[Counter[str], Counter[str]]:
    scans = labelled(folder)
    training, probes = _divided([each for each in scans if each[0] != stranger], sheets)
    model = train_on(training, steps=steps)
    return (
        count(model, ((printer, path.read_bytes()) for printer, path in probes)),
        count(model, ((name, path.read_bytes()) for name, path in scans if name == stranger)),
    )


@app.command()
def alone(folder: Folder, sheets: int = 5, steps: Steps = None, jobs: Jobs = 1) -> None:
    """Train on each printer alone, and probe with its other files and one of every other's."""
    printers, own, others = list(dict(labelled(folder))), Counter[str](), Counter[str]()
    outcomes = in_parallel(partial(_alone, folder, sheets, steps), printers, jobs)
    for printer, (kept, foreign) in zip(printers, outcomes, strict=True):
        print(f"{printer}: {shares(kept, 'match')}; others: {shares(foreign, 'false match')}")
        own, others = own + kept, others + foreign
    print(f"all: {shares(own, 'match', 'mismatch')}; others: {shares(others, 'false match')}")


def _alone(
    folder: Path, sheets: int, steps: int | None, printer: str
) -> tuple[Counter[str], Counter[str]]:
    training, probes = _divided(labelled(folder), sheets)
    model = train_on([each for each in training if each[0] == printer], steps=steps)
    foreign = [each for each in _divided(probes, 2)[0] if each[0] != printer]
    return (
        count(model, ((name, path.read_bytes()) for name, path in probes if name == printer)),
        count(model, ((name, path.read_bytes()) for name, path in foreign)),
    )


@app.command()
def genuine(folder: Folder, folds: int = 4, steps: Steps = None, jobs: Jobs = 1) -> None:
    """Train on `original` alone. Each artwork is held out once, with its reprints."""
    outcomes = in_parallel(partial(_genuine, folder, folds, steps), range(folds), jobs)
    labels = "originals", "reprints", "reprints as bright as the originals"
    for label, column in zip(labels, zip(*outcomes, strict=True), strict=True):
        print(f"{label}: {shares(sum(column, Counter()), 'match', 'mismatch', 'false match')}")


def _genuine(folder: Path, folds: int, steps: int | None, fold: int) -> list[Counter[str]]:
    scans = labelled(folder)
    held = sorted({path.name.partition("-")[0] for _, path in scans})[fold::folds]
    probes = [each for each in scans if each[1].name.partition("-")[0] in held]
    training = [each for each in scans if each[0] == "original" and each not in probes]
    model = train_on(training, steps=steps)
    usual = np.median([levels(Picture.read(path).luma()) for _, path in training], axis=0)

    def equalised(path: Path) -> bytes:
        luma = Picture.read(path).luma()
        ink, paper = levels(luma)
        moved = usual[0] + (luma - ink) * (usual[1] - usual[0]) / (paper - ink)
        Image.fromarray(moved.round().clip(0, 255).astype(np.uint8)).save(
            file := io.BytesIO(), "png"
        )
        return file.getvalue()

    return [
        count(model, ((name, read(path)) for name, path in probes if name == kind))
        for kind, read in (
            ("original", Path.read_bytes),
            ("reprint", Path.read_bytes),
            ("reprint", equalised),
        )
    ]


def _divided(scans: Labelled, sheets: int) -> tuple[Labelled, Labelled]:
    """Each printer's first `sheets` files, and the rest."""
    first = [e for name in dict(scans) for e in [s for s in scans if s[0] == name][:sheets]]
    return first, [each for each in scans if each not in first]


def _jpeg(page: Image.Image, quality: int) -> Image.Image:
    file = io.BytesIO()
    page.save(file, "jpeg", quality=quality)
    return Image.open(file)


def _scaled(page: Image.Image, factor: float) -> Image.Image:
    return page.resize((round(page.width * factor), round(page.height * factor)))


_CAPTURES: dict[str, Callable[[Image.Image], Image.Image]] = {
    "unchanged": lambda page: page,
    "upside down": lambda page: page.rotate(180),
    "turned 20°": lambda page: page.rotate(20, Image.Resampling.BICUBIC, True, fillcolor=225),
    "15% darker": lambda page: page.point(lambda level: round(level * 0.85)),
    "gamma 1.3": lambda page: page.point(lambda level: round(255 * (level / 255) ** 1.3)),
    "JPEG 95": partial(_jpeg, quality=95),
    "JPEG 85": partial(_jpeg, quality=85),
    "JPEG 50": partial(_jpeg, quality=50),
    "blurred 0.5 px": lambda page: page.filter(ImageFilter.GaussianBlur(0.5)),
    "blurred 1 px": lambda page: page.filter(ImageFilter.GaussianBlur(1)),
    "sharpened": lambda page: page.filter(ImageFilter.UnsharpMask(1, 60, 0)),
    "shrunk to 2/3": partial(_scaled, factor=2 / 3),
    "enlarged 1.3 times": partial(_scaled, factor=1.3),
    "black and white": lambda page: page.point(lambda level: 255 * (level > 127)),
}


@app.command()
def captures(
    folder: Folder,
    sheets: int = 5,
    without: Annotated[
        list[str] | None, typer.Option(help="Probe with, and never train on.")
    ] = None,
    steps: Steps = None,
    jobs: Jobs = 1,
) -> None:
    """Probe with known printers' files, altered and stripped of the tags that would tell."""
    training, probes = _divided(labelled(folder), sheets)
    model = train_on([each for each in training if each[0] not in (without or ())], steps=steps)
    work = partial(_altered, PrinterSet(model.card, model.arrays), probes)
    for name, counts in zip(_CAPTURES, in_parallel(work, _CAPTURES, jobs), strict=True):
        print(f"{name}: {shares(counts, *_KNOWN)}", flush=True)


def _altered(model: PrinterSet, probes: Labelled, capture: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for printer, path in probes:
        for page in pages(path.read_bytes()):
            file = io.BytesIO()
            _CAPTURES[capture](Image.fromarray(page.pixels)).save(file, "png", compress_level=1)
            counts += count(model, [(printer, file.getvalue())])
    return counts


if __name__ == "__main__":
    app()

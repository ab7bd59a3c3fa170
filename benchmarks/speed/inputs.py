"""The files and models that jobs work on. Each is made when first needed."""

from collections.abc import Callable
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image

from sourceprint.camera.simulation import Sensor
from sourceprint.core.parallel import in_order
from sourceprint.media.pictures import Picture
from sourceprint.printer import simulation
from sourceprint.store import Store

from ..devices import Device
from ..edits import EDITS
from . import library
from .jobs import CROWD, MAKERS, Job
from .measuring import Runs, apart

_SMALL, _LARGE = (1152, 864), (8160, 6120)
_SEED = 7919  # of no sensor that a test, the demo or another benchmark has


class Inputs:
    """Whatever `folder` already holds is used again."""

    def __init__(self, data: Path, device: Device, other: Device, folder: Path) -> None:
        self.folder = folder
        own, borrowed = device.files("probe"), other.files("probe")
        iphone = Device(data / "cameras" / "Apple_iPhone15_0")
        pairs = list(chain(*zip(own[:3], device.files("enroll"), strict=False)))
        self._real = {
            "real": device.files("enroll"),
            "other": other.files("enroll"),
            "one": own[:1],
            "genuine": own,
            "pairs": pairs,
            "iphone": iphone.files("enroll"),
            "heic": iphone.files("probe"),
            "other make": Device(data / "cameras" / "Apple_iPhone12_0").files("probe"),
            "": [],
        }
        self._makers: dict[str, Callable[[Path], object]] = {
            "small": partial(_photograph, _SMALL, range(10)),
            "many": partial(_photograph, _SMALL, range(100)),
            "small probes": partial(_photograph, _SMALL, range(100, 105)),
            "large": partial(_photograph, _LARGE, range(5)),
            "large probe": partial(_photograph, _LARGE, range(100, 101)),
            "genuine copy": partial(_edit, "cropped", own[0]),
            "borrowed copy": partial(_edit, "cropped-shrunk", borrowed[0]),
            "scanned": partial(_first_page, data / "qr" / "scans"),
            "printers": partial(simulation.write_training_set, printers=simulation.SMALL_SET[:2]),
        }
        for count in (1, 10, 100):
            self._makers |= {
                f"{count} photos": partial(_repeat, own, count),
                f"{count} printed": partial(_bind, count),
            }

    def files(self, name: str) -> list[Path]:
        if name in self._real:
            return self._real[name]
        if not (folder := self.folder / name).exists():
            (draft := self.folder / "draft" / name).mkdir(parents=True, exist_ok=True)
            self._makers[name](draft)
            draft.rename(folder)
        return sorted(folder.rglob("*.*"))

    def runs(self, job: Job) -> Runs:
        files = self.files(job.files)
        if not job.take:
            return [files]
        files = files * 2 if len(files) == job.take else files
        return [files[at : at + job.take] for at in range(0, len(files), job.take)]

    def home(self, job: Job) -> Path:
        """A home with the models that the job needs."""
        home = self.folder / ("crowd" if job.crowded else "home")
        if job.crowded:
            self._fill(Store(home))
        elif job.model and job.model != job.files:
            self._model(job.model)
        return home

    def _model(self, name: str) -> Store:
        store = Store(self.folder / "home")
        if name not in [entry.name for entry in store.entries()]:
            apart(library.measure, MAKERS[name], self.runs(MAKERS[name]), self.folder / "home")
        return store

    def _fill(self, crowd: Store) -> None:
        """With copies of the other camera, and last in name order the one that took the probes."""
        for number in range(len(crowd.entries()), CROWD):
            store = self._model(source := "real" if number == CROWD - 1 else "other")
            model = store.load(store.named(source))
            crowd.publish(model.card.model_copy(update={"name": f"{number:03}"}), model.arrays)


def _photograph(size: tuple[int, int], shots: range, folder: Path) -> None:
    sensor = Sensor(_SEED, size)
    photos = in_order(lambda shot: sensor.photograph(shot=shot), shots, 2)
    for shot, photo in zip(shots, photos, strict=True):
        (folder / f"{shot:03}.jpg").write_bytes(photo)


def _edit(edit: str, original: Path, folder: Path) -> None:
    photo = Image.fromarray(Picture.read(original).rgb())
    copy = EDITS[edit](photo, np.random.default_rng(_SEED))
    (folder / "copy.jpg").write_bytes(copy.data)


def _repeat(photos: list[Path], count: int, folder: Path) -> None:
    for number, photo in enumerate(islice(cycle(photos), count)):
        (folder / f"{number:03}{photo.suffix}").write_bytes(photo.read_bytes())


def _first_page(scans: Path, folder: Path) -> None:
    page = pypdfium2.PdfDocument.new()
    page.import_pages(pypdfium2.PdfDocument(min(scans.glob("*.pdf"))), [0])
    page.save(folder / "scan.pdf")


def _printed(seed: int) -> bytes:
    return simulation.scan(simulation.SMALL_SET[0], seed=_SEED + seed, format="pdf")


def _bind(count: int, folder: Path) -> None:
    """One PDF of `count` pages. Each is a copy of its own, so the file grows as a real one does."""
    bound = pypdfium2.PdfDocument.new()
    for data in islice(cycle(map(_printed, range(10))), count):
        bound.import_pages(pypdfium2.PdfDocument(data), [0])
    bound.save(folder / "scan.pdf")

"""Reading reference photos, one at a time, into residuals kept on disk."""

import os
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sourceprint.camera.fingerprint import artefacts
from sourceprint.camera.fingerprint.evidence import BLOCK, block_sums
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.same_scene import View
from sourceprint.camera.fingerprint.smooth_areas import smooth_blocks
from sourceprint.camera.residual import denoising, pooling
from sourceprint.camera.residual.denoising import Noise
from sourceprint.core.errors import BadInputError
from sourceprint.core.home import private_folder
from sourceprint.core.parallel import cores, in_order
from sourceprint.media import files
from sourceprint.media.metadata import Metadata
from sourceprint.media.orientation import orient
from sourceprint.media.pictures import Grey
from sourceprint.media.sizes import Size, size_of
from sourceprint.media.video import Clip, live_photo, opened

SMALLEST_REFERENCE = 256  # pixels on the shorter side
_FRAMES = 60  # that are read of a clip
_PIXELS_AT_ONCE = 60_000_000  # across threads, at some 30 bytes each


def in_parallel[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], size: Size
) -> Iterator[Result]:
    """`work` on each item in order, on as many cores as pictures of `size` leave memory for."""
    threads = max(min(cores(), _PIXELS_AT_ONCE // (size[0] * size[1])), 1)
    return in_order(work, items, threads)


def pattern_in(luma: Grey) -> Noise:
    """One photo's estimate of its sensor's pattern."""
    return _cleaned(denoising.careful(luma))


def _cleaned(residual: Noise) -> Noise:
    return denoising.to_noise(artefacts.without_repeats(residual.astype(np.float32)))


def in_calm_parts(pattern: Noise, luma: Grey) -> Noise:
    """With 0 near edges, where a view or a watermark could make two pictures agree."""
    calm = smooth_blocks(luma, size_of(luma), block_sums(pattern, pattern))
    kept = calm.repeat(BLOCK, axis=0).repeat(BLOCK, axis=1)[: len(luma), : luma.shape[1]]
    return np.asarray(pattern * kept, np.int8)


@dataclass(eq=False)
class Reference:
    """A photo or clip offered for enrollment.

    Attributes:
        name: how reports call it.
        turn: the orientation that lays its stored pixels as the sensor's.
        live_photo: the name that Apple gives both parts of one.
    """

    path: str
    name: str
    sha256: str
    size: Size
    meta: Metadata
    live_photo: str | None = None
    turn: int = 1

    @classmethod
    def read(cls, path: str, name: str) -> Self:
        picture = opened(files.read(path))
        size = picture.working_size if isinstance(picture, Clip) else picture.stored_size
        if min(size) < SMALLEST_REFERENCE:
            raise BadInputError(f"The picture is under {SMALLEST_REFERENCE} pixels on one side.")
        return cls(path, name, picture.sha256, size, Metadata.of(picture), live_photo(picture))

    def luma(self) -> Grey:
        return np.ascontiguousarray(orient(opened(files.read(self.path)).stored_luma(), self.turn))

    def analysed(self) -> tuple[Grey, Noise]:
        """Its brightness, and its estimate of the pattern."""
        if self.meta.kind != "video":
            return (luma := self.luma()), pattern_in(luma)
        stack = pooling.whole(list(pooling.stacks(Clip(files.read(self.path)), _FRAMES)))
        luma = np.ascontiguousarray(orient(stack.luma, self.turn))
        return luma, _cleaned(np.ascontiguousarray(orient(stack.quick, self.turn)))


def commonest(names: Iterable[str | None]) -> str:
    counts = Counter(each for each in names if each)
    return max(counts, key=counts.__getitem__, default="")


def commonest_model(references: Iterable[Reference]) -> str:
    """The camera model that most of them name, if any does."""
    return commonest(each.meta.model for each in references)


class Spool:
    """The residuals of references of one size, in a nameless private file."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self.pixels = size[0] * size[1]
        self.references: list[Reference] = []
        self._small = 0, 0  # the shape of a view
        self._places: dict[Reference, tuple[int, int]] = {}
        self._lock = threading.Lock()
        self._file = tempfile.TemporaryFile(dir=private_folder("jobs"))  # noqa: SIM115

    def close(self) -> None:
        self._file.close()

    def add_all(self, references: Sequence[Reference]) -> Iterator[BadInputError | None]:
        """Add each, and yield why it could not be used, if so."""

        def tried(reference: Reference) -> BadInputError | None:
            try:
                self._add(reference)
            except BadInputError as error:
                return error
            return None

        for each, error in zip(references, in_parallel(tried, references, self.size), strict=True):
            self.references += [] if error else [each]
            yield error

    def _add(self, reference: Reference) -> None:
        """Analyse a photo. One that lies on its side is given a quarter turn, for a start."""
        reference.turn = 1 if reference.size == self.size else 6
        luma, pattern = reference.analysed()
        assert size_of(luma) == self.size
        if not pattern.any():
            raise BadInputError("The picture is blank.")
        small = View.of(luma).small
        calm = in_calm_parts(pattern, luma)
        self._small = len(small), small.shape[1]
        with self._lock:
            self._places[reference] = self._file.tell(), reference.turn
            for plane in (pattern, calm, small):
                self._file.write(plane.data)
            self._file.flush()

    def replace(self, reference: Reference, pattern: Noise) -> None:
        """Keep `pattern` as its residual under its present turn."""
        stored = np.ascontiguousarray(pattern.ravel()[:: self._direction(reference)])
        os.pwrite(self._file.fileno(), stored.data, self._places[reference][0])

    def calm_run(self, reference: Reference, start: int, stop: int) -> Noise:
        """A run of its residual's pixels as they lay when it was added, and 0 near edges."""
        return self._read(reference, self.pixels + start, stop - start)

    def pattern(self, reference: Reference) -> Noise:
        """Its residual under its present turn."""
        pixels = self._read(reference, 0, self.pixels)[:: self._direction(reference)]
        return np.ascontiguousarray(pixels).reshape(self.size[::-1])

    def view(self, reference: Reference, half_turned: bool = False) -> View:
        pixels = self._read(reference, 2 * self.pixels, self._small[0] * self._small[1])
        small = pixels[:: self._direction(reference) * (-1 if half_turned else 1)].copy()
        whole = Geometry.centred(self.size, 1, self.size)
        return View(small.view(np.uint8).reshape(self._small), whole)

    def _read(self, reference: Reference, start: int, count: int) -> Noise:
        data = os.pread(self._file.fileno(), count, self._places[reference][0] + start)
        return np.frombuffer(data, np.int8)

    def _direction(self, reference: Reference) -> int:
        return 1 if reference.turn == self._places[reference][1] else -1

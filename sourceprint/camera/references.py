"""Reading reference photos, one at a time, into residuals kept on disk."""

import os
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from sourceprint.camera import likeness, patterns, residual
from sourceprint.camera.calm import calm_blocks
from sourceprint.camera.evidence import BLOCK, block_sums
from sourceprint.camera.geometry import Size, size_of
from sourceprint.camera.metadata import Shot
from sourceprint.camera.residual import Noise, Plane
from sourceprint.errors import BadInputError
from sourceprint.home import private_folder
from sourceprint.images import Grey, Picture
from sourceprint.orientation import orient
from sourceprint.parallel import Item, Result, cores, in_order

FEWEST_REFERENCES = 5
SMALLEST_REFERENCE = 256  # pixels on the shorter side
_GAIN = 36  # brings a residual to the range of 8 bits
_PIXELS_AT_ONCE = 60_000_000  # across threads, at some 30 bytes each


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], size: Size
) -> Iterator[Result]:
    """`work` on each item in order, on as many cores as pictures of `size` leave memory for."""
    threads = max(min(cores(), _PIXELS_AT_ONCE // (size[0] * size[1])), 1)
    return in_order(work, items, threads)


def pattern_in(luma: Grey) -> Noise:
    """One photo's estimate of its sensor's pattern."""
    return residual.to_noise(patterns.without_repeats(residual.for_reference(luma)), _GAIN)


@dataclass(eq=False)
class Reference:
    """A photo offered for enrollment.

    Attributes:
        name: how reports call it.
        turn: the orientation that lays its stored pixels as the sensor's.
    """

    path: str
    name: str
    sha256: str
    size: Size
    shot: Shot
    turn: int = 1

    @classmethod
    def read(cls, path: str, name: str) -> Self:
        picture = Picture.read(path)
        if min(picture.stored_size) < SMALLEST_REFERENCE:
            raise BadInputError(f"The picture is under {SMALLEST_REFERENCE} pixels on one side.")
        return cls(path, name, picture.sha256, picture.stored_size, Shot.of(picture))

    def luma(self) -> Grey:
        return np.ascontiguousarray(orient(Picture.read(Path(self.path)).stored_luma(), self.turn))


def commonest_model(references: Iterable[Reference]) -> str:
    """The camera model that most of them name, if any does."""
    models = Counter(each.shot.model for each in references if each.shot.model)
    return max(models, key=models.__getitem__, default="")


class Spool:
    """The residuals of references of one size, in a nameless private file."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self.pixels = size[0] * size[1]
        self.references: list[Reference] = []
        self._details: dict[Reference, Plane] = {}
        self._places: dict[Reference, tuple[int, int]] = {}
        self._lock = threading.Lock()
        self._file = tempfile.TemporaryFile(dir=private_folder("jobs"))  # noqa: SIM115

    def close(self) -> None:
        self._file.close()

    def add(self, reference: Reference) -> None:
        """Analyse a photo. One that lies on its side is given a quarter turn, for a start."""
        reference.turn = 1 if reference.size == self.size else 6
        luma = reference.luma()
        assert size_of(luma) == self.size
        pattern = pattern_in(luma)
        if not pattern.any():
            raise BadInputError("The picture is blank.")
        self._details[reference] = likeness.whole(luma)
        calm = calm_blocks(luma, self.size, block_sums(pattern, pattern))
        kept = calm.repeat(BLOCK, axis=0).repeat(BLOCK, axis=1)[: self.size[1], : self.size[0]]
        with self._lock:
            self._places[reference] = self._file.tell(), reference.turn
            self._file.write(pattern.data)
            self._file.write((pattern * kept).data)
            self._file.flush()

    def calm_run(self, reference: Reference, start: int, stop: int) -> Noise:
        """A run of its residual's pixels as they lay when it was added, and 0 near edges."""
        return self._read(reference, self.pixels + start, stop - start)

    def pattern(self, reference: Reference) -> Noise:
        """Its residual under its present turn."""
        pixels = self._read(reference, 0, self.pixels)[:: self._direction(reference)]
        return np.ascontiguousarray(pixels).reshape(self.size[::-1])

    def details(self, reference: Reference) -> Plane:
        return self._details[reference][:: self._direction(reference)]

    def _read(self, reference: Reference, start: int, count: int) -> Noise:
        data = os.pread(self._file.fileno(), count, self._places[reference][0] + start)
        return np.frombuffer(data, np.int8)

    def _direction(self, reference: Reference) -> int:
        return 1 if reference.turn == self._places[reference][1] else -1

"""A folder's codes, cut up and divided for training."""

from dataclasses import dataclass

import numpy as np

from sourceprint.core.progress import Progress, silent
from sourceprint.printer import confounds, splitting
from sourceprint.printer.details import Architecture, Recipe, Sampling
from sourceprint.printer.fitting import Blocks
from sourceprint.printer.preparation import MIN_SIDE, PreparedCode, cut, resized, working_side
from sourceprint.printer.profiles import Labels
from sourceprint.printer.rescans import CAPTURES, captured, rescanned
from sourceprint.printer.scans import Scans
from sourceprint.printer.splitting import TEST, TRAINING
from sourceprint.printer.texture import Vector

_PAPER_SIZE = 256
_REPORTED = 200  # codes between reports of progress
_RESCANS = (50, 600)  # one for each training code, within this range
_CAPTURED, _EACH = 400, (12, 48)  # codes that get each capture: in all, and of a printer


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every code, with its printer's number, its sheet's, and the part that it is in.

    Attributes:
        rescans: changed copies of training codes, each with its original's place.
        captures: likewise for each larger change, of codes from every part. A printer that is
            `alone` gets none, since a reprint is itself a rescan.
    """

    cuts: list[PreparedCode]
    labels: Labels
    sheets: Labels
    parts: Labels
    rescans: list[tuple[int, PreparedCode]]
    captures: dict[str, list[tuple[int, PreparedCode]]]
    sampling: Sampling
    alone: bool

    @classmethod
    def of(
        cls,
        scans: Scans,
        architecture: Architecture,
        recipe: Recipe,
        seed: int,
        progress: Progress = silent,
        *,
        alone: bool = False,
    ) -> Dataset:
        paper = recipe == "paper"
        sampling = Sampling(size=_PAPER_SIZE) if paper else confounds.sampling(scans)
        pixels = [
            resized(s.pixels, max(MIN_SIDE, working_side(len(s.pixels), s.pixel_dpi, sampling)))
            for s in scans.samples
        ]
        labels = np.array([scans.printers.index(sample.printer) for sample in scans.samples])
        sheets = splitting.sheets(scans.samples)
        parts = splitting.split(labels, sheets, seed=seed, by_code=paper)
        random = np.random.default_rng(seed)
        training = random.permutation(np.flatnonzero(parts == TRAINING))
        originals = np.resize(training, np.clip(len(training), *_RESCANS)).tolist()
        rescans = [
            (place, cut(rescanned(pixels[place], number, random), architecture))
            for number, place in enumerate(originals)
        ]
        cuts: list[PreparedCode] = []
        for start in range(0, len(pixels), _REPORTED):
            cuts += [cut(each, architecture) for each in pixels[start : start + _REPORTED]]
            progress("Measuring codes", len(cuts), len(pixels))
        captures = {
            name: [
                (place, cut(captured(pixels[place], name, random), architecture))
                for place in _some_of_each(labels, random)
            ]
            for name in (() if paper or alone else CAPTURES)
        }
        return cls(cuts, labels, sheets, parts, rescans, captures, sampling, alone)

    def cuts_of(self, part: int) -> list[PreparedCode]:
        return [self.cuts[place] for place in np.flatnonzero(self.parts == part)]

    def blocks(self, part: int, *, rescans: bool = False) -> Blocks:
        chosen = [(int(place), self.cuts[place]) for place in np.flatnonzero(self.parts == part)]
        if rescans:
            copies = [
                e for each in self.captures.values() for e in each if self.parts[e[0]] == part
            ]
            chosen += self.rescans + copies[:: -(-len(copies) // len(chosen)) or 1]
        places, cuts = zip(*chosen, strict=True)
        return Blocks.of(cuts, self.labels[list(places)].tolist())

    @property
    def shifts(self) -> Vector:
        """How each rescan's texture differs from its original's."""
        real = (each for each in self.rescans if not (self.alone and self.labels[each[0]]))
        return np.array([copy.texture - self.cuts[place].texture for place, copy in real])

    @property
    def same_sheet(self) -> bool:
        tested = self.parts == TEST
        return bool(np.isin(self.sheets[tested], self.sheets[~tested]).any())


def _some_of_each(labels: Labels, random: np.random.Generator) -> list[int]:
    count = np.clip(_CAPTURED // (labels.max() + 1), *_EACH)
    owners = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return [int(place) for own in owners for place in random.permutation(own)[:count]]

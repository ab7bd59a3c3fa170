"""Dividing each printer's codes 3:1:1 between training, validation and test."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sourceprint.printer.profiles import Labels
from sourceprint.printer.scans import Sample

TRAINING, VALIDATION, TEST = range(3)
ENOUGH_SHEETS = 3
_ENOUGH_DESIGNS = 5
_LEAST_TRAINING_CODES = 3


def sheets(samples: Sequence[Sample]) -> Labels:
    """A number for each code's sheet.

    Pictures of a single code with one payload may be repeated captures of one print, so they count
    as one sheet, unless that leaves a printer too few to split.
    """
    counts = Counter(sample.sheet for sample in samples)
    merged = [
        (s.printer, "design", s.payload)
        if s.payload and counts[s.sheet] == 1
        else (s.printer, "sheet", s.sheet)
        for s in samples
    ]
    variety = Counter(printer for printer, _, _ in set(merged))
    keys = [
        key
        if variety[sample.printer] >= _ENOUGH_DESIGNS
        else (sample.printer, "sheet", sample.sheet)
        for key, sample in zip(merged, samples, strict=True)
    ]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys])


def split(labels: Labels, sheet_of: Labels, *, seed: int, by_code: bool = False) -> Labels:
    """The part that each code goes to. Sheets stay whole where a printer has enough of them."""
    random = np.random.default_rng(seed)
    parts = np.zeros(len(labels), np.int64)
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        whole = not by_code and len(set(sheet_of[own])) >= ENOUGH_SHEETS
        if whole:
            parts[own] = _deal(sheet_of[own], random)
        if not whole or (parts[own] == TRAINING).sum() < _LEAST_TRAINING_CODES:
            parts[own] = _deal(own, random)
    return parts


def _deal(groups: Labels, random: np.random.Generator) -> Labels:
    """A fifth of the groups each to validation and test. The largest always trains."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = random.permutation(len(sizes))
    order = np.delete(order, sizes[order].argmax())
    fifth = max(1, round(len(sizes) / 5))
    parts = np.full(len(sizes), TRAINING)
    parts[order[:fifth]], parts[order[fifth : 2 * fifth]] = VALIDATION, TEST
    return np.asarray(parts[group_of])

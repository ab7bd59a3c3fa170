"""Counting how a model did on its test codes, and saying so."""

from collections.abc import Iterator

import numpy as np

from sourceprint.core.calibration import Calibration, Rate, Trial
from sourceprint.printer.decision import Assessment
from sourceprint.printer.details import Details, Printer
from sourceprint.printer.model import quoted
from sourceprint.printer.scans import Scans
from sourceprint.printer.splitting import ENOUGH_SHEETS

_WEAK = 0.8


class Results:
    """The assessments of the samples at the places `tested`."""

    def __init__(self, scans: Scans, tested: list[int], assessments: list[Assessment]) -> None:
        self._scans = scans
        self._truths = [scans.printers.index(scans.samples[index].printer) for index in tested]
        self._assessments = assessments
        count = len(scans.printers)
        self.confusion = np.zeros((count, count + 1), np.int64)
        self.block_confusion = np.zeros((count, count), np.int64)
        for truth, each in zip(self._truths, assessments, strict=True):
            self.confusion[truth, count if each.printer is None else each.printer] += 1
            self.block_confusion[truth] += np.bincount(each.votes.argmax(1), minlength=count)

    def accuracy(self) -> Rate:
        return Rate.of(int(self.confusion.trace()), len(self._truths))

    def block_accuracy(self) -> Rate:
        blocks = self.block_confusion
        return Rate.of(int(blocks.trace()), int(blocks.sum()), len(self._truths))

    def printers(self) -> tuple[Printer, ...]:
        return tuple(map(self._printer, range(len(self.confusion))))

    def calibration(self) -> Calibration:
        """Every test code as a claim of every printer."""
        scores = [each.scores for each in self._assessments]
        return Calibration.of(
            Trial(
                photo=f"code {number}",
                kind="genuine" if truth == claimed else "other",
                condition=name,
                score=scores[number][claimed],
            )
            for claimed, name in enumerate(self._scans.printers)
            for number, truth in enumerate(self._truths)
        )

    def _printer(self, index: int) -> Printer:
        name = self._scans.printers[index]
        samples = self._scans.of(name)
        codes, blocks = self.confusion[index].tolist(), self.block_confusion[index].tolist()
        return Printer(
            name=name,
            sheets=len({sample.sheet for sample in samples}),
            codes=len(samples),
            dpi=tuple(sorted({sample.dpi for sample in samples if sample.dpi})),
            scanners=tuple(sorted({sample.scanner for sample in samples if sample.scanner})),
            accuracy=Rate.of(codes[index], sum(codes)),
            block_accuracy=Rate.of(blocks[index], sum(blocks), sum(codes)),
        )


def told_apart(details: Details, printer: str) -> list[str]:
    """The other units of `printer`'s model, if tests on new sheets never confused it with them."""
    group = {name for each in details.twins if printer in each for name in each} | {printer}
    places = [details.names.index(name) for name in group]
    among = np.array(details.confusion)[np.ix_(places, places)]
    accurate = all(details.printers[place].accuracy.value >= _WEAK for place in places)
    if details.same_sheet or among.sum() > among.trace() or not accurate:
        return []
    return sorted(group - {printer})


def confusable(details: Details, named: str, claimed: str) -> bool:
    """Whether the two are units of one model that tests did not reliably tell apart."""
    twins = any(named in group and claimed in group for group in details.twins)
    return twins and claimed not in told_apart(details, named)


def remarks(details: Details) -> Iterator[str]:
    """The test results in plain sentences, with what to do about weak ones."""
    rate, confusion = details.accuracy, np.array(details.confusion)
    unnamed = confusion[:, -1].sum()
    yield (
        f"Of {rate.trials} {'same-sheet ' if details.same_sheet else ''}test codes, {rate.count} "
        f"were named rightly ({rate.value:.1%}, 95% interval {rate.low:.1%} to {rate.high:.1%}), "
        f"{rate.trials - rate.count - unnamed} wrongly and {unnamed} not at all; "
        f"{details.block_accuracy.value:.1%} of their blocks voted rightly."
    )
    if details.same_sheet:
        yield (
            "These are same-sheet rates: test codes shared sheets with training codes, so a new "
            f"sheet may do worse. Scan at least {ENOUGH_SHEETS} sheets from each printer."
        )
    if weak := [each.name for each in details.printers if each.accuracy.value < _WEAK]:
        yield (
            f"Under {_WEAK:.0%} of the test codes of {quoted(weak)} were named rightly: check that "
            "each folder holds one printer's scans, then add sheets or scan at 600 dpi."
        )
    for group in details.twins:
        outcome = "were" if told_apart(details, group[0]) else "were not reliably"
        yield f"The units {quoted(list(group))} of one model {outcome} told apart on new sheets."

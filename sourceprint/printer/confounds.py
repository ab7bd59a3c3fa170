"""Differences between the printers' scans that the network would take for the printers' own."""

import math
from collections.abc import Callable, Iterator
from statistics import median

from sourceprint.printer.details import Sampling
from sourceprint.printer.scans import Sample, Scans

_SAME_DPI = 0.08
_SAME_SIZE = 1.25
_LARGEST_SIDE = 600  # pixels, for codes whose resolution is not stated


def same_resolution(first: float, second: float) -> bool:
    """A PDF's resolution is worked out from its page size, so it is never exact."""
    return math.isclose(first, second, rel_tol=_SAME_DPI)


def sampling(scans: Scans) -> Sampling:
    """One scale for all: the scanner's own pixels, at the coarsest printer's resolution."""
    stated = [[s.pixel_dpi for s in scans.of(name) if s.pixel_dpi] for name in scans.printers]
    if 2 * sum(map(len, stated)) < len(scans.samples):
        side = median(len(sample.pixels) for sample in scans.samples)
        return Sampling(scale=1 / math.ceil(side / _LARGEST_SIDE))
    dpi = round(min(median(each) for each in stated if each))
    usual = median(sample.dpi for sample in scans.samples if sample.dpi)
    return Sampling(dpi=dpi, scale=dpi / usual)


def remarks(scans: Scans) -> Iterator[str]:
    """A warning for each thing other than the printer that differs by printer."""
    resolutions = _by_printer(scans, lambda s: f"{round(s.dpi, -1)} dpi" if s.dpi else "not stated")
    if resolutions:
        yield _warning("resolution", resolutions, "Scan every sheet at one resolution.")
    if scanners := _by_printer(scans, lambda sample: sample.scanner or "not stated"):
        yield _warning("scanner", scanners, "Scan every sheet on one scanner.")
    sides = {name: median(len(s.pixels) for s in scans.of(name)) for name in scans.printers}
    if not resolutions and max(sides.values()) > _SAME_SIZE * min(sides.values()):
        listed = "; ".join(f"“{name}”: {side:.0f} pixels" for name, side in sides.items())
        advice = "Print the same sheets on every printer, and scan them at one resolution."
        yield _warning("size or resolution of the codes", listed, advice)
    payloads = [{s.payload for s in scans.of(name) if s.payload} for name in scans.printers]
    if any(len(each) == 1 for each in payloads) and len(set().union(*payloads)) > 1:
        listed = "some have printed only one design"
        yield _warning("artwork", listed, "Print the same sheets on every printer.")


def _by_printer(scans: Scans, describe: Callable[[Sample], str]) -> str | None:
    """Each printer's values in words, unless all have the same."""
    values = {name: sorted(set(map(describe, scans.of(name)))) for name in scans.printers}
    if len({tuple(each) for each in values.values()}) == 1:
        return None
    return "; ".join(f"“{name}”: {', '.join(each)}" for name, each in values.items())


def _warning(subject: str, listed: str, advice: str) -> str:
    return (
        f"The {subject} differs by printer ({listed}), so the model may have learned that in "
        f"place of the printer, and its rates may flatter it. {advice}"
    )

"""The promises about speed, each judged on the rows of one run."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from . import jobs
from .jobs import COMMAND, DASHBOARD, FLOOR, LIBRARY, PEER, TORCHSERVE, Job
from .measuring import Measure

Row = tuple[Job, str]
Results = Mapping[Row, Measure | None]  # None: it failed, or gave a wrong answer

_FLAT = 1.25  # times the memory


class Target(NamedTuple):
    """`figure` takes the measure of each row. Without one, the right answer is enough."""

    promise: str
    rows: tuple[Row, ...]
    figure: Callable[..., float] | None = None
    least: float = 0
    most: float = float("inf")


def _faster(what: str, job: Job, interface: str, least: float, files: int = 1) -> Target:
    rows = ((job, interface), (job.like or job, PEER))
    promise = f"{what}: times the peer’s speed"
    return Target(promise, rows, lambda ours, peer: files * peer.seconds / ours.seconds, least)


def _within(what: str, job: Job, interface: str, most: float) -> Target:
    return Target(f"{what}: seconds", ((job, interface),), lambda ours: ours.seconds, most=most)


def _longer(promise: str, row: Row, unit: Row, most: float) -> Target:
    return Target(promise, (row, unit), lambda a, b: a.seconds / b.seconds, most=most)


def _tenfold(what: str, many: Job, few: Job, interface: str) -> Iterator[Target]:
    rows = (many, interface), (few, interface)
    yield _longer(f"Ten times the {what}: times the time", *rows, 11)
    promise = f"Ten times the {what}: times the memory"
    yield Target(promise, rows, lambda a, b: a.megabytes / b.megabytes, most=_FLAT)


_ONE = jobs.CHECK, LIBRARY
TARGETS = (
    _faster("A genuine original in the library", jobs.CHECK, LIBRARY, 60),
    _faster("Per file in a batch", jobs.BATCH_100, LIBRARY, 200, files=100),
    _faster("One check through TorchServe", jobs.CHECK, TORCHSERVE, 80),
    _faster("Another make’s original, to `mismatch`", jobs.BORROWED, LIBRARY, 20),
    _faster("Enroll, calibration included", jobs.ENROLL, LIBRARY, 5),
    _longer(f"Identify among {jobs.CROWD}: single checks", (jobs.IDENTIFY, LIBRARY), _ONE, 10),
    _faster("A search that finds nothing", jobs.VAIN, LIBRARY, 3),
    _faster("A crop that is found", jobs.SEARCH, LIBRARY, 15),
    _longer("A HEIC original: times its decoding", (jobs.HEIC, LIBRARY), (jobs.HEIC, FLOOR), 1.3),
    _within("One photo from a cold command", jobs.CHECK, COMMAND, 0.5),
    _within("`--help`", jobs.HELP, COMMAND, 0.3),
    Target("The fingerprint’s commands import no torch", ((jobs.NO_TORCH, COMMAND),)),
    _within("Upload to verdict on screen", jobs.CHECK, DASHBOARD, 2),
    Target("The slider makes no request", ((jobs.SLIDER, DASHBOARD),)),
    *_tenfold("files", jobs.BATCH_100, jobs.BATCH_10, COMMAND),
    *_tenfold("references", jobs.ENROLL_100, jobs.ENROLL_10, LIBRARY),
    *_tenfold("pages, extract", jobs.EXTRACT_100, jobs.EXTRACT_10, LIBRARY),
    *_tenfold("pages, printer", jobs.PRINTER_100, jobs.PRINTER_10, LIBRARY),
    Target("One 12 MP check: MB", ((jobs.CHECK, COMMAND),), lambda ours: ours.megabytes, most=1000),
)


def rounded(figure: float) -> str:
    return f"{figure:.3g}" if figure < 100 else f"{figure:,.0f}"


def judge(target: Target, results: Results) -> tuple[str, str, str]:
    """The limit, the figure and the verdict."""
    limit = f"≥ {target.least:g}" if target.least else f"≤ {target.most:g}" if target.figure else ""
    if any(row not in results for row in target.rows):
        return limit, "", "not run"
    measures = [results[row] for row in target.rows]
    if not all(measures):
        return limit, "a row failed", "MISSED"
    if not target.figure:
        return "", "", "met"
    figure = target.figure(*measures)
    return limit, rounded(figure), "met" if target.least <= figure <= target.most else "MISSED"

"""What the printer benchmarks share: training on chosen files, counting, and parallel runs."""

import multiprocessing
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Annotated

import cv2
import torch
import typer

from sourceprint.media import files
from sourceprint.printer.identification import identify
from sourceprint.printer.model import PrinterSet
from sourceprint.printer.training import train

Folder = Annotated[Path, typer.Argument(help="A folder of scans for each printer.")]
Jobs = Annotated[int, typer.Option(min=1, help="Processes to run at once, one thread each.")]
Steps = Annotated[int | None, typer.Option(help="Batches of the default recipe.")]
Labelled = list[tuple[str, Path]]


def labelled(folder: Path) -> Labelled:
    """Each scan under `folder`, with its printer."""
    return [
        (printer.name, Path(found.path).resolve())
        for printer in sorted(folder.iterdir())
        if printer.is_dir()
        for found in files.find([printer])
        if not found.left_out
    ]


def train_on(scans: Labelled, seed: int = 0, steps: int | None = None) -> PrinterSet:
    """What `sourceprint printer train` makes of a folder that holds only `scans`."""
    with tempfile.TemporaryDirectory() as folder:
        for number, (printer, path) in enumerate(scans):
            Path(folder, printer).mkdir(exist_ok=True)
            Path(folder, printer, f"{number:05}").symlink_to(path)
        return train("benchmark", Path(folder), seed=seed, steps=steps)


def count(model: PrinterSet, probes: Iterable[tuple[str, bytes]]) -> Counter[str]:
    """Outcomes for the codes of `probes`. A file with no code found counts as one unnamed code.

    Each code meets the worst false claim, its likeliest wrong printer, and its true one if known.
    """
    counts: Counter[str] = Counter()
    for printer, data in probes:
        claimed = printer if printer in model.details.names else None
        codes = identify(model, data, claimed=claimed).codes
        if not codes:
            counts.update(["codes", "unnamed"])
        for code in codes:
            named = "right" if code.printer == printer else "wrong" if code.printer else "unnamed"
            counts.update(["codes", named, code.verdict or "unclaimed"])
            best = code.likeliest
            counts["false match"] += bool(
                best and best.printer != printer and best.verdict == "match"
            )
    return counts


def shares(counts: Counter[str], *outcomes: str) -> str:
    total = counts["codes"]
    return ", ".join(f"{o} {counts[o]}/{total} ({counts[o] / total:.1%})" for o in outcomes)


def in_parallel[Task, Result](
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Iterator[Result]:
    if jobs == 1:
        yield from map(work, tasks)
        return
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _one_thread) as pool:
        yield from pool.map(work, tasks)


def _one_thread() -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)

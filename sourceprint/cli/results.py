"""Putting a question to every file of a command, and printing what comes of each."""

import json
import logging
import os
import signal
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sourceprint.core.errors import BadInputError
from sourceprint.terminal import process
from sourceprint.terminal.console import say, warn

if TYPE_CHECKING:
    from sourceprint.core.records import Record
    from sourceprint.screening.batch import Batch

Describe = Callable[[Any], Iterable[str]]
Answers = Generator[tuple[str, Any]]

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a file, one a line.")]
Resume = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Keep results in this file, and go on from those it holds."),
]
GpsAndSerial = Annotated[
    bool, typer.Option("--gps-and-serial", help="Include each file's position and serial numbers.")
]
Together = Annotated[
    bool, typer.Option("--together", help="Pool the photos' evidence into one answer for the set.")
]
Region = Annotated[
    str | None,
    typer.Option(
        metavar="X,Y,WIDTH,HEIGHT", help="Check only these pixels, as a viewer shows them."
    ),
]
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Send the photos and fingerprints to this Dask scheduler to check."
    ),
]


@contextmanager
def running(batch: Batch) -> Iterator[Answers]:
    """Each file's path and answer, with progress between them."""
    if batch.address is not None:
        # Dask logs tracebacks for faults that are overcome, or that end in a sentence of ours.
        logging.disable()
        warnings.filterwarnings("ignore", module=r"(dask|distributed)\b")
    # An ordinary exit would wait for the checks under way, and a search takes many seconds.
    try:
        with batch, closing(_answers(batch)) as answers:
            if batch.cluster and not batch.cluster.encrypted:
                warn("This cluster does not use TLS: photos and fingerprints travel unencrypted.")
            yield answers
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        with suppress(BrokenPipeError, KeyboardInterrupt):
            advice = ": run the same command to go on" if batch.resume else ""
            advice = advice or ": only --resume keeps results" * bool(batch.tally.comparisons)
            warn(f"Interrupted at file {batch.done + 1:,}{advice}.")
        os._exit(128 + signal.SIGINT)
    if batch.tally.comparisons and (batch.done > 1 or batch.resume):
        warn(batch.summary)
        warn(batch.tally.statement)


def _answers(batch: Batch) -> Answers:
    from sourceprint.screening.meter import Meter

    meter = Meter(batch.count_files())
    try:
        meter.show(0)
        for found, answer, _ in batch:
            meter.hide()
            if answer is None:
                warn(f"Left out {found.path}: {found.left_out}.")
            else:
                yield found.path, answer
            meter.show(batch.done, batch.recalled)
    finally:
        meter.hide()


def show_all(batch: Batch, describe: Describe, *, as_json: bool, saves: bool = False) -> None:
    """It stops when nobody reads on, unless the work also `saves` files."""
    with running(batch) as answers:
        for path, answer in answers:
            show(path, answer, describe, as_json=as_json)
            if not saves:
                process.stop_if_unread()
    if not batch.done:
        raise BadInputError("There is no picture in the given folders.")
    if batch.failed:
        raise typer.Exit(1)


def show(
    file: str, result: Record, describe: Describe, *, as_json: bool, **more_files: str
) -> None:
    from sourceprint.core.findings import Failure

    if as_json:
        print(
            json.dumps({"file": file, **more_files, **result.model_dump(mode="json")}), flush=True
        )
    elif isinstance(result, Failure):
        warn(f"{file}: {result}")
    else:
        say(" and ".join([file, *more_files.values()]))
        for line in describe(result):
            say(f"  {line}")

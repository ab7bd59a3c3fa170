"""The last step of every training script, and the options that govern it."""

from collections.abc import Callable
from typing import Annotated

import typer

from sourceprint.service.jobs.folder import JobFolder
from sourceprint.store import Publication, Store
from sourceprint.terminal import progress_bars
from sourceprint.terminal.console import announce, say

Note = Annotated[str, typer.Option(help="Who supplied the files. Reports quote it.")]
Simulated = Annotated[
    bool, typer.Option("--simulated", help="Label the model as made from simulated pictures.")
]
Activate = Annotated[
    bool,
    typer.Option("--activate", help="Replace the active version even if the new one is worse."),
]


def publish(train: Callable[..., Publication]) -> None:
    """Run one of the API's training calls, and say what it published."""
    job = JobFolder.current()
    with progress_bars.shown() as progress:
        outcome = train(store=Store(who=job.read().who if job else None), progress=progress)
    if job:
        job.add_outcome(outcome)
    for remark in outcome.remarks:
        say(remark)
    announce(outcome)

"""The last step of every training script, and the options that govern it."""

from typing import Annotated

import typer

from sourceprint.cli.common import say
from sourceprint.cli.models import announce
from sourceprint.jobs.folder import JobFolder
from sourceprint.models import Model
from sourceprint.store import Store

Note = Annotated[str, typer.Option(help="Who supplied the files. Reports quote it.")]
Simulated = Annotated[
    bool, typer.Option("--simulated", help="Label the model as made from simulated pictures.")
]
Activate = Annotated[
    bool,
    typer.Option("--activate", help="Replace the active version even if the new one is worse."),
]


def publish(model: Model, *, activate: bool) -> None:
    """Publish `model` as a new version. One that its predecessor objects to waits, unless asked."""
    job = JobFolder.current()
    outcome = Store(who=job.read().who if job else None).offer(model, force=activate)
    if job:
        job.add_outcome(outcome)
    for remark in model.card.remarks:
        say(remark)
    announce(outcome)

"""The last step of every training script, and the options that govern it."""

from typing import Annotated

import typer

from sourceprint.cli.common import say
from sourceprint.errors import DamagedArchiveError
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
    store = Store()
    entry = store.index().entry(model.card.name, model.card.method)
    objection = None
    if entry.active:
        say(f"“{entry.name}” already exists (version {entry.active}): this adds a version.")
        try:
            objection = None if activate else store.load(entry).objection_to(model)
        except DamagedArchiveError as error:
            say(str(error))
    card = store.publish(model.card, model.arrays, activate=objection is None)
    for remark in card.remarks:
        say(remark)
    if objection:
        say(f"Published “{card.name}” version {card.version}; version {entry.active} stays active.")
        say(f"{objection} To use it all the same, run `sourceprint models activate`.")
    else:
        say(f"Published “{card.name}” version {card.version}, now active.")

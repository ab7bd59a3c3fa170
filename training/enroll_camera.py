"""`sourceprint camera enroll`: learn a camera from its photos, and publish it."""

from typing import Annotated, Literal

import typer

from sourceprint import progress
from sourceprint.camera.enrollment import enroll
from sourceprint.camera.model import enrolled
from sourceprint.cli.common import Paths, new_app, run, warn
from sourceprint.store import Store, checked_name

from .publishing import Activate, Note, Simulated, publish

app = new_app()


@app.command()
def main(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call the camera.")],
    paths: Paths,
    method: Annotated[Literal["fingerprint"], typer.Option(help="How to learn.")] = "fingerprint",
    others: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Photos from other cameras, to measure false matches."),
    ] = None,
    note: Note = "",
    simulated: Simulated = False,
    activate: Activate = False,
) -> None:
    """Learn a camera's fingerprint from five or more of its photos, and publish it."""
    name = checked_name(name)
    known = enrolled(Store(), on_damage=lambda error: warn(str(error)))
    with progress.shown() as shown:
        camera = enroll(
            name,
            paths,
            others=others or (),
            neighbours=[each for each in known if each.card.name != name],
            note=note,
            simulated=simulated,
            progress=shown,
        )
    publish(camera, activate=activate)


if __name__ == "__main__":
    run(app, "sourceprint camera enroll")

"""`sourceprint camera enroll`: learn a camera from its photos, and publish it."""

from functools import partial
from typing import Annotated

import typer

from sourceprint import enroll
from sourceprint.terminal import network_options
from sourceprint.terminal.console import Paths, new_app, run

from .publishing import Activate, Note, Simulated, publish

app = new_app()


@app.command()
def main(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call the camera.")],
    paths: Paths,
    method: network_options.CameraMethod = "fingerprint",
    others: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Photos from other cameras. VGG16 needs them."),
    ] = None,
    patches: Annotated[int | None, typer.Option(help="VGG16: 1, 9 or 25. [default: 9]")] = None,
    paper: network_options.Paper = False,
    fine_tune: network_options.FineTune = False,
    open_set: network_options.OpenSet = False,
    epochs: network_options.Epochs = None,
    weights: network_options.Weights = None,
    note: Note = "",
    simulated: Simulated = False,
    activate: Activate = False,
) -> None:
    """Learn a camera from its photos or clips, and publish it. Bring five photos or more."""
    network_options.refuse_unless_vgg16(method, patches, paper, fine_tune, open_set, epochs)
    learn = partial(enroll, name, paths, method=method, others=others or (), note=note)
    if method == "vgg16":
        from sourceprint.camera.vgg16.details import Recipe

        recipe = Recipe.of(patches, epochs, paper=paper, fine_tune=fine_tune, open_set=open_set)
        learn = partial(learn, recipe=recipe, weights_in=weights)
    publish(partial(learn, simulated=simulated, activate=activate))


if __name__ == "__main__":
    run(app, "sourceprint camera enroll")

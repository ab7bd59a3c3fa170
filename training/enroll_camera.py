"""`sourceprint camera enroll`: learn a camera from its photos, and publish it."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from sourceprint import files, progress
from sourceprint.camera.enrollment import enroll
from sourceprint.camera.model import enrolled
from sourceprint.cli import vgg
from sourceprint.cli.common import Paths, new_app, run, warn
from sourceprint.errors import BadInputError
from sourceprint.models import Model
from sourceprint.store import Store

from .publishing import Activate, Note, Simulated, publish

app = new_app()


@app.command()
def main(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call the camera.")],
    paths: Paths,
    method: vgg.CameraMethod = "fingerprint",
    others: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Photos from other cameras. VGG16 needs them."),
    ] = None,
    patches: Annotated[int | None, typer.Option(help="VGG16: 1, 9 or 25. [default: 9]")] = None,
    paper: vgg.Paper = False,
    fine_tune: vgg.FineTune = False,
    open_set: vgg.OpenSet = False,
    epochs: vgg.Epochs = None,
    weights: vgg.Weights = None,
    note: Note = "",
    simulated: Simulated = False,
    activate: Activate = False,
) -> None:
    """Learn a camera from its photos, and publish it. The fingerprint needs five or more."""
    name = Store().spelled(name)
    if piped := next(filter(files.is_piped, [*paths, *(others or ())]), None):
        raise BadInputError(f"{piped} is a pipe, and references are read twice: save it as a file.")
    vgg.refuse_unless_vgg16(method, patches, paper, fine_tune, open_set, epochs)
    learn: Callable[..., Model]
    if method == "vgg16":
        from sourceprint.vgg import enrollment
        from sourceprint.vgg.details import Recipe

        recipe = Recipe.of(patches, epochs, paper=paper, fine_tune=fine_tune, open_set=open_set)
        learn = partial(enrollment.enroll, recipe=recipe, weights_in=weights)
    else:
        known = enrolled(Store(), on_damage=lambda error: warn(str(error)))
        learn = partial(enroll, neighbours=[each for each in known if each.card.name != name])
    with progress.shown() as shown:
        camera = learn(
            name, paths, others=others or (), note=note, simulated=simulated, progress=shown
        )
    publish(camera, activate=activate)


if __name__ == "__main__":
    run(app, "sourceprint camera enroll")

"""The VGG16 method's options, which enrollment and evaluation share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sourceprint.core.errors import BadInputError

WEIGHTS_VARIABLE = "SOURCEPRINT_WEIGHTS"

CameraMethod = Annotated[Literal["fingerprint", "vgg16"], typer.Option(help="How to learn.")]
Paper = Annotated[bool, typer.Option("--paper", help="VGG16: train exactly as published.")]
FineTune = Annotated[
    bool, typer.Option("--fine-tune", help="VGG16: train the backbone too. Slow without a GPU.")
]
OpenSet = Annotated[
    bool,
    typer.Option("--open-set", help="VGG16: an output for each camera, on the central patch."),
]
Epochs = Annotated[int | None, typer.Option(min=1, max=1000, help="VGG16. [default: 50]")]
Weights = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        envvar=WEIGHTS_VARIABLE,
        help="VGG16: a folder with its weights, in place of the download.",
    ),
]


def refuse_unless_vgg16(method: str, *options: object) -> None:
    if method != "vgg16" and any(options):
        raise BadInputError(
            "--patches, --paper, --fine-tune, --open-set and --epochs need --method vgg16."
        )

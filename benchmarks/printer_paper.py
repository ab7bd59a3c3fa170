"""The PSINet paper's experiments: codes resized to 256 pixels, and split 3:1:1 by code.

python -m benchmarks.printer_paper compare FOLDER
python -m benchmarks.printer_paper ablation FOLDER
"""

import time
from functools import partial
from itertools import product
from typing import Annotated

import numpy as np
import torch
import typer
from torch import nn

from benchmarks import printer_baselines as baselines
from benchmarks.printer_trials import Folder, Jobs, Steps, in_parallel
from sourceprint.core.models import Arrays
from sourceprint.core.networks import device
from sourceprint.core.progress import silent
from sourceprint.printer import fitting, scans
from sourceprint.printer.dataset import Dataset
from sourceprint.printer.details import Architecture, Epoch
from sourceprint.printer.network import PSINet
from sourceprint.printer.splitting import TEST, TRAINING, VALIDATION
from sourceprint.printer.training import usual_steps
from sourceprint.terminal.console import new_app

app = new_app(__doc__)
_BASELINES = {"LeNet": baselines.lenet, "AlexNet": baselines.alexnet, "Tsai-style": baselines.tsai}
_PSINETS = {
    "PSINet": Architecture(),
    "PSINet-stride-1": Architecture(stride=1),
    "PSINet-magnified": Architecture(magnify=True),
    "PSINet-default": Architecture(magnify=True),
}


@app.command()
def compare(
    folder: Folder,
    network: Annotated[
        list[str] | None,
        typer.Option(help=f"Only these, of: {', '.join([*_BASELINES, *_PSINETS])}."),
    ] = None,
    epochs: int = fitting.PAPER_EPOCHS,
    steps: Steps = None,
    jobs: Jobs = 1,
) -> None:
    """PSINet beside LeNet, AlexNet and a Tsai-style network."""
    found = scans.read(folder)
    plain, magnified = (
        Dataset.of(found, Architecture(magnify=m), "paper", 0) for m in (False, True)
    )
    names = network or [*_BASELINES, *_PSINETS]
    tasks = [(n, magnified if n in _PSINETS and _PSINETS[n].magnify else plain) for n in names]
    steps = steps or usual_steps(len(found.printers))
    trained = list(in_parallel(partial(_trained, epochs, steps), tasks, jobs))
    print(f"Printers: {', '.join(found.printers)}. Timed in eager PyTorch on {device()}.")
    print(f"Mean brightness alone: {_by_brightness(plain):.1%} of codes.")
    for (name, data), (state, history) in zip(tasks, trained, strict=True):
        model = _network(name, len(found.printers)).to(device())
        model.load_state_dict({key: torch.tensor(value) for key, value in state.items()})
        test = data.blocks(TEST)
        each = [
            fitting.accuracy(model, fitting.Blocks(test.inputs[own], test.labels[own]))
            for own in (test.labels == label for label in range(len(found.printers)))
        ]
        fitting.accuracy(model, test)  # warms the kernels up
        start = time.perf_counter()
        right = fitting.accuracy(model, test)
        seconds = time.perf_counter() - start
        size = sum(weights.nbytes for weights in model.parameters()) / 1e6
        print(f"{name}: {right:.2%} of {len(test.labels)} blocks, {seconds:.3f} s, {size:.2f} MB")
        print(f"  by printer: {', '.join(f'{share:.1%}' for share in each)}")
        print(f"  validation: {' '.join(f'{e.validation_accuracy:.1%}' for e in history)}")


def _network(name: str, printers: int) -> nn.Module:
    return PSINet(printers, _PSINETS[name]) if name in _PSINETS else _BASELINES[name](printers)


def _trained(epochs: int, steps: int, task: tuple[str, Dataset]) -> tuple[Arrays, list[Epoch]]:
    name, data = task
    torch.manual_seed(0)
    network = _network(name, int(data.labels.max()) + 1)
    history = _fit(network, data, epochs, steps if name.endswith("default") else None)
    return {key: value.cpu().numpy() for key, value in network.state_dict().items()}, history


def _fit(network: nn.Module, data: Dataset, epochs: int, steps: int | None) -> list[Epoch]:
    """By the default recipe if it is given `steps`, and otherwise by the paper's."""
    parts = data.blocks(TRAINING, rescans=steps is not None), data.blocks(VALIDATION)
    if steps is None:
        return fitting.fit_as_published(network, *parts, epochs=epochs)
    return fitting.fit(network, *parts, steps=steps, progress=silent)


def _by_brightness(data: Dataset) -> float:
    """The accuracy on test codes of naming the printer whose mean brightness is nearest."""
    means = np.array([each.blocks.mean() for each in data.cuts])
    known, tested = data.parts != TEST, data.parts == TEST
    centres = np.bincount(data.labels[known], means[known]) / np.bincount(data.labels[known])
    return float((abs(means[tested, None] - centres).argmin(1) == data.labels[tested]).mean())


@app.command()
def ablation(
    folder: Folder,
    block: Annotated[list[int] | None, typer.Option(help="Only these block sizes.")] = None,
    kernel: Annotated[list[int] | None, typer.Option(help="Only these first kernels.")] = None,
    depth: Annotated[list[int] | None, typer.Option(help="Only these depths.")] = None,
    epochs: int = fitting.PAPER_EPOCHS,
    steps: Steps = None,
    jobs: Jobs = 1,
) -> None:
    """Block accuracy for three block sizes, three first kernels and three depths.

    With --steps, every cell trains by the default recipe in place of the paper's.
    """
    shape = partial(Architecture, magnify=steps is not None)
    found = scans.read(folder)
    data = {b: Dataset.of(found, shape(block=b), "paper", 0) for b in block or (64, 56, 48)}
    tasks = [
        (shape(block=b, kernel=k, depth=d), data[b])
        for b, d, k in product(data, depth or (1, 2, 3), kernel or (3, 5, 7))
    ]
    for (cell, _), right in zip(
        tasks, in_parallel(partial(_cell, epochs, steps), tasks, jobs), strict=True
    ):
        print(
            f"block {cell.block}, depth {cell.depth}, kernel {cell.kernel}: {right:.2%}", flush=True
        )


def _cell(epochs: int, steps: int | None, task: tuple[Architecture, Dataset]) -> float:
    architecture, data = task
    torch.manual_seed(0)
    network = PSINet(int(data.labels.max()) + 1, architecture)
    _fit(network, data, epochs, steps)
    return fitting.accuracy(network, data.blocks(TEST))


if __name__ == "__main__":
    app()

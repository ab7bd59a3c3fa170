"""From a folder of scans to a `PrinterSet`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from sourceprint.core.errors import BadInputError
from sourceprint.core.models import Card
from sourceprint.core.progress import Progress, silent
from sourceprint.printer import confounds, contrast, decision, evaluation, fitting, profiles
from sourceprint.printer.dataset import Dataset
from sourceprint.printer.details import Architecture, Decision, Details, Epoch, Recipe
from sourceprint.printer.model import PrinterSet, find_printer
from sourceprint.printer.network import Frozen, PSINet
from sourceprint.printer.scans import Scans, read
from sourceprint.printer.splitting import TEST, TRAINING, VALIDATION
from sourceprint.printer.texture import Vector

MIN_CODES = 10
_STEPS_A_PRINTER, _STEP_RANGE = 400, (1000, 3200)


def train(
    name: str,
    folder: Path,
    *,
    note: str = "",
    simulated: bool = False,
    twins: Sequence[Sequence[str]] = (),
    recipe: Recipe = "default",
    architecture: Architecture | None = None,
    steps: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> PrinterSet:
    """Train on `folder/<printer>/<scans>`. The result is ready for `Store.publish`.

    Args:
        twins: groups of printers that are units of one model.
        recipe: `paper` resizes, splits and trains as published, which takes far longer.
        architecture: the recipe decides `magnify`.
        steps: batches of the default recipe. By default they grow with the number of printers.
    """
    scans = read(folder, progress)
    _check_enough(scans)
    if alone := len(scans.printers) == 1:
        contrast.add_to(scans, seed)
        scans.remarks.append(contrast.REMARK)
    names = scans.printers
    groups = tuple(tuple(names[find_printer(each, names)] for each in group) for group in twins)
    if any(len(set(group)) < 2 for group in groups):
        raise BadInputError("A printer cannot be its own twin: name two different printers.")
    shape = (architecture or Architecture()).model_copy(update={"magnify": recipe == "default"})
    data = Dataset.of(scans, shape, recipe, seed, progress, alone=alone)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = PSINet(len(names), shape)
        history = _fit(network, data, recipe, steps, progress)
    progress("Calibrating", 0, 1)
    textures = np.array([each.texture for each in data.cuts])
    frozen = Frozen(network)
    rule, tested = _calibrate(frozen, data, textures)
    captures = {name: _for_capture(frozen, data, name, rule) for name in data.captures}
    kept = {name: each for name, each in captures.items() if each}
    results = evaluation.Results(scans, np.flatnonzero(data.parts == TEST).tolist(), tested)
    details = Details(
        printers=results.printers(),
        confusion=tuple(map(tuple, results.confusion.tolist())),
        block_confusion=tuple(map(tuple, results.block_confusion.tolist())),
        accuracy=results.accuracy(),
        block_accuracy=results.block_accuracy(),
        same_sheet=data.same_sheet,
        twins=groups,
        confounds=tuple(confounds.remarks(scans)),
        architecture=shape,
        recipe=recipe,
        sampling=data.sampling,
        decision=rule,
        history=tuple(history),
        captures=tuple(kept),
        alone=alone,
    )
    card = Card(
        name=name,
        method="psinet",
        simulated=simulated,
        note=note,
        sources=tuple(scans.sources),
        remarks=(*scans.remarks, *evaluation.remarks(details), *details.confounds),
        calibration=results.calibration(),
        details=details.model_dump(mode="json"),
    )
    # With the rates counted, the test sheets can add what they show of each printer's drift.
    final, _ = profiles.fit(textures, data.labels, data.sheets, data.shifts, alone=alone)
    progress("Calibrating", 1, 1)
    rescans = {key: a for name, each in kept.items() for key, a in each.arrays(name).items()}
    return PrinterSet(card, {**network.arrays(), **final.arrays(), **rescans})


def usual_steps(printers: int) -> int:
    return int(np.clip(_STEPS_A_PRINTER * printers, *_STEP_RANGE))


def _check_enough(scans: Scans) -> None:
    counts = {name: len(scans.of(name)) for name in scans.printers}
    if few := [f"“{name}” has {count}" for name, count in counts.items() if count < MIN_CODES]:
        starts = [f" {name}/" for name, count in counts.items() if count < MIN_CODES]
        causes = [remark for remark in scans.remarks if any(start in remark for start in starts)]
        more = f", and {len(causes) - 1} more" * (len(causes) > 1)
        cause = f" (l{causes[0][1:].rstrip('.')}{more})" if causes else ""
        raise BadInputError(
            f"Training needs at least {MIN_CODES} printed codes from each printer, and "
            f"{', '.join(few)}{cause}."
        )


def _fit(
    network: PSINet, data: Dataset, recipe: Recipe, steps: int | None, progress: Progress
) -> list[Epoch]:
    training = data.blocks(TRAINING, rescans=recipe == "default")
    validation = data.blocks(VALIDATION)
    if recipe == "paper":
        return fitting.fit_as_published(network, training, validation, progress=progress)
    usual = usual_steps(int(data.labels.max()) + 1)
    return fitting.fit(network, training, validation, steps=steps or usual, progress=progress)


def _for_capture(
    network: Frozen, data: Dataset, capture: str, rule: Decision
) -> profiles.Profiles | None:
    """Profiles of such rescans, unless they give any held-out code a wrong name."""
    places = [place for place, _ in data.captures[capture]]
    textures = np.array([copy.texture for _, copy in data.captures[capture]])
    fitted, held_out = profiles.fit(textures, data.labels[places], data.sheets[places], data.shifts)
    for (place, copy), distances in zip(data.captures[capture], held_out, strict=True):
        if data.parts[place] != TRAINING:
            named = decision.Assessment(network(copy.inputs()), distances, rule).printer
            if named not in (None, data.labels[place]):
                return None
    return fitted


def _calibrate(
    network: Frozen, data: Dataset, textures: Vector
) -> tuple[Decision, list[decision.Assessment]]:
    """Fit the decision without the test codes, then assess them."""
    known = data.parts != TEST
    labels, validating = data.labels[known], data.parts[known] == VALIDATION
    fitted, held_out = profiles.fit(
        textures[known], labels, data.sheets[known], data.shifts, alone=data.alone
    )
    evidences = [
        decision.evidence(network(code.inputs()), distances)
        for code, distances in zip(data.cuts_of(VALIDATION), held_out[validating], strict=True)
    ]
    own = held_out[labels == 0, 0] if data.alone else held_out[np.arange(len(labels)), labels]
    rule = decision.fit(np.array(evidences), labels[validating], own)
    return rule, [
        decision.Assessment(network(code.inputs()), distances, rule)
        for code, distances in zip(
            data.cuts_of(TEST), fitted.distances(textures[~known]), strict=True
        )
    ]

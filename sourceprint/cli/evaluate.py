"""`sourceprint camera evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.core.errors import BadInputError
from sourceprint.media import outputs
from sourceprint.terminal import network_options
from sourceprint.terminal.console import new_app, say, say_table, warn

if TYPE_CHECKING:
    from sourceprint.camera.evaluation.scoring import Scores
    from sourceprint.camera.evaluation.study import Study

app = new_app()
_SHOWN_FAULTS = 10


def _nist(meaning: str, kind: str = "TABLE") -> object:
    return typer.Option(metavar=kind, help=f"NIST: {meaning}")


@app.command()
def evaluate(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="A folder of photos for each camera.")
    ] = None,
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="A new folder for the results.")
    ] = Path("evaluation"),
    method: network_options.CameraMethod = "fingerprint",
    index: Annotated[Path | None, _nist("the trials.")] = None,
    train: Annotated[Path | None, _nist("each camera's training photos.")] = None,
    reference: Annotated[Path | None, _nist("the true answers, for the tables and DET.")] = None,
    root: Annotated[Path | None, _nist("where file names start.", "DIR")] = None,
    train_root: Annotated[Path | None, _nist("likewise for training photos.", "DIR")] = None,
    resplit: Annotated[
        bool, typer.Option("--resplit", help="Pool `enroll` and `probe`, and split 64:16:20.")
    ] = False,
    patches: Annotated[
        list[int] | None, typer.Option(help="VGG16: 1, 9 or 25. Can be repeated. [default: all]")
    ] = None,
    paper: network_options.Paper = False,
    fine_tune: network_options.FineTune = False,
    open_set: network_options.OpenSet = False,
    epochs: network_options.Epochs = None,
    weights: network_options.Weights = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="For the split and training.")] = 0,
) -> None:
    """Measure a method on a folder of cameras, or on NIST's tables. Nothing is published."""
    from sourceprint.camera.evaluation import nist, scoring, study
    from sourceprint.camera.vgg16.details import PATCH_COUNTS, Recipe
    from sourceprint.terminal import progress_bars

    network_options.refuse_unless_vgg16(method, patches, paper, fine_tune, open_set, epochs)
    switches = {"paper": paper, "fine_tune": fine_tune, "open_set": open_set}
    counts = sorted(set(patches or PATCH_COUNTS[: 1 if open_set else None]))
    recipes = [Recipe.of(count, epochs, seed=seed, **switches) for count in counts]
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInputError(f"{out} already exists: name a new folder with --out.")
    with progress_bars.shown() as shown:
        if folder and not any((index, train, reference, root, train_root)):
            asked = study.of_folder(folder, resplit=resplit, seed=seed, progress=shown)
        elif index and train and not (folder or resplit):
            asked = nist.study(
                index, train, reference=reference, root=root, training_root=train_root
            )
        else:
            raise BadInputError("Name either a folder of cameras, or both --index and --train.")
        out.mkdir(parents=True, exist_ok=True)
        if method == "fingerprint":
            runs = {"fingerprint": scoring.by_fingerprint(asked, shown)}
        else:
            from sourceprint.camera.vgg16.fitting import Features

            features = Features(weights, paper=paper, count=counts[-1])
            scored = scoring.by_network(asked, recipes, features, shown)
            names = [f"vgg16-{'open-set' if open_set else count}" for count in counts]
            runs = dict(zip(names, scored, strict=True))
    _write(asked, runs, out)
    if unscored := max(scores.count(None) for scores in runs.values()):
        warn(f"{unscored:,} of {len(asked.pairings):,} trials could not be run, and score 0.")
        raise typer.Exit(1)


def _write(study: Study, runs: dict[str, Scores], out: Path) -> None:
    from sourceprint.camera.evaluation import nist, summary
    from sourceprint.media.spreadsheets import csv_of

    written = {f"{run}.csv": nist.output(study.pairings, scores) for run, scores in runs.items()}
    rocs = {run: summary.roc(zip(study.pairings, s, strict=True)) for run, s in runs.items()}
    cameras, means = summary.tables(study.pairings, runs)
    if cameras:
        written |= {"cameras.csv": csv_of(cameras), "means.csv": csv_of(means)}
        say_table(list(means[0]), *([str(cell) for cell in row.values()] for row in means))
    if pooled := {run: roc for run, roc in rocs.items() if roc}:
        written |= {"det.csv": csv_of(summary.det_rows(pooled))}
        written |= {"det.html": summary.det_page(pooled)}
        say("Pooled AUC: " + ", ".join(f"{run} {roc.auc:.1%}" for run, roc in pooled.items()))
    else:
        say("The tables and the DET curve need both kinds of true answer, from --reference.")
    if faults := list(study.faults):
        written["left-out.txt"] = "".join(f"{each}\n" for each in faults).encode()
        for fault in faults[:_SHOWN_FAULTS]:
            warn(fault)
        if len(faults) > _SHOWN_FAULTS:
            warn(f"left-out.txt lists {len(faults) - _SHOWN_FAULTS:,} more.")
    outputs.write({out / name: data for name, data in written.items()})
    say(f"Wrote {', '.join(written)} in {out}.")

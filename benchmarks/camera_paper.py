"""The camera paper's tables on real devices, and the speed of a 9-patch check.

Run as `python -m benchmarks.camera_paper DATA [PART...]`. The parts are `default`, `paper`,
`fingerprint` and `speed`. Each table has the figures of `sourceprint camera evaluate`.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import torch

from sourceprint.camera.evaluation import scoring, study, summary
from sourceprint.camera.evaluation.scoring import Scores
from sourceprint.camera.vgg16 import patches, weights
from sourceprint.camera.vgg16.details import PATCH_COUNTS, Recipe
from sourceprint.camera.vgg16.enrollment import enroll
from sourceprint.camera.vgg16.fitting import Features
from sourceprint.camera.vgg16.network import Backbone, Head, photo_score
from sourceprint.camera.vgg16.verification import verify
from sourceprint.core.progress import silent
from sourceprint.media.pictures import Picture

from .devices import devices

_ONE_SCENE = ("Canon", "DJI", "Meizu", "Parrot", "Xiaomi")  # each set shows one site or object
_GROUPS: dict[str, tuple[str, Callable[[str], bool]]] = {
    "All devices, against other models": ("other models", lambda name: True),
    "One-scene devices": ("other models", lambda name: name.startswith(_ONE_SCENE)),
    "The other devices": ("other models", lambda name: not name.startswith(_ONE_SCENE)),
    "Twins, against each other": ("twins", lambda name: True),
}


def _row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def show(title: str, asked: study.Study, runs: Mapping[str, Scores]) -> None:
    print(f"\n{title}\n")
    _row("", "", *runs)
    for group, (against, chosen) in _GROUPS.items():
        columns = [summary.per_camera(asked.pairings, each, against) for each in runs.values()]
        rocs = [[roc for name, roc in each.items() if chosen(name)] for each in columns]
        for name, measure in summary.MEASURES.items():
            figures = (summary.mean_and_spread([measure(roc) for roc in each]) for each in rocs)
            _row(f"{group} ({len(rocs[0])})", name, *figures)
    pooled = (summary.roc(zip(asked.pairings, each, strict=True)) for each in runs.values())
    _row("All trials pooled", "AUC", *(f"{roc.auc:.1%}" for roc in pooled if roc))
    columns = [summary.per_camera(asked.pairings, each, "other models") for each in runs.values()]
    for camera in columns[0]:
        figures = (
            " / ".join(
                f"{100 * measure(each[camera]):.0f}" for measure in summary.MEASURES.values()
            )
            for each in columns
        )
        _row(camera, "AUC / TPR, %", *figures)


def tables(data: Path, part: str, most: int) -> None:
    paper = part == "paper"
    features = Features(None, paper=paper, count=most)
    counts = [each for each in PATCH_COUNTS if each <= most]
    recipes = {f"{count}-patch": Recipe.of(count, None, paper=paper) for count in counts}
    recipes["open set"] = Recipe.of(None, None, paper=paper, open_set=True)
    for resplit in (True, False):
        asked = study.of_folder(data / "cameras", resplit=resplit, seed=0, progress=silent)
        if part == "fingerprint":
            runs = {part: scoring.by_fingerprint(asked)}
        else:
            scored = scoring.by_network(asked, list(recipes.values()), features)
            runs = dict(zip(recipes, scored, strict=True))
        show(f"{part}, {'split 64:16:20' if resplit else 'enroll and probe'}", asked, runs)
        print(*asked.faults, sep="\n")


def speed(data: Path) -> None:
    """From a 12 MP file to its score, beside the same layers in plain float32 PyTorch."""
    own, other = ([each for each in devices(data) if each.name.startswith("Canon_S")])[::-1]
    for paper in (False, True):
        recipe = Recipe(paper=paper, epochs=1)
        camera = enroll("timed", [own.folder / "enroll"], others=[other.folder], recipe=recipe)
        backbone = Backbone.installed(weights.IMAGENET, paper=paper)
        plain = torch.nn.Sequential(backbone, Head(backbone.width, 2, logarithm=not paper)).eval()
        times: dict[str, list[float]] = {"ours": [], "eager": []}
        for path in own.files("probe"):
            start = time.perf_counter()
            verify(camera, Picture.read(path))
            middle = time.perf_counter()
            with torch.no_grad():
                photo_score(plain(torch.tensor(patches.cut(Picture.read(path).stored_rgb(), 9))))
            times["ours"].append(middle - start)
            times["eager"].append(time.perf_counter() - middle)
        ours, eager = map(statistics.median, times.values())
        _row(
            "paper" if paper else "default",
            f"{ours:.2f} s",
            f"{eager:.2f} s",
            f"{eager / ours:.1f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["default", "paper", "fingerprint", "speed"])
    parser.add_argument("--most-patches", type=int, choices=PATCH_COUNTS, default=PATCH_COUNTS[-1])
    options = parser.parse_args()
    for part in options.parts:
        speed(options.data) if part == "speed" else tables(options.data, part, options.most_patches)


if __name__ == "__main__":
    main()

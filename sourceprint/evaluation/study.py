"""What to evaluate: each camera's references, and the probes to try against them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from sourceprint import files
from sourceprint.camera.references import Reference
from sourceprint.camera.selection import left_out
from sourceprint.errors import BadInputError
from sourceprint.progress import Progress
from sourceprint.vgg.photos import link_duplicates, read_all, split

Item = TypeVar("Item")


@dataclass(frozen=True)
class Question:
    """Did `camera` take the probe?

    Attributes:
        genuine: the true answer, where it is known.
        twin: whether the probe is known to be from another unit of the camera's model.
    """

    probe: str
    path: str
    camera: str
    genuine: bool | None = None
    twin: bool = False


@dataclass
class Study:
    """`references` holds each camera's files. `faults` gets a sentence for all that goes unused."""

    references: dict[str, list[str]] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    faults: dict[str, None] = field(default_factory=dict)

    def leave_out(self, name: str, why: str) -> None:
        self.faults[left_out(name, why)] = None

    def readable(self, paths: Iterable[str]) -> list[Reference]:
        found = []
        for path in paths:
            try:
                found.append(Reference.read(path, path))
            except BadInputError as error:
                self.leave_out(path, str(error))
        return found


def thinned(items: Sequence[Item], most: int) -> list[Item]:
    """At most `most`, evenly spaced."""
    return list(items[:: max(-(-len(items) // most), 1)])


def of_folder(folder: Path, *, resplit: bool, seed: int, progress: Progress) -> Study:
    """Every camera's probes against every camera, from a folder for each camera.

    A camera's `enroll` and `probe` folders are used as they are. Without those, or with `resplit`,
    a fifth of its photos become the probes.
    """
    study = Study()
    cameras = sorted(each for each in folder.iterdir() if each.is_dir())
    if len(cameras) < 2:
        raise BadInputError(f"{folder} needs a folder of photos for each of two or more cameras.")
    for stray in sorted(set(folder.iterdir()) - set(cameras)):
        study.leave_out(str(stray), "it is in no camera’s folder.")
    probes, models = {}, {}
    for camera in cameras:
        parts = {each.name.casefold(): each for each in camera.iterdir()}
        if {"enroll", "probe"} <= parts.keys():
            known, tried = (_pictures(study, [parts.pop(each)]) for each in ("enroll", "probe"))
            for stray in parts.values():
                study.leave_out(str(stray), "it is in neither `enroll` nor `probe`.")
        else:
            known, tried = _pictures(study, [camera]), []
        if resplit or not tried:
            known, tried = _resplit(study, known + tried, seed, progress)
        study.references[camera.name], probes[camera.name] = known, tried
        stated = Counter(each.shot.model.casefold() for each in study.readable(thinned(known, 5)))
        models[camera.name] = max(stated, key=stated.__getitem__, default="")
    study.questions = [
        Question(
            probe=str(Path(path).relative_to(folder)),
            path=path,
            camera=claimed,
            genuine=source == claimed,
            twin=source != claimed and models[source] == models[claimed] != "",
        )
        for claimed in study.references
        for source, paths in probes.items()
        for path in paths
    ]
    return study


def _pictures(study: Study, paths: Iterable[Path]) -> list[str]:
    found = list(files.find(paths))
    for each in found:
        if each.left_out:
            study.leave_out(each.path, f"{each.left_out}.")
    return [each.path for each in found if not each.left_out]


def _resplit(
    study: Study, paths: list[str], seed: int, progress: Progress
) -> tuple[list[str], list[str]]:
    photos = read_all([(each, "") for each in study.readable(paths)], study.leave_out, progress)
    link_duplicates(photos)
    split(photos, seed)
    tested = [each.file.path for each in photos if each.part == "test"]
    return [each.file.path for each in photos if each.part != "test"], tested

"""What to evaluate: each camera's references, and the probes to try against them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sourceprint.camera.enroll.references import Reference, commonest_model
from sourceprint.camera.enroll.selection import left_out
from sourceprint.camera.vgg16.photos import Photo, link_duplicates, read_all, split
from sourceprint.core.errors import BadInputError
from sourceprint.core.progress import Progress
from sourceprint.media import files


@dataclass(frozen=True)
class Pairing:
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
    pairings: list[Pairing] = field(default_factory=list)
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


def thinned[Item](items: Sequence[Item], most: int) -> list[Item]:
    """At most `most`, evenly spaced."""
    return list(items[:: max(-(-len(items) // most), 1)])


def of_folder(folder: Path, *, resplit: bool, seed: int, progress: Progress) -> Study:
    """Every camera's probes against every camera, from a folder for each camera.

    A camera's `enroll` and `probe` folders are used as they are. Without those, or with `resplit`,
    a fifth of its photos become the probes.
    """
    study = Study()
    probes, models = {}, {}
    for camera in sorted(folder.iterdir()):
        known, tried = _photos(study, camera, progress)
        if not (known or tried):
            continue
        link_duplicates(photos := known + tried)
        if resplit or not tried:
            split(photos, seed)
            known = [each for each in photos if each.part != "test"]
            tried = [each for each in photos if each.part == "test"]
        exposures = {each.exposure for each in known}
        for copy in (each for each in tried if each.exposure in exposures):
            study.leave_out(copy.file.path, "the probe is a copy of a reference.")
        study.references[camera.name] = [each.file.path for each in known]
        probes[camera.name] = [each.file.path for each in tried if each.exposure not in exposures]
        models[camera.name] = commonest_model(each.file for each in known).casefold()
    if len(probes) < 2:
        raise BadInputError(f"{folder} needs a folder of photos for each of two or more cameras.")
    study.pairings = [
        Pairing(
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


def _photos(study: Study, camera: Path, progress: Progress) -> tuple[list[Photo], list[Photo]]:
    """Those in a camera's `enroll` and `probe` folders, or else all its photos and none."""

    def read(within: Path) -> list[Photo]:
        found = list(files.find([within]))
        for each in found:
            if each.left_out:
                study.leave_out(each.path, f"{each.left_out}.")
        readable = study.readable(each.path for each in found if not each.left_out)
        if not (photos := read_all([(each, "") for each in readable], study.leave_out, progress)):
            study.leave_out(str(within), "it holds no usable photo.")
        return photos

    if not files.is_folder(camera) or files.is_system_folder(camera.name):
        study.leave_out(str(camera), "it is not a camera’s folder.")
        return [], []
    try:
        parts = {each.name.casefold(): each for each in camera.iterdir()}
    except OSError as error:
        study.leave_out(str(camera), f"the folder cannot be read: {error.strerror}.")
        return [], []
    if not {"enroll", "probe"} <= parts.keys():
        return read(camera), []
    known, tried = read(parts.pop("enroll")), read(parts.pop("probe"))
    for stray in parts.values():
        study.leave_out(str(stray), "it is in neither `enroll` nor `probe`.")
    return known, tried

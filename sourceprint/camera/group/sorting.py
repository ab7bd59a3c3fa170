"""Which of these files did one camera take?"""

import time
from collections.abc import Sequence

import numpy as np

from sourceprint.camera.enroll.pairs import shared_views
from sourceprint.camera.enroll.references import in_parallel
from sourceprint.camera.explain import wording
from sourceprint.camera.fingerprint import known_models
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.group import linking
from sourceprint.camera.group.linking import Group
from sourceprint.camera.group.photos import Photo
from sourceprint.camera.identification import identify
from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.core.parallel import cores, in_order
from sourceprint.core.progress import Progress, silent
from sourceprint.core.sets import Grouping, Member, Unusable
from sourceprint.media.files import Named
from sourceprint.media.pictures import Picture

MOST_FILES = 1000

_ALL_PIXELS = 2_000_000_000  # that are held of all the photos, at a byte each
_MOST_PIXELS = 16_000_000  # of one
_ALONE = (
    "No other file could be linked to it. That does not show another camera: one photo often "
    "holds too little of a fingerprint."
)


def group(
    files: Sequence[Named],
    cameras: Sequence[Camera] = (),
    *,
    deadline: float | None = None,
    progress: Progress = silent,
) -> Grouping:
    """The whole folder runs one check's risk of a false link.

    Args:
        cameras: the enrolled ones, against which each group's clearest photo is checked.
    """
    if len(files) > MOST_FILES:
        raise TooLargeError(
            f"There are {len(files):,} files, over the limit of {MOST_FILES:,} that are sorted."
        )
    read = list(in_order(_read, files, cores()))
    photos = [each for each in read if isinstance(each, Photo) and not each.doubt]
    pixels = min(_ALL_PIXELS / max(len(photos), 1), _MOST_PIXELS)
    errors = _analyse(photos, pixels, deadline, progress)
    photos = [each for each in photos if each not in errors]
    needed = linking.threshold(max(len(photos), 1))
    progress("Comparing every pair", 0, 1)
    same_view = shared_views(photos, lambda each: each.view) if photos else np.zeros((0, 0), bool)
    found = linking.Linker(photos, same_view, needed).groups()
    found = sorted((each for each in found if len(each) > 1), key=len, reverse=True)
    results: dict[Photo, Member | Unusable] = dict(errors)
    for number, each in enumerate(found, 1):
        results |= _members(number, each, needed, cameras)
    for photo, seen in zip(photos, same_view, strict=True):
        others = (photos[index] for index in np.flatnonzero(seen))
        results.setdefault(photo, _alone(photo, next((e for e in others if e is not photo), None)))
    return Grouping(
        files=tuple(e if isinstance(e, Unusable) else results.get(e) or _alone(e) for e in read),
        threshold=round(needed, 2),
    )


def _read(file: Named) -> Photo | Unusable:
    try:
        return Photo.read(file)
    except BadInputError as error:
        return Unusable(file=file.name, error=str(error))


def _analyse(
    photos: list[Photo], pixels: float, deadline: float | None, progress: Progress
) -> dict[Photo, Unusable]:
    """Returns those that cannot be decoded."""
    kinds = {(e.size, e.meta.model, bool(e.meta.edited)): e for e in photos}.values()
    crossing = {a.size for a in kinds for b in kinds if a.may_be_resized(b)}
    largest = max((each.size for each in photos), default=(1, 1))
    outcomes = in_parallel(
        lambda each: each.analyse(pixels, with_strip=each.size in crossing), photos, largest
    )
    errors = {}
    for done, (photo, error) in enumerate(zip(photos, outcomes, strict=True)):
        progress("Reading photos", done, len(photos))
        if error:
            errors[photo] = Unusable(file=photo.file.name, error=str(error))
        if deadline is not None and time.monotonic() > deadline:
            raise TooLargeError(
                "Time ran out: sort fewer files here, or run `sourceprint camera group`."
            )
    return errors


def _members(
    number: int, links: Group, needed: float, cameras: Sequence[Camera]
) -> dict[Photo, Member]:
    clearest = max(links, key=lambda each: each.score).photo
    match = identify(cameras, Picture(clearest.file.read()), further=False) if cameras else None
    distinct = any(
        photo.meta.single_frame or known_models.was_told_apart(photo.meta.model, photo.size)
        for photo, *_ in links
    )
    one = "one camera" if distinct else "one device, or possibly by several of one model"
    lines = [] if distinct else [wording.UNTESTED]
    if all(each.photo.meta.edited for each in links):
        lines.append(wording.COPIES)
    if match and match.camera:
        lines.append(f"Of {clearest.file.name}, the group’s clearest: {match.reasons[0]}")
    return {
        photo: Member(
            file=photo.file.name,
            sha256=photo.sha256,
            group=number,
            reasons=(
                f"The {len(links)} photos of group {number} were taken by {one}.",
                f"This one scores {score:.1f} against the rest. Each link needed {needed:.1f}, "
                "between two photos or two sets of them.",
                *lines,
            ),
            score=round(score, 2),
            scope="device" if distinct else "model",
            camera=match.camera if match else None,
        )
        for photo, _, score in links
    }


def _alone(photo: Photo, same_view: Photo | None = None) -> Member:
    lines = [f"It cannot be linked to any other file. {photo.doubt}" if photo.doubt else _ALONE]
    if same_view:
        lines.append(
            f"It is a copy of {same_view.file.name} or shows the same view, which links nothing."
        )
    return Member(file=photo.file.name, sha256=photo.sha256, group=None, reasons=tuple(lines))

"""The camera benchmark's rows on several files at once, and on few references."""

import sys
from collections import Counter
from functools import partial
from itertools import combinations
from pathlib import Path

from PIL import Image

from sourceprint.camera.decide.examination import Examiner
from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.group.sorting import group
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.together import together
from sourceprint.core.errors import BadInputError
from sourceprint.core.parallel import cores, in_order
from sourceprint.core.sets import Member
from sourceprint.media.files import Named
from sourceprint.media.pictures import Picture

from .camera_checks import Cameras, Check, Lines, share
from .devices import Device
from .edits import shrunk


def _copy(path: Path) -> Named:
    data = shrunk(Image.fromarray(Picture.read(path).rgb()), 1080, 80).data
    return Named(str(path), lambda: data)


def _plain(cameras: Cameras) -> Cameras:
    return {d: c for d, c in cameras.items() if not c.sensors[0].profile.known_sharing}


def pooled(cameras: Cameras, _: list[Device], every: int) -> Lines:
    """Each device's probes at 1080 px and JPEG 80; then another's, with one genuine original."""
    devices = list(_plain(cameras))[::every]
    copies = {d: list(in_order(_copy, d.files("probe"), cores())) for d in devices}
    rows = []
    for index, device in enumerate(devices):
        own, genuine = together(cameras[device], copies[device]), device.files("probe")[0]
        strangers = [*copies[devices[index - 1]], Named("genuine", genuine.read_bytes)]
        mixed = together(cameras[device], strangers)
        alone = any(getattr(each, "verdict", "") == "match" for each in own.files)
        rows.append((alone, own.verdict == "match", mixed.verdict == "match"))
        scores = [getattr(each, "score", None) for each in own.files]
        print(device.name, scores, own.score, own.threshold, mixed.score, file=sys.stderr)
    labels = "some copy matches alone", "the set matches", "one genuine among strangers"
    for label, column in zip(labels, zip(*rows, strict=True), strict=True):
        yield label, share(list(column))


def grouped(_: Cameras, devices: list[Device], every: int) -> Lines:
    """Every original of the set in one folder."""
    owners = {str(p): d for d in devices for part in ("enroll", "probe") for p in d.files(part)}
    files = [Named(path, Path(path).read_bytes) for path in list(owners)[::every]]
    found = [each for each in group(files).files if isinstance(each, Member)]
    links: dict[bool, list[bool]] = {True: [], False: []}
    for first, second in combinations(found, 2):
        linked = first.group is not None and first.group == second.group
        links[owners[first.file] == owners[second.file]].append(linked)
    for device in devices:
        numbers = Counter(each.group for each in found if owners[each.file] == device)
        print(device.name, dict(numbers), file=sys.stderr)
    yield f"{len(found)} photos: true pairs linked", share(links[True])
    yield "false links", share(links[False])


def few(cameras: Cameras, _: list[Device], every: int) -> Lines:
    """The originals that all references match at first look, against one and three of them."""

    def matches(camera: Camera, photo: DecodedPhoto) -> bool:
        return Examiner().first_look(camera, photo).basis == "fingerprint_found"

    outcomes: dict[int, list[bool]] = {1: [], 3: []}
    for device, camera in list(_plain(cameras).items())[::every]:
        photos = [DecodedPhoto(Picture.read(path)) for path in device.files("probe")]
        photos = [each for each in photos if matches(camera, each)]
        for count, found in outcomes.items():
            try:
                small = enroll(device.name, device.files("enroll")[:count])
                found += in_order(partial(matches, small), photos, cores())
            except BadInputError as error:
                print(device.name, count, error, file=sys.stderr)
                found += [False] * len(photos)
            print(device.name, count, found[len(found) - len(photos) :], file=sys.stderr)
    for count, found in outcomes.items():
        yield f"{count} of the references: matched", share(found)


CHECKS: dict[str, Check] = {"together": pooled, "group": grouped, "few": few}

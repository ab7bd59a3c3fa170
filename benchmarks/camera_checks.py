"""The camera benchmark's rows that are not a count of verdicts."""

from collections.abc import Callable, Iterator
from itertools import permutations

import numpy as np
from PIL import Image

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.verification import verify
from sourceprint.core.calibration import Rate
from sourceprint.core.findings import Box
from sourceprint.core.parallel import cores, in_order
from sourceprint.media.pictures import Picture

from .devices import Device
from .edits import Edited, Random, jpeg

Cameras = dict[Device, Camera]
Lines = Iterator[tuple[str, str]]
Check = Callable[[Cameras, list[Device], int], Lines]  # the last says to use every Nth probe

_PASTED = 512  # pixels a side


def share(flags: list[bool]) -> str:
    if not flags:
        return "no trials"
    rate = Rate.of(sum(flags), len(flags))
    return f"{rate.count} of {rate.trials} ({rate.value:.1%}; {rate.low:.1%} to {rate.high:.1%})"


def stripped(image: Image.Image, _: Random) -> Edited:
    return jpeg(image, 95)


def with_donors[Result](
    cameras: Cameras,
    every: int,
    judge: Callable[[Camera, Image.Image, Image.Image, Random], Result],
) -> list[Result]:
    """`judge` on each probe's camera, its picture and another camera's."""
    probes = [(device, path) for device in cameras for path in device.files("probe")]

    def run(index: int) -> Result:
        (device, path), random = probes[index], np.random.default_rng(index)
        donors = [other for owner, other in probes if owner != device]
        chosen = path, donors[random.integers(len(donors))]
        host, donor = (Image.fromarray(Picture.read(each).rgb()) for each in chosen)
        return judge(cameras[device], host, donor, random)

    return list(in_order(run, range(0, len(probes), every), cores()))


def pasted(cameras: Cameras, _: list[Device], every: int) -> Lines:
    """A square of another camera's photo goes anywhere in each original, saved at JPEG 95."""

    def located(camera: Camera, host: Image.Image, donor: Image.Image, random: Random) -> bool:
        (x, y), (left, top) = (
            map(int, random.integers(np.subtract(each.size, _PASTED))) for each in (host, donor)
        )
        host.paste(donor.crop((left, top, left + _PASTED, top + _PASTED)), (x, y))
        finding = verify(camera, Picture(jpeg(host, 95).data))
        return any(_overlap(box, x, y) > 0.25 for box in finding.foreign_regions)

    yield "located, overlap above 0.25", share(with_donors(cameras, every, located))


def _overlap(box: Box, x: int, y: int) -> float:
    """Intersection over union with the pasted square."""
    across = min(box.x + box.width, x + _PASTED) - max(box.x, x)
    down = min(box.y + box.height, y + _PASTED) - max(box.y, y)
    shared = max(across, 0) * max(down, 0)
    return shared / (box.width * box.height + _PASTED**2 - shared)


def strays(cameras: Cameras, *_: object) -> Lines:
    """Each twin's references, with three of the other's."""
    for device, twin in permutations(cameras, 2):
        if device.is_twin_of(twin):
            own, foreign = device.files("enroll"), twin.files("enroll")[:3]
            kept = {each.name for each in enroll("mixed", [*own, *foreign]).card.sources}
            counts = [sum(path.name in kept for path in paths) for paths in (own, foreign)]
            yield device.name, f"kept {counts[0]} of {len(own)} own, {counts[1]} of 3 of the twin's"


CHECKS: dict[str, Check] = {"pasted": pasted, "strays": strays}

"""The camera benchmark's rows that are not a count of verdicts."""

from collections.abc import Callable, Iterator
from itertools import permutations

import numpy as np
from PIL import Image

from sourceprint.camera import residual
from sourceprint.camera.enrollment import enroll
from sourceprint.camera.evidence import Evidence
from sourceprint.camera.model import Camera
from sourceprint.camera.trials import on_sensor
from sourceprint.camera.verification import verify
from sourceprint.findings import Box
from sourceprint.images import Picture

from .devices import Device
from .edits import Edited, Random, jpeg

Cameras = dict[Device, Camera]
Lines = Iterator[tuple[str, str]]

_PASTED = 512  # pixels a side


def stripped(image: Image.Image, _: Random) -> Edited:
    return jpeg(image, 95)


def pasted(cameras: Cameras) -> Lines:
    """A square of another camera's photo goes anywhere in each original, saved at JPEG 95."""
    probes = [(device, path) for device in cameras for path in device.files("probe")]
    located = 0
    for index, (device, path) in enumerate(probes):
        random = np.random.default_rng(index)
        donors = [other for owner, other in probes if owner != device]
        host, donor = (
            Image.fromarray(Picture.read(each).rgb())
            for each in (path, donors[random.integers(len(donors))])
        )
        (x, y), (left, top) = (
            map(int, random.integers(np.subtract(each.size, _PASTED))) for each in (host, donor)
        )
        host.paste(donor.crop((left, top, left + _PASTED, top + _PASTED)), (x, y))
        finding = verify(cameras[device], Picture(jpeg(host, 95).data))
        located += any(_overlap(box, x, y) > 0.25 for box in finding.foreign_regions)
    yield "located, overlap above 0.25", f"{located} of {len(probes)}"


def _overlap(box: Box, x: int, y: int) -> float:
    """Intersection over union with the pasted square."""
    across = min(box.x + box.width, x + _PASTED) - max(box.x, x)
    down = min(box.y + box.height, y + _PASTED) - max(box.y, y)
    shared = max(across, 0) * max(down, 0)
    return shared / (box.width * box.height + _PASTED**2 - shared)


def strays(cameras: Cameras) -> Lines:
    """Each twin's references, with three of the other's."""
    for device, twin in permutations(cameras, 2):
        if device.is_twin_of(twin):
            own, foreign = device.files("enroll"), twin.files("enroll")[:3]
            kept = {each.name for each in enroll("mixed", [*own, *foreign]).card.sources}
            counts = [sum(path.name in kept for path in paths) for paths in (own, foreign)]
            yield device.name, f"kept {counts[0]} of {len(own)} own, {counts[1]} of 3 of the twin's"


def null(cameras: Cameras) -> Lines:
    """Every photo, pixel for pixel, against every other camera of its size."""
    scores: dict[bool, list[float]] = {False: [], True: []}
    for device, camera in cameras.items():
        size = camera.sensors[0].profile.size
        alike = [d for d in cameras if d != device and cameras[d].sensors[0].profile.size == size]
        for path in device.files("enroll") + device.files("probe") if alike else []:
            noise = residual.quick(on_sensor(Picture.read(path).stored_luma(), size))
            for other in alike:
                evidence = Evidence.of(noise, cameras[other].sensors[0].fingerprint.full())
                scores[other.is_twin_of(device)].append(evidence.score)
    for twin, found in scores.items():
        if found:
            spread = f"mean {np.mean(found):.2f}, deviation {np.std(found):.2f}"
            label = "twins" if twin else "other models"
            yield label, f"{len(found)} scores: {spread}, highest {max(found):.2f}"


CHECKS: dict[str, Callable[[Cameras], Lines]] = {"pasted": pasted, "strays": strays, "null": null}

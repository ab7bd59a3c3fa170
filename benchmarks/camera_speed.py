"""Camera checks timed beside prnu-python and beside decoding, in one run.

Run as `python -m benchmarks.camera_speed DATA CLONE [--device NAME] [--other NAME]`.
Times are wall-clock medians from the file on disk, with the fingerprint in memory.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image

from sourceprint import programs
from sourceprint.camera.comparison import compare
from sourceprint.camera.identification import identify
from sourceprint.camera.model import Camera
from sourceprint.camera.verification import verify
from sourceprint.images import Picture
from sourceprint.parallel import in_order
from sourceprint.store import Store

from .devices import Device, stored_colour
from .edits import EDITS
from .peer import Peer

Item = TypeVar("Item")


def seconds(work: Callable[[Item], object], items: Sequence[Item]) -> float:
    times = []
    for item in items:
        start = time.perf_counter()
        work(item)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run(*arguments: object) -> None:
    command = programs.command("sourceprint", *map(str, arguments))
    subprocess.run(command, check=True, capture_output=True)


def peak_memory(*arguments: object) -> int:
    """In MiB. Call it while this process is small: a child starts with its parent's memory."""
    command = programs.command("sourceprint", *map(str, arguments))
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        return os.wait4(child.pid, 0)[2].ru_maxrss >> 10


def report(label: str, ours: float, peers: float | None = None) -> None:
    ratio = f"{peers / ours:8.1f} times the peer's speed" if peers else ""
    print(f"{label:44}{ours:8.3f} s{ratio}", flush=True)


def measure(device: Device, other: Device, peer: Peer, store: Store) -> None:
    probes, borrowed = device.files("probe"), other.files("probe")
    camera, neighbour = (each.camera(store) for each in (device, other))
    report("`--help`", seconds(run, ["--help"] * 5))
    report(
        "one photo, cold command",
        seconds(lambda p: run("camera", "verify", device.name, p), probes),
    )
    print(f"its peak memory: {peak_memory('camera', 'verify', device.name, probes[0])} MiB")

    start = time.perf_counter()
    pattern = peer.fingerprint([stored_colour(path) for path in device.files("enroll")])
    report("peer: enroll", enrolling := time.perf_counter() - start)
    checking = seconds(lambda p: peer.pce(pattern, peer.residual(stored_colour(p))), probes[:3])
    report("peer: one check", checking)

    def check(path: Path) -> object:
        return verify(camera, Picture.read(path))

    check(probes[0])
    batch = probes * (60 // len(probes))
    cores = os.cpu_count() or 1
    photo = Image.fromarray(Picture.read(borrowed[0]).rgb())
    copy = EDITS["cropped-shrunk"](photo, np.random.default_rng(0)).data
    crowd = [Camera(neighbour.card, neighbour.arrays) for _ in range(199)] + [camera]
    timings = {
        "decoding alone": seconds(lambda p: Picture.read(p).stored_luma(), probes),
        "genuine original": seconds(check, probes * 2),
        "per file in a batch": seconds(lambda b: list(in_order(check, b, cores)), [batch])
        / len(batch),
        "per file in a batch, command": seconds(
            lambda b: run("camera", "verify", device.name, *b), [batch * 2]
        )
        / (2 * len(batch)),
        f"original of {other.name}": seconds(check, borrowed),
        "a search that finds nothing": seconds(lambda d: verify(camera, Picture(d)), [copy]),
        "identify among 200": seconds(lambda p: identify(crowd, Picture.read(p)), probes * 2),
        "compare two originals": seconds(
            lambda p: compare(Picture.read(p), Picture.read(device.files("enroll")[0])), probes[:3]
        ),
    }
    for label, taken in timings.items():
        report(label, taken, checking)
    with tempfile.TemporaryDirectory() as empty:
        os.environ["SOURCEPRINT_HOME"] = empty
        folder = device.folder / "enroll"
        report(
            "enroll, command",
            seconds(lambda f: run("camera", "enroll", "a", f), [folder]),
            enrolling,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("clone", type=Path, help="of polimi-ispl/prnu-python")
    parser.add_argument("--device", default="Canon_SX260HS_0")
    parser.add_argument("--other", default="Canon_S100_0")
    options = parser.parse_args()
    device, other = (Device(options.data / "cameras" / n) for n in (options.device, options.other))
    with tempfile.TemporaryDirectory() as home:
        os.environ["SOURCEPRINT_HOME"] = home
        for each in (device, other):
            run("camera", "enroll", each.name, each.folder / "enroll")
        measure(device, other, Peer(options.clone), Store())


if __name__ == "__main__":
    main()

"""Jobs as prnu-python does them, at full resolution. Each runs in a process of its own."""

import os
from functools import partial
from pathlib import Path

import numpy as np

from sourceprint.media.pictures import Picture

from ..devices import stored_colour
from ..peer import Peer
from .jobs import CHECK, Job
from .measuring import Measure, Runs, Work, timed_on


def measure(job: Job, runs: Runs, clone: Path) -> Measure:
    peer = Peer(clone)

    def enroll(files: list[Path]) -> str:
        peer.fingerprint([stored_colour(path) for path in files])
        return ""

    def check(pattern: np.ndarray, path: Path) -> str:
        peer.pce(pattern, peer.residual(stored_colour(path)))
        return ""

    def prepare(files: list[Path]) -> Work:
        if job.feature == "enroll":
            return partial(enroll, files)
        # Its time does not depend on what the fingerprint holds, so noise saves enrolling.
        shape = Picture.read(files[0]).stored_size[::-1]
        return partial(check, np.random.default_rng(0).standard_normal(shape, np.float32), *files)

    return timed_on(os.getpid(), prepare, runs[: 3 if job == CHECK else 1], warm_ups=0)

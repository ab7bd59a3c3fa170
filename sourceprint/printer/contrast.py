"""Something to tell a lone printer from: simulated copies of its own codes."""

from dataclasses import replace

import numpy as np

from sourceprint.printer import simulation
from sourceprint.printer.scans import Scans

NAME = "simulated reprints and printers"
REMARK = (
    "Only one printer was given, so it was trained and tested against simulated reprints and "
    "printers. How often a real counterfeit passes has not been counted: try some if you can."
)
_MOST = 240  # copies


def add_to(scans: Scans, seed: int) -> None:
    """Half are reprints of a scan, and half the artwork from other printers."""
    random = np.random.default_rng(seed)
    chosen = scans.samples[:: -(-len(scans.samples) // _MOST)]
    scans.printers.append(NAME)
    scans.samples += [
        replace(
            each, printer=NAME, pixels=simulation.copied(each.pixels, random, traced=n % 2 == 0)
        )
        for n, each in enumerate(chosen)
    ]

"""Verdicts on real cameras' originals and edited copies, with prnu-python beside them.

Run as `python -m benchmarks.camera DATA [--peer CLONE] [--cache DIR] [ROW...]`.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.metrics import roc_auc_score

from sourceprint.calibration import Rate
from sourceprint.camera.verification import verify
from sourceprint.findings import Finding
from sourceprint.images import Picture
from sourceprint.orientation import inverse, orient
from sourceprint.parallel import cores, in_order
from sourceprint.store import Store

from . import camera_checks
from .devices import Device, devices, stored_colour
from .edits import EDITS, Edited
from .peer import MATCH_PCE, Peer, Plane

ROWS = ["original", *EDITS, "zoomed", "zoomed-stripped", "pasted", "strays", "null"]
_PEER_ROWS = ("original", "shrunk", "cropped", "cropped-shrunk", "thumbnail")


@dataclass(frozen=True)
class Trial:
    genuine: bool
    twin: bool
    finding: Finding
    pce: float | None


class Bench:
    def __init__(
        self, data: Path, store: Store, peer: Peer | None, every: int, others: int
    ) -> None:
        self.devices = devices(data)
        self.cameras = {device: device.camera(store) for device in self.devices}
        self._peer = peer
        self._every, self._others_every = every, others
        self._peer_fingerprint = lru_cache(4)(self._enrolled_by_peer)

    def row(self, name: str) -> list[Trial]:
        part = "zoomed" if name.startswith("zoomed") else "probe"
        probes = [(device, path) for device in self.devices for path in device.files(part)]
        batches = in_order(
            lambda each: list(self._trials(name, each[0], *each[1])),
            list(enumerate(probes))[:: self._every],
            cores(),
        )
        return [trial for batch in batches for trial in batch]

    def _trials(self, row: str, index: int, owner: Device, path: Path) -> Iterator[Trial]:
        source = Picture.read(path)
        if row in ("original", "zoomed"):
            edited = Edited(source.data, 1)
        else:
            edit = EDITS.get(row, camera_checks.stripped)
            edited = edit(Image.fromarray(source.rgb()), np.random.default_rng(index))
        scores = self._peer_scores(row, owner, source, edited)
        for device in [owner, *self._others(row, index, owner)]:
            finding = verify(self.cameras[device], Picture(edited.data))
            twin = device.is_twin_of(owner)
            yield Trial(device == owner, twin, finding, scores.get(device))

    def _others(self, row: str, index: int, owner: Device) -> list[Device]:
        """For an original, every camera. A copy costs a search, so it meets one: a twin if any."""
        others = [device for device in self.devices if device != owner]
        if row == "original":
            return others
        twins = [device for device in others if device.is_twin_of(owner)]
        chosen = twins or [others[index % len(others)]]
        return [] if index % self._others_every else chosen

    def _peer_scores(
        self, row: str, owner: Device, source: Picture, edited: Edited
    ) -> dict[Device, float]:
        """Given the true turn and scale. Originals also meet every camera of their size."""
        if self._peer is None or row not in _PEER_ROWS:
            return {}
        # A turn that was baked into the pixels is known only from the match of the original.
        placement = verify(self.cameras[owner], source).placement
        shown = placement.orientation if placement else source.orientation
        pixels = orient(Picture(edited.data).rgb(), inverse(shown))
        residual = self._peer.residual(np.ascontiguousarray(pixels))
        size = self.cameras[owner].sensors[0].profile.size
        alike = [d for d, camera in self.cameras.items() if camera.sensors[0].profile.size == size]
        return {
            device: self._peer.pce(self._peer_fingerprint(device), residual, edited.scale)
            for device in (alike if row == "original" else [owner])
        }

    def _enrolled_by_peer(self, device: Device) -> Plane:
        assert self._peer is not None
        return self._peer.fingerprint([stored_colour(path) for path in device.files("enroll")])


def share(flags: list[bool]) -> str:
    if not flags:
        return "no trials"
    rate = Rate.of(sum(flags), len(flags))
    return f"{rate.count} of {rate.trials} ({rate.value:.1%}; {rate.low:.1%} to {rate.high:.1%})"


def summary(trials: list[Trial]) -> Iterator[tuple[str, str]]:
    genuine = [each.finding for each in trials if each.genuine]
    yield "genuine matched", share([each.verdict == "match" for each in genuine])
    yield "false accusations", share([each.verdict == "mismatch" for each in genuine])
    yield "genuine with a region flagged", share([bool(each.foreign_regions) for each in genuine])
    for label, twin in (("other models", False), ("twins", True)):
        others = [each.finding for each in trials if not each.genuine and each.twin == twin]
        yield f"{label}: false matches", share([each.verdict == "match" for each in others])
        yield f"{label}: mismatch", share([each.verdict == "mismatch" for each in others])
        told = [each.basis == "should_have_shown" for each in others]
        yield f"{label}: should have shown", share(told)
    labels = [each.genuine for each in trials]
    if not all(labels):
        yield "AUC", f"{roc_auc_score(labels, [each.finding.score for each in trials]):.5f}"
    peer = [(each.genuine, each.pce) for each in trials if each.pce is not None]
    if peer:
        yield "peer: genuine matched", share([pce > MATCH_PCE for own, pce in peer if own])
        yield "peer: false matches", share([pce > MATCH_PCE for own, pce in peer if not own])
    if not all(own for own, _ in peer):
        yield "peer: AUC", f"{roc_auc_score(*zip(*peer, strict=True)):.5f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", help=f"by default all: {', '.join(ROWS)}")
    parser.add_argument("--peer", type=Path, help="a clone of polimi-ispl/prnu-python")
    parser.add_argument("--cache", type=Path, help="keeps both tools' fingerprints between runs")
    parser.add_argument("--every", type=int, default=1, help="use only every Nth probe")
    parser.add_argument(
        "--others-every", type=int, default=1, help="try only every Nth copy on another camera"
    )
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = options.cache or Path(scratch)
        os.environ["SOURCEPRINT_HOME"] = str(cache)
        peer = Peer(options.peer, cache) if options.peer else None
        bench = Bench(options.data, Store(), peer, options.every, options.others_every)
        for row in options.rows or ROWS:
            check = camera_checks.CHECKS.get(row)
            lines = check(bench.cameras) if check else summary(bench.row(row))
            for label, value in lines:
                print(f"{row:16}{label:34}{value}", flush=True)


if __name__ == "__main__":
    main()

"""Verdicts on real cameras' originals and edited copies, with prnu-python beside them.

Each trial's result goes to standard error.
Run as `python -m benchmarks.camera DATA [--set SET] [--peer CLONE] [--cache DIR] [ROW...]`.
"""

import argparse
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.metrics import roc_auc_score

from sourceprint.camera.decide.examination import Examiner
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.verification import verify, verify_decoded
from sourceprint.core.findings import Finding
from sourceprint.core.parallel import cores, in_order
from sourceprint.media.orientation import compose, inverse, orient
from sourceprint.media.pictures import Picture
from sourceprint.store import Store

from . import camera_checks, camera_handling, camera_sets, camera_tail
from .camera_checks import Check, Lines, share
from .devices import SETS, Device, devices
from .edits import BENT, EDITS, Edited, shrunk
from .peer import MATCH_PCE, Colour, Peer, Plane

CHECKS: dict[str, Check] = (
    camera_checks.CHECKS | camera_handling.CHECKS | camera_tail.CHECKS | camera_sets.CHECKS
)
ROWS = ["original", *EDITS, "zoomed", "zoomed-stripped", *CHECKS]
_PEER_ROWS = ("original", "shrunk", "cropped", "cropped-shrunk", "thumbnail")


@dataclass(frozen=True)
class Trial:
    """`pce` is the peer's score, for a genuine probe."""

    owner: Device
    claimed: Device
    file: str
    finding: Finding
    pce: float | None

    @property
    def genuine(self) -> bool:
        return self.owner == self.claimed


class Bench:
    def __init__(
        self, chosen: list[Device], store: Store, peer: Peer | None, options: argparse.Namespace
    ) -> None:
        self.devices = chosen
        found = {device: device.camera(store) for device in chosen if device.files("enroll")}
        self.cameras = {device: camera for device, camera in found.items() if camera}
        self.refused = [device for device in found if device not in self.cameras]
        self._peer = peer
        self._every, self._others_every = options.every, options.others_every or options.every
        self._peers_own = list(self.cameras)[:: options.peer_every]
        self._enrolling = threading.Lock()
        self._peer_fingerprint = lru_cache(4)(self._enrolled_by_peer)

    def row(self, name: str) -> list[Trial]:
        part = "zoomed" if name.startswith("zoomed") else "probe"
        probes = [(device, path) for device in self.devices for path in device.files(part)]
        batches = in_order(
            lambda each: list(self._trials(name, each[0], *each[1])),
            [
                (index, probe)
                for index, probe in enumerate(probes)
                if index % self._every == 0 or index % self._others_every < 1
            ],
            cores(),
        )
        return [trial for batch in batches for trial in batch]

    def _trials(self, row: str, index: int, owner: Device, path: Path) -> Iterator[Trial]:
        source = Picture.read(path)
        if row in ("original", "zoomed"):
            edited = Edited(source.data, 1)
        else:
            edit = EDITS.get(row, camera_checks.stripped)
            edited = edit(image := Image.fromarray(source.rgb()), np.random.default_rng(index))
        photo = DecodedPhoto(Picture(edited.data))
        counts = owner in self.cameras and index % self._every == 0
        if counts and row in BENT:
            plain = shrunk(image, round(edited.scale * max(image.size)), edited.quality)
            first = Examiner().first_look(self.cameras[owner], DecodedPhoto(Picture(plain.data)))
            counts = first.basis == "fingerprint_found"
        for device in [owner] * counts + self._others(row, index, owner):
            finding = verify_decoded(self.cameras[device], photo, Examiner())
            pce = self._peer_score(row, owner, source, edited) if device == owner else None
            trial = Trial(owner, device, path.name, finding, pce)
            sys.stderr.write("\t".join(map(str, [row, *_described(trial)])) + "\n")
            yield trial

    def _others(self, row: str, index: int, owner: Device) -> list[Device]:
        """For an original, every camera. A copy costs a search, so it meets one: a twin if any."""
        others = [device for device in self.cameras if device != owner]
        if index % self._others_every >= 1:
            return []
        if row == "original":
            return others
        chosen = [device for device in others if device.is_twin_of(owner)] or others
        return [chosen[index % len(chosen)]]

    def _peer_score(self, row: str, owner: Device, source: Picture, edited: Edited) -> float | None:
        """Given the true turn and scale."""
        if self._peer is None or row not in _PEER_ROWS or owner not in self._peers_own:
            return None
        if self.cameras[owner].sensors[0].profile.known_sharing:
            return None
        with self._enrolling:
            shown, fingerprint = Picture(edited.data).rgb(), self._peer_fingerprint(owner)
        return max(
            self._peer.score(fingerprint, _turned_back(shown, turn), edited.scale)
            for turn in self._turns(owner, source)
        )

    def _turns(self, owner: Device, source: Picture) -> list[int]:
        """What may have turned the sensor's picture. If it was baked in, only a match tells."""
        camera = self.cameras[owner]
        if placement := verify(camera, source).placement:
            return [placement.orientation]
        size = camera.sensors[0].profile.size
        as_stored = (source.stored_size[0] > source.stored_size[1]) == (size[0] > size[1])
        return (
            [source.orientation] if as_stored else [compose(t, source.orientation) for t in (6, 8)]
        )

    def _enrolled_by_peer(self, device: Device) -> Plane:
        assert self._peer is not None
        pictures = map(Picture.read, device.files("enroll"))
        laid = [_turned_back(each.rgb(), self._turns(device, each)[0]) for each in pictures]
        return self._peer.fingerprint(laid)


def _turned_back(shown: Colour, orientation: int) -> Colour:
    return np.ascontiguousarray(orient(shown, inverse(orientation)))


def _described(trial: Trial) -> list[object]:
    found = trial.finding
    scores = found.score, found.expected_score, found.coverage, len(found.foreign_regions)
    return [trial.owner.name, trial.file, trial.claimed.name, found.basis, *scores, trial.pce]


def summary(bench: Bench, trials: list[Trial]) -> Lines:
    """Cameras whose pipeline is known to share a pattern give no match alone, and stand apart."""
    yield "refused to enroll", ", ".join(each.name for each in bench.refused) or "none"
    apart = {d for d, camera in bench.cameras.items() if camera.sensors[0].profile.known_sharing}
    own = [each for each in trials if each.genuine]
    counted = [each for each in own if each.owner not in apart]
    matches = [each.finding for each in counted if each.finding.verdict == "match"]
    yield "genuine matched", share([each.finding.verdict == "match" for each in counted])
    yield (
        "known to share: matched",
        share([e.finding.verdict == "match" for e in own if e.owner in apart]),
    )
    yield "false accusations", share([each.finding.verdict == "mismatch" for each in own])
    yield "matches with a region flagged", share([bool(each.foreign_regions) for each in matches])
    yield "matches of device scope", share([each.scope == "device" for each in matches])
    if clear := [each.coverage for each in matches if each.score > 30]:
        yield "median coverage above 30", f"{np.median(clear):.2f}"
    for label, twin in (("other models", False), ("twins", True)):
        others = [
            e.finding for e in trials if not e.genuine and e.claimed.is_twin_of(e.owner) == twin
        ]
        yield f"{label}: false matches", share([each.verdict == "match" for each in others])
        yield f"{label}: mismatch", share([each.verdict == "mismatch" for each in others])
        told = [each.basis == "should_have_shown" for each in others]
        yield f"{label}: should have shown", share(told)
    rated = [each for each in trials if each.claimed not in apart]
    if len({each.genuine for each in rated}) > 1:
        labels, scores = zip(*((each.genuine, each.finding.score) for each in rated), strict=True)
        yield "AUC", f"{roc_auc_score(labels, scores):.5f}"
    if peer := [each for each in counted if each.pce is not None]:
        yield "peer: genuine matched", share([(each.pce or 0) > MATCH_PCE for each in peer])
        yield "ours, on the peer's probes", share([e.finding.verdict == "match" for e in peer])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", help=f"by default all: {', '.join(ROWS)}")
    parser.add_argument("--set", action="append", choices=SETS, help="by default, cameras")
    parser.add_argument("--peer", type=Path, help="a clone of polimi-ispl/prnu-python")
    parser.add_argument("--cache", type=Path, help="keeps both tools' fingerprints between runs")
    parser.add_argument("--every", type=int, default=1, help="use only every Nth probe")
    parser.add_argument(
        "--others-every", type=float, help="try every Nth probe on other cameras, not as --every"
    )
    parser.add_argument(
        "--peer-every", type=int, default=1, help="run the peer on every Nth device"
    )
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = options.cache or Path(scratch)
        os.environ["SOURCEPRINT_HOME"] = str(cache)
        peer = Peer(options.peer, cache) if options.peer else None
        bench = Bench(
            devices(options.data, *options.set or ()),
            Store(),
            peer,
            options,
        )
        for row in options.rows or ROWS:
            check = CHECKS.get(row)
            lines = (
                check(bench.cameras, bench.devices, options.every)
                if check
                else summary(bench, bench.row(row))
            )
            for label, value in lines:
                print(f"{row:16}{label:34}{value}", flush=True)


if __name__ == "__main__":
    main()

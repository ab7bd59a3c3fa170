"""Time every feature through every interface, and judge the targets. See docs/speed.md."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from ..devices import Device
from . import commands, library, rival
from .browsing import Dashboard
from .inputs import Inputs
from .jobs import (
    COMMAND,
    DASHBOARD,
    FLOOR,
    IMPORT,
    INTERFACES,
    JOBS,
    LIBRARY,
    PEER,
    TORCHSERVE,
    Job,
)
from .measuring import CORES, Measure, Runs, apart
from .served import Server
from .targets import TARGETS, Row, judge, rounded

_FEATURES = tuple(dict.fromkeys(job.feature for job in JOBS))


class Bench:
    def __init__(self, inputs: Inputs, clone: Path, stack: ExitStack) -> None:
        self.results: dict[Row, Measure | None] = {}
        self._inputs, self._clone = inputs, clone
        self._floors: dict[tuple[str, int], Measure] = {}
        self._server = Server()
        stack.callback(self._server.stop)
        self._dashboard = Dashboard(self._server, stack)

    def run(self, job: Job, interface: str) -> None:
        """Print the row. One that fails says why, and the rest go on."""
        self.results[job, interface] = None
        try:
            ours = self._measure(job, interface)
            right = interface == PEER or ours.answer == job.expects
            cells = [*_figures(ours), *self._floor(job), *self._peer(job, interface, ours)]
            cells.append(ours.answer if right else f"WRONG: {ours.answer}")
            self.results[job, interface] = ours if right else None
        except Exception as error:
            cells = [*[""] * 7, f"FAILED: {' '.join(repr(error).split())[-200:]}"]
        _line(interface, job.feature, job.label, *cells)

    def _measure(self, job: Job, interface: str) -> Measure:
        runs = self._inputs.runs(job)
        if interface == PEER:
            return apart(rival.measure, job, runs, self._clone)
        if interface in (LIBRARY, COMMAND):
            self._server.stop()
        home = self._inputs.home(job)
        if job == IMPORT:
            return commands.importing()
        through: dict[str, Callable[[Job, Runs, Path], Measure]] = {
            LIBRARY: partial(apart, library.measure),
            COMMAND: commands.measure,
            TORCHSERVE: self._server.measure,
            DASHBOARD: self._dashboard.measure,
        }
        return through[interface](job, runs, home)

    def _floor(self, job: Job) -> tuple[str, str]:
        key = job.files, job.take
        if job.files and key not in self._floors:
            self._floors[key] = apart(library.floor, self._inputs.runs(job))
        self.results[job, FLOOR] = self._floors.get(key) or Measure(0, 0, "")
        return _figures(self._floors.get(key))

    def _peer(self, job: Job, interface: str, ours: Measure) -> tuple[str, str, str]:
        if interface == PEER or not (peer := self.results.get((job.like or job, PEER))):
            return "", "", ""
        files = len(self._inputs.runs(job)[0]) if job.like else 1
        peer = peer._replace(seconds=peer.seconds * files)
        return *_figures(peer), f"{peer.seconds / ours.seconds:.1f}"


def _figures(measure: Measure | None) -> tuple[str, str]:
    return (rounded(measure.seconds), f"{measure.megabytes:,.0f}") if measure else ("", "")


def _line(*cells: str) -> None:
    print("|", " | ".join(cell.replace("|", "/") for cell in cells), "|", flush=True)


def _head(*titles: str) -> None:
    print()
    _line(*titles)
    print("|---" * len(titles) + "|")


def _rows(only: set[str]) -> list[Row]:
    """In an order that starts each home's server once."""
    interfaces, features = only & {*INTERFACES} or INTERFACES, only & {*_FEATURES} or _FEATURES
    judged = {row for target in TARGETS for row in target.rows}
    rows = [(job, each) for each in INTERFACES for job in JOBS if each in job.through]
    return [
        (job, interface)
        for job, interface in sorted(rows, key=lambda row: row[0].crowded)
        if interface in interfaces and job.feature in features
        if "targets" not in only or (job, interface) in judged
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("clone", type=Path, help="of polimi-ispl/prnu-python")
    groups = (*INTERFACES, *_FEATURES, "targets")
    parser.add_argument("--only", nargs="+", default=[], choices=groups)
    parser.add_argument("--device", default="Canon_SX260HS_0", help="a 12 MP camera in DATA")
    parser.add_argument("--other", default="Canon_S100_0", help="another one")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep made inputs here for reuse")
    options = parser.parse_args()
    data, start = options.data.resolve(), time.monotonic()
    devices = [Device(data / "cameras" / name) for name in (options.device, options.other)]
    for device in devices:
        if not (device.files("enroll") and device.files("probe")):
            parser.error(f"{device.folder} needs photos in both enroll and probe.")
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        inputs = Inputs(data, devices[0], devices[1], folder.resolve())
        bench = Bench(inputs, options.clone, stack)
        beside = ("Floor s", "Floor MB", "Peer s", "Peer MB", "Times the peer’s speed")
        _head("Interface", "Feature", "Input", "s", "MB", *beside, "Answer")
        for row in _rows(set(options.only)):
            bench.run(*row)
    _head("Target", "Limit", "Measured", "Verdict")
    verdicts = [judge(target, bench.results) for target in TARGETS]
    for target, verdict in zip(TARGETS, verdicts, strict=True):
        _line(target.promise, *verdict)
    print(f"\nThe run took {(time.monotonic() - start) / 60:.1f} minutes on {CORES} cores.")
    sys.exit(not all(bench.results.values()) or any("MISSED" in each for each in verdicts))


if __name__ == "__main__":
    main()

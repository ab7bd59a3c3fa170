"""Making the demo's cameras and evidence."""

import tempfile
from collections.abc import Collection
from pathlib import Path

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.simulation import Sensor
from sourceprint.demo import scenes, tour
from sourceprint.printer import simulation
from sourceprint.store import Store

_FEW, _MANY = 5, 10  # references
_TICKET = "ADMIT ONE · row 7, seat 12 · simulated"


def prepare(home: Path, store: Store, missing: Collection[str]) -> None:
    """Enroll the cameras that are `missing`, and write the evidence if it is not there."""
    with tempfile.TemporaryDirectory(prefix=".new-", dir=home) as scratch:
        own = _references(scenes.REPORTER, range(_MANY), Path(scratch))
        twins = _references(scenes.COLLEAGUE, range(_MANY, _MANY + _FEW + 1), Path(scratch))
        if tour.COLLEAGUE in missing:
            _publish(store, tour.COLLEAGUE, [twins], others=own)
        if tour.REPORTER in missing:
            _publish(store, tour.REPORTER, [own[:_FEW], own], others=twins)
        if not (home / tour.EVIDENCE).is_dir():
            _evidence(Path(scratch) / "evidence").rename(home / tour.EVIDENCE)


def _references(sensor: Sensor, shots: range, folder: Path) -> list[Path]:
    paths = [folder / f"reference-{shot + 1:02}.jpg" for shot in shots]
    for shot, path in zip(shots, paths, strict=True):
        path.write_bytes(sensor.photograph(shot=shot))
    return paths


def _publish(store: Store, name: str, versions: list[list[Path]], *, others: list[Path]) -> None:
    note = "The demo, from a simulated sensor."
    cameras = [enroll(name, each, others=others, note=note, simulated=True) for each in versions]
    for camera in cameras:
        store.publish(camera.card, camera.arrays)


def _evidence(folder: Path) -> Path:
    files = scenes.photos()
    for name, printer in (("ticket.pdf", tour.OFFICIAL), ("forged-ticket.pdf", "inkjet-a")):
        files[name] = simulation.scan(printer, payloads=[_TICKET], format="pdf")
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder

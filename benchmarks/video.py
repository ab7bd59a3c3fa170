"""Verdicts on clips: real ones, and simulated sensors filmed through a real encoder.

python -m benchmarks.video real DATA
python -m benchmarks.video filmed [--clips N] [--others N]
python -m benchmarks.video long
"""

import io
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import av

from sourceprint.camera import filming
from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.residual.probe import shrunk
from sourceprint.camera.simulation import Sensor
from sourceprint.camera.verification import verify
from sourceprint.core.parallel import cores, in_order
from sourceprint.media.video import Clip
from sourceprint.terminal.console import new_app

from .camera_checks import share
from .speed.measuring import Gauge, Measure, apart

app = new_app(__doc__)

_SENSOR, _FRAME = (2560, 1920), (1920, 1080)
_SEED = 6007  # of no sensor that a test, the demo or another benchmark has
_UNEVENNESS = 0.004  # half the simulator's usual, since this sensor is larger


def _matches(camera: Camera, data: bytes, label: object) -> bool:
    start, found = time.monotonic(), verify(camera, Clip(data))
    figures = found.score, found.threshold, found.coverage, f"{time.monotonic() - start:.1f} s"
    print(camera.card.name, label, found.basis, *figures, file=sys.stderr)
    return found.verdict == "match"


@app.command()
def real(data: Path) -> None:
    """Clips against a camera enrolled from clips, and against their own phone's photos."""
    filmed = data / "videos" / "Apple_iPhone6s_0"
    clips = [each for each in sorted(data.glob("videos/*/*/*")) if each.suffix.lower() == ".mov"]
    camera = enroll(filmed.name, [filmed / "enroll"])
    for label, chosen in (
        ("its other clips", [each for each in clips if each.parent == filmed / "probe"]),
        ("other phones' clips", [each for each in clips if filmed not in each.parents]),
    ):
        print(label, share([_matches(camera, each.read_bytes(), each.name) for each in chosen]))
    for clip in clips:
        if (photos := data / "phones" / clip.parents[1].name / "enroll").is_dir():
            camera = enroll(photos.parent.name, [photos])
            print(camera.card.name, "from photos:", _matches(camera, clip.read_bytes(), clip.name))


def _sensor(unit: int) -> Sensor:
    return Sensor(_SEED + unit, _SENSOR, unevenness=_UNEVENNESS)


def _enrolled(unit: int) -> Camera:
    with tempfile.TemporaryDirectory() as folder:
        for shot in range(6):
            Path(folder, f"{shot}.jpg").write_bytes(_sensor(unit).photograph(shot=shot))
        return enroll(f"unit {unit}", [folder])


@app.command()
def filmed(clips: int = 10, others: int = 1) -> None:
    """A second each, at 12 Mbit/s. Each also meets `others` twins. Every fourth scene is still."""
    cameras = [_enrolled(unit) for unit in range(1 + others)]

    def outcomes(shot: int) -> list[bool]:
        width, pan = 0.7 + 0.03 * (shot % 10), 3 * bool(shot % 4)
        film = partial(filming.frames, _sensor(0), filming.RATE, _FRAME, shot=shot, width=width)
        plain, shaken = (filming.encoded(film(pan=pan, shake=each)) for each in (0, 0.015))
        smaller = Clip(plain)
        frames = sorted(frame for each in smaller.stretches for frame in each.frames)
        lumas = (shrunk(each, (1280, 720)) for each in smaller.lumas(frames))
        kinds = {"plain": plain, "stabilised": shaken}
        kinds["720p"] = filming.encoded(lumas, bits=2_000_000)
        found = [_matches(cameras[0], data, (shot, kind)) for kind, data in kinds.items()]
        foreign = list(kinds.values())[shot % 3]
        return found + [_matches(each, foreign, shot) for each in cameras[1:]]

    columns = list(zip(*in_order(outcomes, range(clips), cores()), strict=True))
    for label, column in zip(("plain", "stabilised", "720p at 2 Mbit/s"), columns, strict=False):
        print(label, share(list(column)))
    print("false matches", share([each for column in columns[3:] for each in column]))


@app.command()
def long(seconds: int = 60) -> None:
    """Time and memory. Two seconds are filmed, and their packets are repeated."""
    short = filming.encoded(filming.frames(_sensor(0), 2 * filming.RATE, _FRAME, shot=0))
    data = _repeated(short, seconds // 2)
    for unit in (0, 1):
        camera = _enrolled(unit)
        print(apart(_timed, Camera(camera.card, camera.arrays), data))


def _timed(camera: Camera, data: bytes) -> Measure:
    with (gauge := Gauge()).watching(os.getpid()):
        start, found = time.monotonic(), verify(camera, Clip(data))
    return Measure(time.monotonic() - start, gauge.megabytes, found.verdict)


def _repeated(data: bytes, times: int) -> bytes:
    with av.open(file := io.BytesIO(), "w", "mp4") as output:
        for turn in range(times):
            with av.open(io.BytesIO(data), "r") as source:
                stream = source.streams.video[0]
                if not turn:
                    copy = output.add_stream_from_template(stream)
                for packet in source.demux(stream):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts += turn * (stream.duration or 0)
                        packet.dts += turn * (stream.duration or 0)
                        packet.stream = copy
                        output.mux(packet)
    return file.getvalue()


if __name__ == "__main__":
    app()

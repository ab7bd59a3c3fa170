"""Simulated sensors filmed through a real encoder, for tests, benchmarks and the demo."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.simulation import Sensor
from sourceprint.media.pictures import Grey
from sourceprint.media.sizes import Size

RATE = 30  # frames a second


def frames(
    sensor: Sensor,
    count: int,
    size: Size,
    *,
    shot: int,
    width: float = 0.85,
    shake: float = 0,
    pan: float = 3,
    view: NDArray[np.uint8] | None = None,
) -> Iterator[Grey]:
    """The sensor's middle, shrunk to `size`, as it pans over a scene.

    Args:
        width: the share of the sensor's that a frame shows.
        shake: how far stabilisation moves that part, as a share of the sensor's width. It turns
            the part as well, by about half a degree for each hundredth.
        pan: sensor pixels a frame. At 0 the scene is still.
        view: the scene, of the sensor's size and in colour.
    """
    random = np.random.default_rng([shot, 2])
    scene = (sensor.plain_scene(random) if view is None else view).mean(axis=2, dtype=np.float32)
    scene = np.hstack([scene, scene[:, ::-1]])
    phases, speeds = random.uniform(0, 2 * np.pi, 3), random.uniform(0.05, 0.2, 3)
    scale = width * sensor.size[0] / size[0]
    for number in range(count):
        light = np.roll(scene, -round(pan * number), axis=1)[:, : sensor.size[0]]
        exposed = light + sensor.error(light, random)
        across, down, turn = shake * np.sin(phases + speeds * number)
        middle = (np.array(size) - 1) / 2
        matrix = np.array(cv2.getRotationMatrix2D(tuple(middle), 50 * turn, scale), float)
        matrix[:, 2] += (np.array(sensor.size) - 1) / 2 - middle
        matrix[:, 2] += across * sensor.size[0], down * sensor.size[0]
        smooth = cv2.GaussianBlur(exposed, (0, 0), 0.35 * scale)
        seen = cv2.warpAffine(smooth, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        yield np.asarray(seen.round().clip(0, 255), np.uint8)


def encoded(
    lumas: Iterable[Grey],
    *,
    bits: int = 12_000_000,
    rate: int = RATE,
    codec: str = "libx264",
    container: str = "mp4",
    pixels: str = "yuv420p",
    turn: int = 0,
    model: str = "",
) -> bytes:
    """A clip with a key frame each second, at about `bits` a second, as phones write them.

    Args:
        turn: the degrees anticlockwise by which a viewer should turn it.
    """
    first = next(lumas := iter(lumas))
    flags = {"movflags": "use_metadata_tags"} if container in ("mp4", "mov") else {}
    with av.open(file := io.BytesIO(), "w", container, options=flags) as output:
        output.metadata["model"] = model
        options = {"g": str(rate)} | ({"preset": "veryfast"} if "x26" in codec else {})
        stream = output.add_stream(codec, rate, options)
        assert isinstance(stream, av.VideoStream)
        stream.cctx.height, stream.cctx.width = first.shape
        stream.cctx.pix_fmt, stream.cctx.bit_rate = pixels, bits
        stream.set_display_rotation(turn)
        for luma in chain([first], lumas):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(luma, "gray")))
        output.mux(stream.encode())
    return file.getvalue()

"""The demo's photos: real scenes through simulated sensors, then edited as people edit them."""

import io
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter
from sklearn.datasets import load_sample_image

from sourceprint.camera import filming
from sourceprint.camera.simulation import Sensor
from sourceprint.media import zips

SIZE = (1536, 1024)
REPORTER, COLLEAGUE = Sensor(11, SIZE), Sensor(12, SIZE)
_FRAME = (1280, 720)
_FIRST_SHOT = 1000  # past those of the references


def photos() -> dict[str, bytes]:
    """The camera stops' files, by name."""
    pavilion, dahlia = _scene("china.jpg"), _scene("flower.jpg")
    own_dahlia = REPORTER.photograph(dahlia, shot=_FIRST_SHOT)
    own_pavilion = REPORTER.photograph(pavilion, shot=_FIRST_SHOT + 1)
    borrowed_dahlia = COLLEAGUE.photograph(dahlia, shot=_FIRST_SHOT + 2)
    borrowed_pavilion = COLLEAGUE.photograph(pavilion, shot=_FIRST_SHOT + 3)
    thumbnail = _opened(own_dahlia).resize((150, 100), Image.Resampling.LANCZOS)
    return {
        "dahlia.jpg": own_dahlia,
        "pavilion.jpg": borrowed_pavilion,
        "thumbnail.jpg": _jpeg(thumbnail, 45),
        "forwarded.jpg": _messenger(own_pavilion),
        "reposted.jpg": _messenger(borrowed_pavilion),
        "two-dahlias.jpg": _second_flower(own_dahlia, borrowed_dahlia),
        "report.mp4": _spliced(dahlia, pavilion),
        "leak.zip": _leak(dahlia, pavilion),
    }


def _spliced(own: NDArray[np.uint8], borrowed: NDArray[np.uint8]) -> bytes:
    parts = (
        filming.frames(sensor, seconds * filming.RATE // 2, _FRAME, shot=seconds, view=view)
        for sensor, seconds, view in ((REPORTER, 3, own), (COLLEAGUE, 1, borrowed))
    )
    return filming.encoded(chain(*parts), bits=6_000_000, rate=filming.RATE // 2)


def _leak(*views: NDArray[np.uint8]) -> bytes:
    """Each photo shows another part of a scene."""
    unknown, passer_by = Sensor(13, SIZE), Sensor(14, SIZE)
    photos = []
    for shot, sensor in enumerate([*[REPORTER, unknown] * 4, passer_by]):
        left, top = 40 * shot, 25 * (shot * 4 % 9)
        part = Image.fromarray(views[shot // 2 % 2]).crop((left, top, left + 1200, top + 800))
        data = sensor.photograph(np.asarray(part.resize(SIZE)), shot=2 * _FIRST_SHOT + shot)
        photos.append((f"leak-{shot + 1}.jpg", data))
    return zips.packed(photos)


def _scene(name: str) -> NDArray[np.uint8]:
    """Enlarged to the sensor, with some haze, so that no part is burnt out or pitch black."""
    large = Image.fromarray(load_sample_image(name)).resize(SIZE, Image.Resampling.LANCZOS)
    return np.asarray(large.point(lambda level: 30 + level * 0.82))


def _messenger(photo: bytes) -> bytes:
    cropped = _opened(photo).crop((90, 40, 1290, 840))
    return _jpeg(cropped.resize((960, 640), Image.Resampling.LANCZOS), 85)


def _second_flower(photo: bytes, donor: bytes) -> bytes:
    flower = _opened(donor).crop((380, 170, 1100, 890)).resize((512, 512))
    mask = Image.new("L", flower.size)
    ImageDraw.Draw(mask).ellipse((8, 8, 504, 504), fill=255)
    edited = _opened(photo)
    edited.paste(flower, (1016, 24), mask.filter(ImageFilter.GaussianBlur(6)))
    return _jpeg(edited, 95)


def _opened(photo: bytes) -> Image.Image:
    return Image.open(io.BytesIO(photo))


def _jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return file.getvalue()

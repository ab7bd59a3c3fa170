"""The demo's photos: real scenes through simulated sensors, then edited as people edit them."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter
from sklearn.datasets import load_sample_image

from sourceprint.camera.simulation import Sensor

SIZE = (1536, 1024)
REPORTER, COLLEAGUE = Sensor(11, SIZE), Sensor(12, SIZE)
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
    }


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
